"""Downloaders on Python's own sockets: connecting, directly or through a proxy, and TLS."""

import socket
import ssl
import sys

from rubberneck.downloader.http import errors, headers
from rubberneck.downloader.http.connection import Connection
from rubberneck.downloader.http.deadline import Deadline, Watchdog
from rubberneck.downloader.http.exchange import Exchange, HttpDownloader
from rubberneck.downloader.http.proxies import Proxy
from rubberneck.errors import RequestError

# How long one address may take when there is another to try.
ATTEMPT_SECONDS = 5


class SocketDownloader(HttpDownloader):
    def _start(self) -> None:
        self._watchdog = Watchdog()

    def _stop(self) -> None:
        self._watchdog.stop()

    def _connect(self, exchange: Exchange) -> Connection:
        """A connection that is ready for the request, and watched."""
        deadline, proxy = exchange.deadline, exchange.proxy
        found, port = exchange.next_hop(self._resolver)
        connection = None
        try:
            try:
                connection = _dial(found, port, deadline)
                self._watchdog.watch(deadline, connection.sock)
                if proxy and proxy.scheme == "https":
                    self._encrypt(connection, proxy.hostname, deadline)
            except RequestError as error:
                raise (errors.proxy_fault(error) if proxy and not deadline.passed else error) from None
            if exchange.url.scheme == "https":
                if proxy:
                    _tunnel(connection, proxy, exchange)
                self._encrypt(connection, exchange.url.hostname, deadline)
        except BaseException:
            if connection:
                self._drop(connection, exchange)
            raise
        return connection

    def _drop(self, connection: Connection, exchange: Exchange) -> None:
        self._watchdog.release(exchange.deadline)
        connection.close()

    def _encrypt(self, connection: Connection, hostname: str, deadline: Deadline) -> None:
        context, name = self._trust.context(), hostname.rstrip(".")
        try:
            if isinstance(connection.sock, ssl.SSLSocket):
                # The ssl module cannot put one session inside another.
                from urllib3.util.ssltransport import SSLTransport

                connection.channel = SSLTransport(connection.sock, context, name)  # type: ignore[assignment]
                return
            self._watchdog.release(deadline)
            secure = context.wrap_socket(connection.sock, server_hostname=name, do_handshake_on_connect=False)
            connection.sock = connection.channel = secure
            self._watchdog.watch(deadline, secure)
            secure.do_handshake()
        except OSError as error:
            raise (deadline.fault() if deadline.passed else errors.handshake_fault(error)) from error
        except ValueError as error:
            raise errors.fault(errors.BAD_URL, f"TLS cannot name the host {name}") from error


def broken(exchange: Exchange, error: Exception) -> RequestError:
    """The fault for a connection that broke while in use."""
    if exchange.deadline.passed or isinstance(error, TimeoutError):
        return exchange.deadline.fault()
    return errors.fault(errors.CUT_OFF if exchange.head else errors.DROPPED, errors.describe(error))


def _dial(found: list[str], port: int, deadline: Deadline) -> Connection:
    failures: list[OSError] = []
    for address in found:
        seconds = deadline.left() if address == found[-1] else min(deadline.left() / 2, ATTEMPT_SECONDS)
        sock = None
        try:
            sock = socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET)
            sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            sock.settimeout(seconds)
            sock.connect((address, port))
            # On Windows a shutdown may not wake a blocked read.
            sock.settimeout(deadline.seconds if sys.platform == "win32" else None)
            return Connection(sock, address)
        except OSError as error:
            failures.append(error)
            if sock:
                sock.close()
    deadline.left()
    # A refusal says more than the lack of a route for the other address family.
    worst = next((error for error in failures if isinstance(error, ConnectionRefusedError)), failures[-1])
    raise errors.connect_fault(worst.errno, f"{found[failures.index(worst)]} port {port}") from worst


def _tunnel(connection: Connection, proxy: Proxy, exchange: Exchange) -> None:
    target = headers.authority(exchange.url.hostname, exchange.url.port)
    lines = [("Host", target)]
    if proxy.authorization:
        lines.append(("Proxy-Authorization", proxy.authorization))
    try:
        connection.send("CONNECT", target, lines)
        status = connection.read_head().status
    except (OSError, RequestError) as error:
        exchange.deadline.left()
        raise errors.fault(errors.PROXY, "it gave no answer in HTTP") from error
    if not 200 <= status < 300:
        raise errors.proxy_refusal(status)
