"""A seeded match renderer with exact ground truth, for the demo and for tests."""

from playerid.render.cast import Actor, Kit, random_cast
from playerid.render.match import RenderedMatch, TrueBox

__all__ = ["Actor", "Kit", "RenderedMatch", "TrueBox", "random_cast"]
