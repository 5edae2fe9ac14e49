"""A loopback HTTP/1.1 server that sends exactly the bytes a test asks for, and remembers what it was asked."""

import json
import sys
import threading
import time
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Hit:
    method: str
    target: str
    headers: Message
    body: bytes
    at: float

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def query(self):
        return dict(parse_qsl(urlsplit(self.target).query))

    @property
    def form(self):
        return dict(parse_qsl(self.body.decode(), keep_blank_values=True))


@dataclass
class Reply:
    """The body is text, bytes, JSON (a dict or list) or an iterator of chunks. `length` can lie about its size."""

    body: object = b""
    status: int = 200
    type: str = "text/html; charset=utf-8"
    headers: dict = field(default_factory=dict)  # a list value repeats the header
    length: int | None = None


def redirect(location, status=302, cookie=None):
    return Reply(status=status, headers={"Location": location} | ({"Set-Cookie": cookie} if cookie else {}))


def in_turn(*answers):
    """Answer with each in turn, then keep to the last."""
    left = list(answers)
    return lambda hit: left.pop(0) if len(left) > 1 else left[0]


def links(*hrefs):
    return "".join(f'<a href="{href}">link</a>' for href in hrefs)


def wait_until(condition, seconds=60, *, every=0.005):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(every)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length") or 0))
        target = self.requestline.split()[1]
        reply = self.server.answer(Hit(self.command, target, self.headers, sent, time.monotonic()))
        body, kind = reply.body, reply.type
        if isinstance(body, dict | list):
            body, kind = json.dumps(body), "application/json"
        if isinstance(body, str):
            body = body.encode()
        self.send_response(reply.status)
        if kind:
            self.send_header("Content-Type", kind)
        for name, values in reply.headers.items():
            for value in values if isinstance(values, list) else [values]:
                self.send_header(name, value)
        if isinstance(body, bytes):
            self.send_header("Content-Length", str(reply.length or len(body)))
            self.close_connection |= reply.length is not None
            body = [body]
        else:
            self.send_header("Connection", "close")
        self.end_headers()
        for chunk in body if self.command != "HEAD" else ():
            self.wfile.write(chunk)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = do_HEAD = do_OPTIONS = serve

    def log_message(self, *args):
        pass


class Web(ThreadingHTTPServer):
    """`web[path]` is a body, a Reply, None for a 404, or a function of the Hit. '*' answers the rest but robots.txt."""

    request_queue_size = 256

    def __init__(self, host="127.0.0.1", tls=None):
        super().__init__((host, 0), Handler)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        self.url = f"{'https' if tls else 'http'}://{host}:{self.server_port}"
        self.routes, self.hits = {}, []
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __setitem__(self, path, answer):
        self.routes[path] = answer

    def __exit__(self, *args):
        self.shutdown()
        self.server_close()

    def handle_error(self, *args):
        if not isinstance(sys.exception(), OSError):
            super().handle_error(*args)

    def answer(self, hit):
        self.hits.append(hit)
        rest = None if hit.path == "/robots.txt" else self.routes.get("*")
        answer = self.routes.get(hit.target, self.routes.get(hit.path, rest))
        if callable(answer):
            answer = answer(hit)
        if answer is None:
            return Reply("<h1>Not found</h1>", 404)
        return answer if isinstance(answer, Reply) else Reply(answer)

    def targets(self):
        return [hit.target for hit in self.hits if hit.path != "/robots.txt"]
