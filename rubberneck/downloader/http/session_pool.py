"""The default downloader: a pool of `requests` sessions."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from rubberneck.downloader.http.base import MAX_BYTES, TIMEOUT, HttpDownloader
from rubberneck.downloader.http.exchange import Exchange
from rubberneck.downloader.http.idle import Idle
from rubberneck.version import USER_AGENT

if TYPE_CHECKING:
    import requests

    from rubberneck.downloader.http.session import Session


class SessionPoolDownloader(HttpDownloader):
    """HTTP/1.1 with keep-alive. A session serves one thread at a time, and all share their idle connections.

    Where an option is left out, the `User-Agent`, `proxies` and `verify` of `session_factory`'s sessions count.
    Their credentials go only to the host of a request's `home`, and to `session_hosts`.
    """

    def __init__(
        self,
        *,
        timeout: float = TIMEOUT,
        max_bytes: int = MAX_BYTES,
        user_agent: str = USER_AGENT,
        proxy: str | None = None,
        verify_tls: bool | str = True,
        legacy_tls: bool = False,
        encoding: str | None = None,
        named_hosts: Iterable[str] = (),
        session_factory: "Callable[[], requests.Session] | None" = None,
        session_hosts: Iterable[str] = (),
    ) -> None:
        if isinstance(session_hosts, str):
            session_hosts = [session_hosts]
        self._factory = session_factory
        self._session_hosts = {host.lower() for host in session_hosts}
        self._free: list[Session] = []
        proxies, certificate = {}, None
        if session_factory is not None:
            self._free.append(first := self._new_session())
            if user_agent == USER_AGENT:
                user_agent = first.headers.get("user-agent", user_agent)
            if verify_tls is True:
                verify_tls = first.verify
            proxies, certificate = first.proxies, first.certificate
        super().__init__(
            timeout=timeout,
            max_bytes=max_bytes,
            user_agent=user_agent,
            proxy=proxy,
            verify_tls=verify_tls,
            legacy_tls=legacy_tls,
            encoding=encoding,
            named_hosts=named_hosts,
        )
        self._options.trust.certificate = certificate
        if proxy is None and proxies:
            self._options.proxies.adopt(proxies)

    def _start(self) -> None:
        self._idle: Idle[Any] = Idle()

    def _stop(self) -> None:
        self._idle.close()
        sessions, self._free = self._free, []
        for session in sessions:
            session.close()

    def _transfer(self, exchange: Exchange) -> None:
        free = self._free
        try:
            session = free.pop()
        except IndexError:
            session = self._new_session()
        try:
            session.transfer(exchange, self._idle)
        finally:
            free.append(session)

    def _new_session(self) -> "Session":
        # `requests` takes 60 ms to import, which commands that download nothing need not wait for.
        from rubberneck.downloader.http.session import Session

        return Session(self._factory, self._session_hosts)
