"""One libcurl handle, which keeps one connection to one origin."""

import io
from typing import Any

from rubberneck.downloader.http import errors, headers
from rubberneck.downloader.http.deadline import FILE_TIMEOUTS
from rubberneck.downloader.http.exchange import READ_BYTES, Exchange
from rubberneck.downloader.http.trust import LEGACY_CIPHERS
from rubberneck.errors import RequestError

_LONGEST_MILLISECONDS = 2**31 - 1
_E_PROXY = 97  # which pycurl has no name for
_GO_ON = 0  # from the callback for a connection that is ready
_STOP = 0  # from the callback for a piece of the body


class _Receiver:
    """The callbacks of one transfer. pycurl would print what they raise, so it is kept in `error`."""

    def __init__(self, exchange: Exchange) -> None:
        self.exchange = exchange
        self.lines: list[bytes] = []
        self.error: Exception | None = None
        self.unwanted = False
        self.past_proxy = False

    def head(self) -> headers.Head | None:
        """The final response's head, if all of it has come."""
        try:
            return headers.read(io.BytesIO(b"".join(self.lines)))
        except ConnectionError:
            return None

    def begin(self) -> None:
        exchange = self.exchange
        if (head := self.head()) is None:
            raise errors.error_for(errors.DROPPED, "the server hung up before the end of its headers")
        if (body := exchange.begin(head)) is None:
            self.unwanted = True
        elif exchange.has_body(head.status) and not headers.is_chunked(head.headers):
            body.expect(headers.content_length(head.headers) or 0)

    def write(self, data: bytes) -> int | None:
        exchange = self.exchange
        try:
            if exchange.head is None:
                self.begin()
            if exchange.body is None:
                return _STOP
            exchange.body.write(data)
        except Exception as error:
            self.error = error
            return _STOP
        return None

    def connected(self, *addresses: object) -> int:
        """Forget the headers with which a proxy opened its tunnel."""
        self.lines.clear()
        self.past_proxy = True
        return _GO_ON

    def is_late(self, *progress: int) -> bool:
        return self.exchange.deadline.passed


