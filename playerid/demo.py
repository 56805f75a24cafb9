"""The sample match of `playerid demo`."""

from pathlib import Path

from playerid.errors import InputError
from playerid.files import replacing
from playerid.render import RenderedMatch
from playerid.store import ResultFolder

SEED = 3
_VIDEO, _ROSTER = "rendered-match.mp4", "rendered-roster.csv"


def write_sample(folder: Path) -> tuple[Path, Path]:
    """The video and its roster. The folder may hold an earlier demo, but no other result."""
    store, video, roster = ResultFolder(folder), folder / _VIDEO, folder / _ROSTER
    if (recorded := store.video_names()) not in ([], [_VIDEO]):
        raise InputError(f"{folder}: already holds the result of another video ({recorded[0]}); choose another folder")
    store.prepare((), (), overwrite=bool(recorded))
    match = RenderedMatch(SEED)
    with replacing(video) as partial_video, replacing(roster) as partial_roster:
        match.write_video(partial_video)
        match.write_roster(partial_roster)
    return video, roster
