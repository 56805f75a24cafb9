"""A Sportscode XML timeline: a row for each player, and an instance for each of their stints."""

from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from playerid.errors import printable
from playerid.output.stints import stints

if TYPE_CHECKING:
    from playerid.result import Result


def write_timeline(result: "Result", video: int, path: Path) -> None:
    root = ElementTree.Element("file")
    instances, rows = ElementTree.SubElement(root, "ALL_INSTANCES"), ElementTree.SubElement(root, "ROWS")
    codes = {player.player_id: f"{player.team} {player.number} {player.name}".strip() for player in result.players}
    for place, stint in enumerate(stints(result.timelines[video]), 1):
        times = {"start": f"{stint.start:.3f}", "end": f"{stint.end:.3f}"}
        instance = _element(instances, "instance", ID=str(place), **times, code=codes[stint.player_id])
        for group, text in (("Team", stint.team), ("Player ID", stint.player_id)):
            _element(instance, "label", group=group, text=text)
    colours = {team.name: team.label_colour for team in result.teams}
    for player in result.players:
        blue, green, red = (str(257 * value) for value in colours.get(player.team, (170, 170, 170)))  # 16 bits each
        _element(rows, "row", code=codes[player.player_id], R=red, G=green, B=blue)
    ElementTree.indent(root)
    ElementTree.ElementTree(root).write(path, "utf-8", xml_declaration=True)


def _element(parent: ElementTree.Element, tag: str, **children: str) -> ElementTree.Element:
    element = ElementTree.SubElement(parent, tag)
    for name, text in children.items():
        ElementTree.SubElement(element, name).text = printable(text)  # XML cannot hold control characters
    return element
