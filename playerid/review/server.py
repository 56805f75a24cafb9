"""Serves the review page, with the video, to this computer alone."""

import logging
import secrets
import socket
from contextlib import closing
from typing import Any

import cv2
from flask import Blueprint, Flask, Response, abort, request, send_file
from werkzeug.serving import BaseWSGIServer, make_server

from playerid.corrections import Correction
from playerid.errors import InputError
from playerid.match import ObservedVideo
from playerid.review.report import page
from playerid.review.session import Session
from playerid.video.sources import reopened

_LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def review_server(session: Session, port: int) -> tuple[BaseWSGIServer, str]:
    """And its address, which holds a secret: neither a web site nor another user of this computer can guess it."""
    secret = secrets.token_urlsafe(16)
    app = Flask(__name__, static_folder=None)
    app.config.update(TRUSTED_HOSTS=[_LOOPBACK, "localhost"], MAX_CONTENT_LENGTH=100_000)
    app.register_blueprint(_routes(session), url_prefix=f"/{secret}")
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # its log of requests would repeat the secret
    try:
        with socket.create_server((_LOOPBACK, port)) as listening:
            server = make_server(_LOOPBACK, port, app, threaded=True, fd=listening.fileno())
            return server, f"http://{_LOOPBACK}:{listening.getsockname()[1]}/{secret}/"
    except (OSError, OverflowError) as error:
        raise InputError(f"port {port} cannot be used ({error}); choose another, or leave --port out") from error


def _routes(session: Session) -> Blueprint:
    routes = Blueprint("review", __name__)

    def video_at(index: int) -> ObservedVideo:
        return session.videos[index] if 0 <= index < len(session.videos) else abort(404)

    @routes.before_request
    def refuse_other_sites() -> None:
        if request.origin not in (None, request.host_url.rstrip("/")):
            abort(403)

    @routes.after_request
    def guard(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @routes.errorhandler(InputError)
    @routes.errorhandler(OSError)
    def explain(error: Exception) -> tuple[dict[str, str], int]:
        return {"error": str(error)}, 409

    @routes.get("/")
    def whole_page() -> str:
        return page(session.data())

    @routes.get("/video/<int:index>")
    def video(index: int) -> Response:
        return send_file(reopened(video_at(index)).path, conditional=True)

    @routes.get("/still/<int:index>")
    def still(index: int) -> Response:
        """For video that the browser cannot play."""
        time = request.args.get("time", 0.0, float)
        with closing(reopened(video_at(index)).frames(min(max(time, 0), 1e6))) as frames:
            frame = next((frame for frame in frames if frame.time >= time - 1e-3), None) or abort(404)
            return Response(cv2.imencode(".jpg", frame.image)[1].tobytes(), mimetype="image/jpeg")

    @routes.get("/boxes/<int:index>")
    def boxes(index: int) -> list[list[Any]]:
        video_at(index)
        return session.boxes(index, request.args.get("start", 0.0, float), request.args.get("end", 0.0, float))

    @routes.get("/tables")
    def tables() -> dict[str, Any]:
        return session.tables.state

    @routes.post("/correct")
    def correct() -> dict[str, Any]:
        said = request.get_json()
        try:
            place = video_at(int(said["video"])).name, int(said["frame"]), float(said["x"]), float(said["y"])
            who = [str(said.get(key, "")) for key in ("role", "team", "number", "name")]
        except (KeyError, TypeError, ValueError, OverflowError):
            abort(400)
        session.correct(Correction(*place, who[0], who[1], who[2], who[3], "this correction"))
        return session.data()

    @routes.post("/undo")
    def undo() -> dict[str, Any]:
        request.get_json()  # a form on another site cannot send JSON
        undone = session.undo()
        return session.data() | {"undone": f"{undone.says}, at frame {undone.frame}"}

    return routes
