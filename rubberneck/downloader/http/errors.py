"""Why an exchange fails, in the same words on every downloader."""

import errno
import ssl

from rubberneck.errors import RequestError

NO_HOST = "host not found"
REFUSED = "connection refused"
UNREACHABLE = "network unreachable"
TIMEOUT = "timed out"
DROPPED = "connection dropped"
CUT_OFF = "cut-off body"
BAD_RESPONSE = "malformed response"
BAD_COMPRESSION = "damaged compression"
CERTIFICATE = "TLS certificate not trusted"
TLS = "TLS handshake failed"
PROXY = "proxy failed"
TOO_LARGE = "larger than max_bytes"
FILE_TOO_LARGE = "file too large"
PRIVATE = "private address"
BAD_URL = "bad URL"
BAD_HEADER = "bad header"
DISK = "cannot write to disk"
CLOSED = "downloader closed"
NOT_CACHED = "not in the cache"
BLOCKED = "blocked"
CRASHED = "browser crashed"
NO_BROWSER = "browser did not start"

_HINTS = {
    TIMEOUT: "timeout",
    CERTIFICATE: "verify_tls",
    PROXY: "proxy",
    TOO_LARGE: "max_bytes",
    PRIVATE: "allowed_domains",
    NOT_CACHED: "--offline",
    NO_BROWSER: "chromium",
}
_TRANSIENT = {BLOCKED, REFUSED, UNREACHABLE, TIMEOUT, DROPPED, CUT_OFF, BAD_RESPONSE, BAD_COMPRESSION, PROXY, CRASHED}


def error_for(reason: str, detail: str = "", *, transient: bool | None = None) -> RequestError:
    """The error for one of the reasons above, with its hint."""
    if transient is None:
        transient = reason in _TRANSIENT
    return RequestError(reason, detail, hint=_HINTS.get(reason, ""), transient=transient)


def connect_error(code: int | None, detail: str) -> RequestError:
    """For the errno of a failed connect."""
    reasons: dict[int | None, str] = {errno.ECONNREFUSED: REFUSED, errno.ETIMEDOUT: TIMEOUT, errno.ECONNRESET: DROPPED}
    return error_for(reasons.get(code, UNREACHABLE), detail)


def handshake_error(error: OSError) -> RequestError:
    if isinstance(error, ssl.SSLCertVerificationError):
        return error_for(CERTIFICATE, error.verify_message)
    if isinstance(error, ssl.SSLError) and not isinstance(error, ssl.SSLEOFError | ssl.SSLSyscallError):
        return error_for(TLS, (error.reason or "").lower().replace("_", " "))
    return error_for(DROPPED, describe(error))


def proxy_error(error: RequestError) -> RequestError:
    """For a failure to reach the proxy itself. The detail is left out, as it names the proxy."""
    return error_for(PROXY, error.reason, transient=error.transient)


def proxy_refusal(status: int) -> RequestError:
    detail = "it wants a valid user and password" if status == 407 else "it would not connect to the site"
    return error_for(PROXY, f"{detail} (HTTP {status})", transient=status >= 500 or status in (408, 429))


def disk_error(path: object, error: OSError) -> RequestError:
    return error_for(DISK, f"{path}: {describe(error)}")


def describe(error: BaseException) -> str:
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