class Handle:
    """For one thread at a time. libcurl does no DNS, redirects, cookies or decompression here."""

    def __init__(self, pycurl: Any, exchange: Exchange) -> None:
        self._pycurl = pycurl
        self._trust = exchange.options.trust
        self._curl = pycurl.Curl()
        self._pinned: list[str] = []
        self._plain_get = True  # whether the options are those of a GET with no body
        self._progress = False
        options = {
            pycurl.URL: exchange.url.origin,
            pycurl.NOSIGNAL: 1,
            pycurl.MAXCONNECTS: 1,
            pycurl.BUFFERSIZE: READ_BYTES,
            pycurl.HTTP_CONTENT_DECODING: 0,
            # These two keep libcurl from reading the environment.
            pycurl.PROXY: "",
            pycurl.NOPROXY: "",
        }
        if proxy := exchange.proxy:
            scheme = "socks5h" if proxy.is_socks else proxy.scheme  # `perform` says which address to ask for
            options[pycurl.PROXY] = f"{scheme}://{headers.authority(proxy.hostname, proxy.port)}"
            if proxy.login and proxy.is_socks:
                options[pycurl.PROXYUSERNAME], options[pycurl.PROXYPASSWORD] = map(str.encode, proxy.login)
            elif proxy.login and not exchange.forwarded:
                options[pycurl.PROXYHEADER] = [f"Proxy-Authorization: {proxy.authorization}"]
        for option, value in options.items():
            self._curl.setopt(option, value)
        if exchange.url.scheme == "https":
            self._set_trust("")
        if proxy and proxy.scheme == "https":
            self._set_trust("PROXY_")

    def close(self) -> None:
        self._curl.close()

    def pin(self, found: list[str], port: int) -> None:
        """Connect to these addresses only, whatever libcurl makes of the host's name."""
        if found != self._pinned:
            listed = ",".join(f"[{address}]" if ":" in address else address for address in found)
            self._curl.setopt(self._pycurl.RESOLVE, [f"*:{port}:{listed}"])
            self._pinned = found

    def perform(self, exchange: Exchange) -> None:
        pycurl, curl, receiver = self._pycurl, self._curl, _Receiver(exchange)
        self._set_request(exchange)
        self._set_deadline(receiver)
        curl.setopt(pycurl.HEADERFUNCTION, receiver.lines.append)
        curl.setopt(pycurl.WRITEFUNCTION, receiver.write)
        if exchange.proxy:
            curl.setopt(pycurl.PREREQFUNCTION, receiver.connected)
            if exchange.proxy.is_socks:
                curl.setopt(pycurl.CONNECT_TO, [f"::{headers.authority(exchange.socks_target(), exchange.url.port)}"])
        try:
            curl.perform()
            if exchange.head is None:
                receiver.begin()
        except pycurl.error as error:
            if not receiver.unwanted:
                raise receiver.error or self._fault(receiver, *error.args) from None
        finally:
            del receiver.exchange  # or the idle handle would keep the page in memory
        exchange.reached(curl.getinfo(pycurl.PRIMARY_IP))

    def _set_trust(self, prefix: str) -> None:
        if not self._trust.verifies:
            options: dict[str, Any] = {"SSL_VERIFYPEER": 0, "SSL_VERIFYHOST": 0}
        else:
            used, unused = ("CAPATH", "CAINFO") if self._trust.location.is_dir() else ("CAINFO", "CAPATH")
            options = {used: bytes(self._trust.location), unused: None}
        if self._trust.is_native:
            options["SSL_OPTIONS"] = self._pycurl.SSLOPT_NATIVE_CA
        if self._trust.legacy:
            options |= {"SSLVERSION": self._pycurl.SSLVERSION_TLSv1_0, "SSL_CIPHER_LIST": LEGACY_CIPHERS}
        for name, value in options.items():
            self._curl.setopt(getattr(self._pycurl, prefix + name), value)

    def _set_request(self, exchange: Exchange) -> None:
        pycurl, setopt, request = self._pycurl, self._curl.setopt, exchange.request
        # To libcurl, `Name;` is an empty header, and `Name:` leaves out one that it would add.
        lines = [f"{name}: {value}" if value else f"{name};" for name, value in exchange.headers]
        plain_get = request.method == "GET" and not request.body
        if not (plain_get and self._plain_get):
            self._plain_get = plain_get
            setopt(pycurl.HTTPGET, 1)
            setopt(pycurl.CUSTOMREQUEST, request.method)
            if request.method == "HEAD":
                setopt(pycurl.NOBODY, 1)
            elif request.body or request.method == "POST":
                setopt(pycurl.POSTFIELDS, request.body)
                lines += [f"{name}:" for name in ("Content-Type", "Expect") if name not in request.headers]
        setopt(pycurl.HTTPHEADER, "\n".join(lines).encode("latin-1").split(b"\n"))
        setopt(pycurl.REQUEST_TARGET, exchange.target)  # unlike a URL, it is sent as it is

    def _set_deadline(self, receiver: _Receiver) -> None:
        """A file's deadline moves, so a callback watches it. That is too dear for every page."""
        pycurl, setopt, exchange = self._pycurl, self._curl.setopt, receiver.exchange
        seconds, is_file = exchange.deadline.left(), exchange.request.save_to is not None
        if is_file:
            seconds *= FILE_TIMEOUTS
            setopt(pycurl.XFERINFOFUNCTION, receiver.is_late)
        if is_file != self._progress:
            self._progress = is_file
            setopt(pycurl.NOPROGRESS, not is_file)
        setopt(pycurl.TIMEOUT_MS, min(int(seconds * 1000) + 1, _LONGEST_MILLISECONDS))

    def _fault(self, receiver: _Receiver, code: int, message: str = "") -> Exception:
        pycurl, info, exchange = self._pycurl, self._curl.getinfo, receiver.exchange
        if code in (pycurl.E_OPERATION_TIMEDOUT, pycurl.E_ABORTED_BY_CALLBACK):
            return exchange.deadline.error_for()
        if (status := info(pycurl.HTTP_CONNECTCODE)) >= 300:
            return errors.proxy_refusal(status)
        if code == pycurl.E_SSL_CACERT_BADFILE:
            return self._trust.unreadable()
        if code == _E_PROXY:
            return errors.socks_error(message)
        if failure := self._connecting_error(code, message):
            tunnelled = not exchange.proxy or status or (exchange.proxy.is_socks and code != pycurl.E_COULDNT_CONNECT)
            return failure if tunnelled else errors.proxy_error(failure)
        if exchange.proxy and not exchange.forwarded and not receiver.past_proxy:
            return (
                errors.socks_error("")
                if exchange.proxy.is_socks
                else errors.error_for(errors.PROXY, "it gave no answer in HTTP")
            )
        if code in (pycurl.E_URL_MALFORMAT, pycurl.E_COULDNT_RESOLVE_HOST):
            return errors.error_for(errors.BAD_URL, message)
        if exchange.head or receiver.head():  # which raises if it is too long
            return errors.error_for(errors.CUT_OFF, message)
        if code in (pycurl.E_GOT_NOTHING, pycurl.E_SEND_ERROR, pycurl.E_RECV_ERROR, pycurl.E_PARTIAL_FILE):
            return errors.error_for(errors.DROPPED, message)
        return errors.error_for(errors.BAD_RESPONSE, message)

    def _connecting_error(self, code: int, message: str) -> RequestError | None:
        pycurl = self._pycurl
        if code == pycurl.E_COULDNT_CONNECT:
            return errors.connect_error(self._curl.getinfo(pycurl.OS_ERRNO), message)
        if code == pycurl.E_PEER_FAILED_VERIFICATION:
            return errors.tls_error(errors.CERTIFICATE, message, legacy=self._trust.legacy)
        if code == pycurl.E_SSL_CONNECT_ERROR:
            # libcurl has one code for a server that hangs up and for one that disagrees.
            dropped = any(words in message.lower() for words in ("eof", "reset", "syscall", "closed"))
            return errors.tls_error(errors.DROPPED if dropped else errors.TLS, message, legacy=self._trust.legacy)
        return None
