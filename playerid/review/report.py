"""The review page as one HTML file that needs nothing else and asks nothing of any server."""

import base64
import hashlib
import json
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from playerid.files import replacing
from playerid.identity.resolve import Resolution
from playerid.match import Player
from playerid.review.content import Content


def page(data: dict[str, Any]) -> str:
    """Users' text reaches it only as JSON, and the script sets it only as text."""
    html, style, script = (
        files(__package__).joinpath(f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    hashed = (base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in (style, script))
    own = "'self'" * ("served" in data)
    policy = "default-src 'none'; style-src 'sha256-{}'; script-src 'sha256-{}'".format(*hashed)
    policy += f"; img-src data: {own}" + f"; media-src {own}; connect-src {own}" * bool(own)
    return Template(html).substitute(
        policy=policy, style=style, script=script, data=json.dumps(data).replace("<", "\\u003c")
    )


def write_report(resolution: Resolution, players: Sequence[Player], path: Path) -> None:
    with replacing(path) as partial:
        partial.write_text(page(Content(resolution).data(players)), "utf-8", newline="")
