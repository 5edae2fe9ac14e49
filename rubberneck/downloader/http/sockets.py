"""Connecting to a checked address, directly or through a proxy, and TLS."""

import socket
import ssl
import sys
from dataclasses import dataclass
from typing import Any

from rubberneck.downloader.http import errors, headers
from rubberneck.downloader.http.deadline import Deadline
from rubberneck.downloader.http.exchange import Exchange
from rubberneck.downloader.http.proxies import Proxy
from rubberneck.errors import RequestError

# How long one address may take when there is another to try.
ATTEMPT_SECONDS = 5


@dataclass(slots=True)
class OpenSocket:
    """`channel` is `sock`, or the TLS session inside a tunnel that is itself encrypted."""

    sock: socket.socket
    channel: Any
    address: str


def connect(exchange: Exchange) -> OpenSocket:
    """A socket that is ready for the request, and watched."""
    deadline, proxy = exchange.deadline, exchange.proxy
    found, port = exchange.next_hop()
    opened = None
    try:
        if proxy and proxy.is_socks:
            opened = _dial_socks(found, proxy, exchange)
        else:
            try:
                opened = _dial(found, port, deadline)
                deadline.watch(opened.sock)
                if proxy and proxy.scheme == "https":
                    _encrypt(opened, proxy.hostname, exchange)
            except RequestError as error:
                raise (errors.proxy_error(error) if proxy and not deadline.passed else error) from None
        if exchange.url.scheme == "https":
            if proxy and not proxy.is_socks:
                _tunnel(opened.sock, proxy, exchange)
            _encrypt(opened, exchange.url.hostname, exchange)
    except BaseException:
        if opened:
            opened.sock.close()
        raise
    return opened


def _dial(found: list[str], port: int, deadline: Deadline) -> OpenSocket:
    failures: list[OSError] = []
    for address in found:
        seconds = deadline.left() if address == found[-1] else min(deadline.left() / 2, ATTEMPT_SECONDS)
        try:
            sock = socket.create_connection((address, port), seconds)
        except OSError as error:
            failures.append(error)
            continue
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sock.settimeout(socket_timeout(deadline))
        return OpenSocket(sock, sock, address)
    deadline.left()
    # A refusal says more than the lack of a route for the other address family.
    worst = next((error for error in failures if isinstance(error, ConnectionRefusedError)), failures[-1])
    raise errors.connect_error(worst.errno, f"{found[failures.index(worst)]} port {port}") from worst


def _dial_socks(found: list[str], proxy: Proxy, exchange: Exchange) -> OpenSocket:
    """`found` are the proxy's addresses."""
    import socks

    deadline, target = exchange.deadline, (exchange.socks_target(), exchange.url.port)
    for address in found:
        seconds = deadline.left()
        sock = socks.socksocket(socket.AF_INET6 if ":" in address else socket.AF_INET)
        sock.set_proxy(socks.SOCKS5, address, proxy.port, True, *(proxy.login or ()))
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sock.settimeout(seconds)
        deadline.watch(sock)
        try:
            sock.connect(target)
        except socks.ProxyConnectionError as error:
            failure = errors.proxy_error(errors.connect_error(error.socket_err.errno, ""))
        except (OSError, UnicodeError) as error:
            sock.close()
            failure = errors.socks_error(str(error))
            break
        else:
            sock.settimeout(socket_timeout(deadline))
            return OpenSocket(sock, sock, address)
    deadline.left()
    raise failure


def socket_timeout(deadline: Deadline) -> float | None:
    """On Windows a shutdown may not wake a blocked read."""
    return deadline.seconds if sys.platform == "win32" else None


def _encrypt(opened: OpenSocket, hostname: str, exchange: Exchange) -> None:
    trust = exchange.options.trust
    context, name, deadline = trust.context(), hostname.rstrip("."), exchange.deadline
    try:
        if isinstance(opened.sock, ssl.SSLSocket):
            # The ssl module cannot put one session inside another.
            from urllib3.util.ssltransport import SSLTransport

            opened.channel = SSLTransport(opened.sock, context, name)
            return
        deadline.release()
        opened.sock = opened.channel = context.wrap_socket(
            opened.sock, server_hostname=name, do_handshake_on_connect=False
        )
        deadline.watch(opened.sock)
        opened.channel.do_handshake()
    except OSError as error:
        raise (
            deadline.error_for() if deadline.passed else errors.handshake_error(error, legacy=trust.legacy)
        ) from error
    except ValueError as error:
        raise errors.error_for(errors.BAD_URL, f"TLS cannot name the host {name}") from error


def _tunnel(sock: socket.socket, proxy: Proxy, exchange: Exchange) -> None:
    target = headers.authority(exchange.url.hostname, exchange.url.port)
    password = f"Proxy-Authorization: {proxy.authorization}\r\n" if proxy.authorization else ""
    try:
        sock.sendall(f"CONNECT {target} HTTP/1.1\r\nHost: {target}\r\n{password}\r\n".encode())
        with sock.makefile("rb") as answer:
            status = headers.read(answer).status
    except (OSError, RequestError) as error:
        exchange.deadline.left()
        raise errors.error_for(errors.PROXY, "it gave no answer in HTTP") from error
    if not 200 <= status < 300:
        raise errors.proxy_refusal(status)
