"""Why an exchange fails, with the same id and words on every downloader."""

import errno
import re
import ssl

from rubberneck.errors import RequestError

NO_HOST = "host-not-found"
REFUSED = "connection-refused"
UNREACHABLE = "network-unreachable"
TIMEOUT = "timed-out"
DROPPED = "connection-dropped"
CUT_OFF = "cut-off-body"
BAD_RESPONSE = "malformed-response"
BAD_COMPRESSION = "damaged-compression"
CERTIFICATE = "untrusted-certificate"
TLS = "tls-failed"
OUTDATED = "outdated-tls"
PROXY = "proxy-failed"
TOO_LARGE = "too-large"
FILE_TOO_LARGE = "file-too-large"
PRIVATE = "private-address"
BAD_URL = "bad-url"
BAD_HEADER = "bad-header"
DISK = "disk-failed"
CLOSED = "downloader-closed"
NOT_CACHED = "not-cached"
BLOCKED = "blocked"
CRASHED = "browser-crashed"
NO_BROWSER = "no-browser"

# The ids that mean that the site cannot be reached.
NO_NETWORK = frozenset({NO_HOST, UNREACHABLE, REFUSED, TIMEOUT, PROXY})

_REASONS = {
    NO_HOST: "host not found",
    REFUSED: "connection refused",
    UNREACHABLE: "network unreachable",
    TIMEOUT: "timed out",
    DROPPED: "connection dropped",
    CUT_OFF: "cut-off body",
    BAD_RESPONSE: "malformed response",
    BAD_COMPRESSION: "damaged compression",
    CERTIFICATE: "TLS certificate not trusted",
    TLS: "TLS handshake failed",
    OUTDATED: "outdated TLS",
    PROXY: "proxy failed",
    TOO_LARGE: "larger than max_bytes",
    FILE_TOO_LARGE: "file too large",
    PRIVATE: "private address",
    BAD_URL: "bad URL",
    BAD_HEADER: "bad header",
    DISK: "cannot write to disk",
    CLOSED: "downloader closed",
    NOT_CACHED: "not in the cache",
    BLOCKED: "blocked",
    CRASHED: "browser crashed",
    NO_BROWSER: "browser did not start",
}
_HINTS = {
    TIMEOUT: "timeout",
    CERTIFICATE: "verify_tls",
    OUTDATED: "legacy_tls",
    PROXY: "proxy",
    TOO_LARGE: "max_bytes",
    PRIVATE: "allowed_domains",
    NOT_CACHED: "--offline",
    NO_BROWSER: "chromium",
}
_TRANSIENT = {BLOCKED, REFUSED, UNREACHABLE, TIMEOUT, DROPPED, CUT_OFF, BAD_RESPONSE, BAD_COMPRESSION, PROXY, CRASHED}
# OpenSSL's words, which libcurl passes on.
_OUTDATED = re.compile(
    "unsupported protocol|protocol version|handshake failure|insufficient security|legacy renegotiation"
    "|wrong signature type|legacy sigalg|key too small|too weak"
)
_NO_ISSUER = "unable to get local issuer certificate"
_WANTS_LOGIN = "it wants a valid user and password"


def error_for(id: str, detail: str = "", *, transient: bool | None = None) -> RequestError:
    """The error for one of the ids above, with its reason and hint."""
    if transient is None:
        transient = id in _TRANSIENT
    return RequestError(_REASONS[id], detail, id=id, hint=_HINTS.get(id, ""), transient=transient)


def connect_error(code: int | None, detail: str) -> RequestError:
    """For the errno of a failed connect."""
    ids: dict[int | None, str] = {errno.ECONNREFUSED: REFUSED, errno.ETIMEDOUT: TIMEOUT, errno.ECONNRESET: DROPPED}
    return error_for(ids.get(code, UNREACHABLE), detail)


def handshake_error(error: OSError, *, legacy: bool) -> RequestError:
    if isinstance(error, ssl.SSLCertVerificationError):
        return tls_error(CERTIFICATE, getattr(error, "verify_message", str(error)), legacy=legacy)
    # The first releases of Python 3.11 report a hang-up as SSLZeroReturnError.
    hung_up = isinstance(error, ssl.SSLEOFError | ssl.SSLSyscallError | ssl.SSLZeroReturnError)
    if isinstance(error, ssl.SSLError) and not hung_up:
        return tls_error(TLS, (error.reason or "").lower().replace("_", " "), legacy=legacy)
    return error_for(DROPPED, describe(error))


def tls_error(id: str, detail: str, *, legacy: bool) -> RequestError:
    """Names the two causes that a setting cures. `legacy` says that `legacy_tls` is on already."""
    if not legacy and (sign := _OUTDATED.search(detail)):
        return error_for(OUTDATED, f"the server seems to have only old protocols, ciphers or keys ({sign[0]})")
    if _NO_ISSUER in detail:
        detail = (
            "the server left out an intermediate certificate, or its authority is unknown; give either as a PEM file"
        )
    return error_for(id, detail)


def proxy_error(error: RequestError) -> RequestError:
    """For a failure to reach the proxy itself. The detail is left out, as it names the proxy."""
    return error_for(PROXY, error.reason, transient=error.transient)


def proxy_refusal(status: int) -> RequestError:
    detail = _WANTS_LOGIN if status == 407 else "it would not connect to the site"
    return error_for(PROXY, f"{detail} (HTTP {status})", transient=status >= 500 or status in (408, 429))


def socks_error(message: str) -> RequestError:
    """For what PySocks or libcurl says of a SOCKS proxy that was reached."""
    if re.search("authentication|rejected", message):
        return error_for(PROXY, _WANTS_LOGIN, transient=False)
    return error_for(PROXY, "it would not connect to the site, or does not speak SOCKS5")


def disk_error(path: object, error: OSError) -> RequestError:
    return error_for(DISK, f"{path}: {describe(error)}")


def describe(error: BaseException) -> str:
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
