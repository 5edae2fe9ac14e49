"""Serves the practice shop on loopback."""

import sys
import threading
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import TCPServer
from typing import Any, Self
from urllib.parse import parse_qsl

from declarative.practice import catalogue, documents, news, recipes
from declarative.practice.books import BOOKS
from declarative.practice.designs import Classic, Redesign
from declarative.practice.layout import STYLE, Answer, Visit, not_found
from rubberneck.errors import RubberneckError

_HOST = "127.0.0.1"
_MAX_FORM_BYTES = 65536


class PracticeSite:
    """Serves from a thread while it is entered, on any free port unless one is given.

    `books` is what a scrape should find on day 0. `redesigned` gives the catalogue other markup, and `day` a few other
    books and prices. Both can change at any time.
    """

    books = BOOKS

    def __init__(self, port: int = 0, *, redesigned: bool = False, day: int = 0) -> None:
        self.redesigned = redesigned
        self.day = day
        self._port = port

    @property
    def url(self) -> str:
        return f"http://{_HOST}:{self._port}"

    def __enter__(self) -> Self:
        try:
            self._server = _Server(self._port, self._answer)
        except (OSError, OverflowError) as error:
            cause = getattr(error, "strerror", None) or "there is no such port"
            raise RubberneckError(
                f"cannot serve the practice site on port {self._port}: {cause}; choose another port"
            ) from error
        self._port = self._server.server_address[1]
        threading.Thread(target=self._server.serve_forever, args=(0.05,), name="practice site", daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.shutdown()
        self._server.server_close()

    def _answer(self, target: str, form: str, cookie: str) -> Answer:
        path, _, query = target.partition("?")
        if path == "/style.css":
            return Answer(STYLE, "text/css")
        visit = Visit(self.url, dict(parse_qsl(query)), dict(parse_qsl(form)), cookie)
        if route := recipes.ROUTES.get(path) or documents.ROUTES.get(path):
            return route(visit)
        if path in news.ROUTES:
            return news.ROUTES[path](visit, self.day)
        pages = catalogue.pages(Redesign if self.redesigned else Classic, self.day)
        return pages.get(path + "index.html" if path.endswith("/") else path) or not_found()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, port: int, answer: Callable[[str, str, str], Answer]) -> None:
        self.answer = answer
        super().__init__((_HOST, port), _Handler)

    def server_bind(self) -> None:
        # HTTPServer's also looks up the host's name, which can take seconds with no network.
        TCPServer.server_bind(self)

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: _Server

    def do_GET(self) -> None:
        length = self.headers.get("Content-Length", "0")
        if not length.isdecimal() or int(length) > _MAX_FORM_BYTES:
            self.send_error(400, "Bad Content-Length")
            return
        form = self.rfile.read(int(length)).decode(errors="replace")
        answer = self.server.answer(self.path, form, self.headers.get("Cookie", ""))
        body = answer.body.encode() if isinstance(answer.body, str) else answer.body
        self.send_response(answer.status)
        self.send_header(
            "Content-Type", f"{answer.type}; charset=utf-8" if isinstance(answer.body, str) else answer.type
        )
        self.send_header("Content-Length", str(len(body)))
        for name, value in answer.headers.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    do_HEAD = do_POST = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal belongs to the crawl."""
