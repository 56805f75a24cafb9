"""What the review page shows, as plain data: each team's players, and the tracklets that are in doubt."""

import base64
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from playerid.arrays import Floats, Ints
from playerid.boxes import centres
from playerid.colours import hex_code
from playerid.evidence import joined, table
from playerid.groups import ranges, sums
from playerid.identity.resolve import Resolution, players_of
from playerid.match import Player
from playerid.people import PLAYING

_SURE = 0.9
_MOST_DOUBTS, _LEAST_SECONDS = 200, 0.5
_PLAYER_CROPS, _DOUBT_CROPS = 5, 4
# `start` and `end` are its place in its video's JPEG bytes.
_PICTURE = np.dtype([("segment", "i4"), ("box", "i4"), ("start", "i8"), ("end", "i8"), ("merit", "f4")])
_BINS = 240  # of a timeline


class Content:
    """A tracklet, here, is the part of a chain of linked segments that has one identity."""

    def __init__(self, resolution: Resolution) -> None:
        self._resolution, self._assignment = resolution, resolution.assignment
        segments = self._assignment.segments
        self._videos = [paths.video for paths in resolution.paths]
        self._lengths = [float(video.evidence.frames["time"][-1] + 1 / video.fps) for video in self._videos]
        self._offsets = np.cumsum([0, *self._lengths])
        self._spans = np.column_stack([segments["start"]["time"], segments["end"]["time"]])
        self._seconds = np.zeros(len(segments))
        self._box, pictures = np.zeros(len(segments), int), []  # for each segment, the box that stands for it
        for paths, owners in zip(resolution.paths, resolution.owners, strict=True):
            thumbs, boxes = paths.video.evidence.thumbs, paths.video.evidence.box_of(paths.video.evidence.thumbs)
            self._seconds += sums(paths.box_seconds(), owners, len(segments))
            self._box[owners] = np.arange(len(owners))
            by_merit, ends = boxes[np.argsort(thumbs["merit"], kind="stable")], np.cumsum(thumbs["length"])
            self._box[owners[by_merit]] = by_merit
            columns = {"segment": owners[boxes], "box": boxes, "start": ends - thumbs["length"], "end": ends}
            pictures.append(table(_PICTURE, len(thumbs), merit=thumbs["merit"], **columns))
        self._pictures = np.sort(joined(pictures, _PICTURE), order="segment", kind="stable")
        self._first_picture = np.searchsorted(self._pictures["segment"], np.arange(len(segments) + 1))

    def data(self, players: Sequence[Player] | None = None) -> dict[str, Any]:
        """Without `players`, their times on screen are summed from the segments, which is quick and nearly exact."""
        identities, roster = self._assignment.identities, self._resolution.facts.roster
        # Unlike a segment's own time, this includes the moments hidden between two, which depend on the names.
        seconds = np.sum([sums(t.paths.box_seconds(), t.who, len(identities)) for t in self._resolution.timelines], 0)
        players = players_of(identities, seconds.tolist(), roster) if players is None else players
        of_player, tracklets = defaultdict(list), defaultdict(list)
        for segment, (who, chain) in enumerate(zip(identities, self._assignment.chains.tolist(), strict=True)):
            of_player[who.player_id].append(segment)
            tracklets[chain, who.player_id, who.role in PLAYING].append(segment)
        colours = {team.name: hex_code(team.label_colour) for team in reversed(self._assignment.teams)}
        doubtful = [own for own in tracklets.values() if self._in_doubt(own)]
        times = np.array([self._seconds[own].sum() for own in doubtful])
        return {
            "videos": [
                {"name": video.name, "seconds": length, "size": video.size, "fps": video.fps}
                for video, length in zip(self._videos, self._lengths, strict=True)
            ],
            "teams": [
                {
                    "name": team,
                    "colour": colours.get(team, "#999999"),
                    "players": [
                        self._player(one, np.array(of_player[one.player_id])) for one in players if one.team == team
                    ],
                    "roster": [[entry.number, entry.name] for entry in roster.entries if entry.team == team],
                }
                for team in dict.fromkeys([*roster.teams, *colours, *(player.team for player in players)])
            ],
            "doubts": [
                self._doubt(np.array(doubtful[place]))
                for place in np.argsort(-times, kind="stable")[:_MOST_DOUBTS].tolist()
                if times[place] >= _LEAST_SECONDS
            ],
            "doubtCount": int((times >= _LEAST_SECONDS).sum()),
            "namedSeconds": sum(player.seconds_on_screen for player in players),
            "playerSeconds": float(seconds @ [who.role in PLAYING for who in identities]),
            "teamsUndecided": bool(roster.teams) and not any(team.on_roster for team in self._assignment.teams),
        }

    def _anchor(self, segment: int, row: int) -> dict[str, Any]:
        """The moment and the point at which to show a segment, and to correct it."""
        video = int(self._assignment.segments["video"][segment])
        box = self._videos[video].evidence.boxes[row]
        x, y = centres(box["xyxy"]).tolist()
        place = {"video": video, "frame": int(box["frame"]), "time": float(box["time"])}
        return place | {"segment": segment, "x": round(x, 1), "y": round(y, 1)}

    def _in_doubt(self, segments: list[int]) -> bool:
        identities, stands_by = self._assignment.identities, self._assignment.verdicts["kits"][:, 2]
        if any(identities[segment].basis == "manual" for segment in segments):
            return False
        if identities[segments[0]].role not in PLAYING:
            return bool(stands_by[segments].max() < _SURE)
        return max(identities[segment].confidence for segment in segments) < _SURE

    def _player(self, player: Player, segments: Ints) -> dict[str, Any]:
        identities = self._assignment.identities
        return {
            "number": player.number,
            "name": player.name,
            "confidence": player.confidence,
            "seconds": player.seconds_on_screen,
            "corrected": any(identities[segment].basis == "manual" for segment in segments.tolist()),
            "timeline": self._timeline(segments),
            "crops": self._crops(segments, _PLAYER_CROPS),
        }

    def _doubt(self, segments: Ints) -> dict[str, Any]:
        main = int(segments[self._seconds[segments].argmax()])
        who, verdict = self._assignment.identities[main], self._assignment.verdicts[main]
        pairs = zip(verdict["options"].tolist(), verdict["chances"].tolist(), strict=True)
        guesses = [self._assignment.candidate(main, *pair) for pair in pairs if pair[1] >= 0.15]
        return self._anchor(main, self._box[main]) | {
            "role": who.role,
            "team": who.team,
            "number": who.number,
            "name": who.name,
            "confidence": who.confidence,
            "seconds": float(self._seconds[segments].sum()),
            "guesses": [
                {key: getattr(one, key) for key in ("team", "number", "name", "confidence")} for one in guesses
            ],
            "crops": self._crops(segments, _DOUBT_CROPS),
        }

    def _timeline(self, segments: Ints) -> list[list[float]]:
        """Pairs of shares of the match's length."""
        spans: Floats = self._spans[segments] + self._offsets[self._assignment.segments["video"][segments], None]
        first, last = np.minimum(spans / self._offsets[-1] * _BINS, _BINS - 1).astype(int).T
        shown = np.cumsum(np.bincount(first, minlength=_BINS + 1) - np.bincount(last + 1, minlength=_BINS + 1)) > 0
        return (np.flatnonzero(np.diff(shown, prepend=False)) / _BINS).round(4).reshape(-1, 2).tolist()

    def _crops(self, segments: Ints, most: int) -> list[dict[str, Any]]:
        pictures, crops = (
            self._pictures[ranges(self._first_picture[segments], self._first_picture[segments + 1])[1]],
            [],
        )
        for segment, box, start, end, _ in pictures[np.argsort(-pictures["merit"], kind="stable")[:most]].tolist():
            anchor = self._anchor(segment, box)
            jpeg = self._videos[anchor["video"]].evidence.jpegs[start:end].tobytes()
            crops.append(anchor | {"jpeg": base64.b64encode(jpeg).decode()})
        return crops
