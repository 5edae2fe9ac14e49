"""Servers that misbehave or forward, and short ways to fetch."""

import hashlib
import ipaddress
import select
import socket
import socketserver
import threading
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from itertools import count

import pytest
from requests.utils import parse_dict_header

from rubberneck import Engine, Spider
from rubberneck.engine.chain import Chain
from rubberneck.errors import RequestError
from rubberneck.model import Failure, Request, Response
from tests.support.server import Reply

PUBLIC = "127.0.0.2"


def get(downloader, url, *args, **options):
    values = downloader.fetch(Request(url, *args, **options))
    (answer,) = (value for value in values if isinstance(value, Response | Failure))
    if isinstance(answer, Failure):
        raise answer.exception
    return answer


def fault(downloader, url, *args, **options):
    with pytest.raises(RequestError) as caught:
        get(downloader, url, *args, **options)
    return caught.value


def through(middleware, fetch, request):
    middleware.open()
    try:
        return list(Chain("downloader", [middleware]).run(request, fetch))
    finally:
        middleware.close()


def crawl(url, **components):
    """The text of each page that the engine parses for one start URL."""
    texts = []

    class One(Spider):
        name = "one"

        def start_requests(self):
            return [Request(url)]

        def parse(self, response):
            texts.append(response.text)

    assert Engine(One(), **components).run().failed == 0
    return texts


def drip(piece=b"x", times=200, pause=0.05):
    for _ in range(times):
        yield piece
        time.sleep(pause)


@contextmanager
def closed_port():
    """A port of our own that refuses connections."""
    with socket.socket() as sock:
        sock.bind(("127.0.0.1", 0))
        yield sock.getsockname()[1]


class Raw(socketserver.ThreadingTCPServer):
    """Answers each request with these bytes, or the pieces that a function gives, then hangs up unless `keep`."""

    daemon_threads = True
    request_queue_size = 256

    def __init__(self, answer=b"", *, keep=False, host="127.0.0.1", tls=None):
        super().__init__((host, 0), None)
        self.answer, self.keep, self.tls = answer, keep, tls
        self.port = self.server_address[1]
        self.url = f"{'https' if tls else 'http'}://{host}:{self.port}"
        self.heads, self.accepted, self.open = [], 0, set()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *args):
        self.shutdown()
        self.server_close()

    def verify_request(self, *args):
        self.accepted += 1
        return True

    def finish_request(self, plain, address):
        self.open.add(plain)
        with suppress(OSError), self.tls.wrap_socket(plain, server_side=True) if self.tls else plain as sock:
            while head := sock.recv(65536):
                self.heads.append(head)
                self.respond(sock, head)
                if not self.keep:
                    break
        self.open.discard(plain)

    def respond(self, sock, head):
        for piece in self.answer() if callable(self.answer) else [self.answer]:
            sock.sendall(piece)


class Proxy(Raw):
    """Sends every request on to one server, whatever host it names."""

    def __init__(self, server, *, password=None, tls=None):
        super().__init__(tls=tls)
        self.upstream, self.password = server.server_address, password

    def respond(self, sock, head):
        if self.password and self.password not in head:
            sock.sendall(b"HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n")
            return
        with socket.create_connection(self.upstream) as upstream:
            if head.startswith(b"CONNECT"):
                sock.sendall(b"HTTP/1.1 200 OK\r\nX-Proxy: 1\r\n\r\n")
            else:
                upstream.sendall(head)
            relay(sock, upstream)


class Socks(Proxy):
    """The same by SOCKS5. `asked` has each name or address with its port."""

    def __init__(self, server, *, password=None):
        super().__init__(server, password=password)
        self.url, self.asked = f"socks5://127.0.0.1:{self.port}", []

    def respond(self, sock, head):
        sock.sendall(b"\5\2" if self.password else b"\5\0")
        if self.password:
            if sock.recv(1024) != self.password:
                sock.sendall(b"\1\1")
                return
            sock.sendall(b"\1\0")
        wish = sock.recv(1024)
        host = wish[5:-2].decode() if wish[3] == 3 else str(ipaddress.ip_address(wish[4:-2]))
        self.asked.append((host, int.from_bytes(wish[-2:])))
        with socket.create_connection(self.upstream) as upstream:
            sock.sendall(b"\5\0\0\1" + bytes(6))
            relay(sock, upstream)


def relay(one, other):
    while True:
        for source in select.select([one, other], [], [])[0]:
            if not (data := source.recv(65536)):
                return
            (other if source is one else one).sendall(data)


def behind_digest(answer, algorithm="MD5", qop="auth", *, user="ada", once=False):
    """A route for this user with the password `pä:ss`. It refuses a repeated count, or with `once` a repeated nonce."""
    nonces, used = count(), set()
    name = {"SHA-512-256": "sha512_256"}.get(algorithm, algorithm.removesuffix("-sess").replace("-", ""))

    def digest(*parts):
        return hashlib.new(name, ":".join(parts).encode()).hexdigest()

    def guard(hit):
        sent = defaultdict(str, parse_dict_header((hit.headers["Authorization"] or "").removeprefix("Digest ")))
        secret, use = digest(user, 'a "shop", too', "pä:ss"), (sent["nonce"], once or sent["nc"])
        if algorithm.endswith("-sess"):
            secret = digest(secret, sent["nonce"], sent["cnonce"])
        counted = [sent["nc"], sent["cnonce"], qop.split(", ")[-1]] if qop else []
        body = [digest(hit.body.decode())] if qop == "auth-int" else []
        right = digest(secret, sent["nonce"], *counted, digest(hit.method, hit.target, *body))
        if (sent["response"], sent["uri"], sent["opaque"]) == (right, hit.target, "o") and use not in used:
            used.add(use)
            return answer(hit)
        offer = f'Digest realm="a \\"shop\\", too", nonce="n{next(nonces)}==", opaque=o, algorithm={algorithm}'
        offers = ['Negotiate, Digest nonce="x", algorithm=ROT13', offer + f', qop="{qop}"' * bool(qop)]
        return Reply(status=401, headers={"WWW-Authenticate": offers, "Set-Cookie": "gate=1"})

    return guard
