"""The web server: whom it answers, and what a browser may do with its answers."""

import logging
import mimetypes
import signal
import socket
from collections.abc import Callable
from contextlib import ExitStack
from secrets import compare_digest, token_urlsafe

import waitress
from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException

from declarative.studio.api import Api
from declarative.studio.trust import Question
from rubberneck.errors import RubberneckError, as_request_error

_APP = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
_PAGE = (
    "sandbox allow-scripts; default-src 'none'; script-src {origin}/static/picker.js; style-src {own} 'unsafe-inline'; "
    "img-src {own} data:; font-src {own} data:; base-uri 'none'; form-action 'none'"
)
_ASSET = "sandbox; default-src 'none'"


def serve(port: int, announce: Callable[[str], None]) -> None:
    """Serve until Ctrl-C. `announce` gets the address, with its token, once that answers."""
    with ExitStack() as stack:
        try:
            listener = stack.enter_context(socket.create_server(("127.0.0.1", port)))
        except OSError as error:
            raise RubberneckError(f"cannot listen on port {port}: {error.strerror}; choose another --port") from error
        port = listener.getsockname()[1]
        token = token_urlsafe(24)
        logging.getLogger("waitress").setLevel(logging.ERROR)
        # Windows may have another type for these in its registry, and a browser would then refuse them.
        for kind, extension in (("text/javascript", ".js"), ("text/css", ".css"), ("image/svg+xml", ".svg")):
            mimetypes.add_type(kind, extension)
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # as Ctrl-C
        app = create_app(Api(stack), port, token)
        announce(f"http://127.0.0.1:{port}/?token={token}")
        waitress.serve(app, sockets=[listener], threads=32, max_request_body_size=4 * 2**20)


def create_app(api: Api, port: int, token: str) -> Flask:
    app = Flask(__name__)
    app.json.sort_keys = False  # type: ignore[attr-defined]

    @app.before_request
    def guard() -> None:
        # A sandboxed frame has no origin. It reaches the picker, and a page's own files by ids that cannot be guessed.
        origins = (None, f"http://{request.host}", *(["null"] if request.endpoint in ("asset", "static") else []))
        if request.host not in (f"127.0.0.1:{port}", f"localhost:{port}") or request.origin not in origins:
            abort(403)
        given = request.headers.get("X-Token") or request.args.get("token", "")
        if request.endpoint in ("index", "call") and not compare_digest(given.encode(), token.encode()):
            abort(403, "Open the address that `rubberneck-yaml studio` printed when it last started.")

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", _APP)
        response.headers.update({"X-Content-Type-Options": "nosniff", "X-DNS-Prefetch-Control": "off"})
        response.headers["Referrer-Policy"] = "strict-origin"
        return response

    @app.get("/")
    def index() -> Response:
        return app.send_static_file("index.html")

    @app.post("/api/<name>")
    def call(name: str) -> Response:
        if name.startswith("_") or name not in vars(Api):
            abort(404)
        try:
            answer = getattr(api, name)(**request.get_json())
        except Question as question:
            return jsonify(question=str(question), key=question.key)
        except HTTPException:
            raise
        except Exception as error:
            known = error if isinstance(error, RubberneckError) else as_request_error(error)
            return jsonify(error=api.session.secrets.mask(str(known)), id=getattr(known, "id", ""))
        return Response(answer, mimetype="application/octet-stream") if type(answer) is bytes else jsonify(value=answer)

    @app.get("/page/<id>/")
    def page(id: str) -> Response:
        tab = api.session.tabs.get(id) or abort(404)
        origin = f"http://{request.host}"
        policy = _PAGE.format(origin=origin, own=f"{origin}/page/{id}/")
        html = tab.snapshot.html("/static/picker.js").encode(errors="replace")
        return Response(html, headers={"Content-Security-Policy": policy})

    @app.get("/page/<id>/<name>")
    def asset(id: str, name: str) -> Response:
        tab = api.session.tabs.get(id) or abort(404)
        headers = {"Content-Security-Policy": _ASSET, "Access-Control-Allow-Origin": "*"}
        found = api.session.asset(tab, tab.snapshot.assets.get(name) or abort(404))
        if found is None:
            return Response(b"", 204, headers)
        kind = found.media_type if found.media_type.startswith(("text/css", "image/")) else "application/octet-stream"
        return Response(found.body, headers=headers | {"Cache-Control": "private, max-age=3600"}, mimetype=kind)

    return app
