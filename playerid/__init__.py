"""Says who is who in sports video.

    import playerid

    result = playerid.identify("match.mp4", roster="roster.csv", sport="soccer")
    for player in result.players:
        print(player.team, player.number, player.name, player.seconds_on_screen)
    result.annotate("named.mp4")
    result.save("out/")

`Identifier` does the same frame by frame, and `JerseyReader` reads numbers from crops.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from playerid.errors import InputError, InputWarning

if TYPE_CHECKING:
    from playerid.corrections import Correction
    from playerid.identity.explain import Explanation
    from playerid.jersey.reader import JerseyReader, Read
    from playerid.live import Identifier
    from playerid.match import Player
    from playerid.numbers import NUMBERS
    from playerid.pipeline import identify, resolve
    from playerid.result import Result
    from playerid.roster import Entry, Roster, load_roster

__version__ = "0.1.0"
__all__ = [
    "NUMBERS",
    "Correction",
    "Entry",
    "Explanation",
    "Identifier",
    "InputError",
    "InputWarning",
    "JerseyReader",
    "Player",
    "Read",
    "Result",
    "Roster",
    "identify",
    "load_roster",
    "resolve",
]

# Imported on first use, so that `import playerid` and `playerid --help` are instant.
_HOMES = {
    "corrections": ("Correction",),
    "identity.explain": ("Explanation",),
    "jersey.reader": ("JerseyReader", "Read"),
    "live": ("Identifier",),
    "match": ("Player",),
    "numbers": ("NUMBERS",),
    "pipeline": ("identify", "resolve"),
    "result": ("Result",),
    "roster": ("Entry", "Roster", "load_roster"),
}


def __getattr__(name: str) -> Any:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"playerid.{module}"), name)
    raise AttributeError(f"module 'playerid' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
