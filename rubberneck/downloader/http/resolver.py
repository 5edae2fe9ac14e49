"""Host names to addresses, within a deadline, and the guard against private ones."""

import ipaddress
import socket
import threading
from functools import lru_cache
from itertools import chain, zip_longest
from time import monotonic

from rubberneck import confinement
from rubberneck.downloader.http import errors
from rubberneck.downloader.http.deadline import Deadline
from rubberneck.errors import RequestError
from rubberneck.web.http import addresses

KEPT_SECONDS = 60
KEPT_NAMES = 1024
# With no network, DNS may stay silent instead of refusing.
LOOKUP_SECONDS = 10
# Behind a proxy, local DNS may never answer.
PROXIED_SECONDS = 3


class _Lookup:
    """`getaddrinfo` takes no timeout, so it runs on a thread that can be left behind."""

    def __init__(self, hostname: str) -> None:
        self.began = monotonic()
        self.done = threading.Event()
        self.found: list[str] = []
        self.error: Exception | None = None
        threading.Thread(target=self._run, args=(hostname,), name="rubberneck-dns", daemon=True).start()

    def _run(self, hostname: str) -> None:
        try:
            answers = socket.getaddrinfo(hostname, 0, type=socket.SOCK_STREAM)
            self.found = _alternate(list(dict.fromkeys(str(answer[4][0]) for answer in answers)))
        except Exception as error:  # UnicodeError too, for an empty or overlong label
            self.error = error
        self.done.set()


class Resolver:
    """Threads that ask for one name share one lookup."""

    def __init__(self) -> None:
        self._lock = threading.Lock()  # guards _lookups
        self._lookups: dict[str, _Lookup] = {}

    def resolve(self, hostname: str, deadline: Deadline, *, guarded: bool = False) -> list[str]:
        """The addresses that may be connected to, best first."""
        if _is_address(hostname):
            found = [hostname]
        else:
            lookup = self._look_up(hostname, keep_failed=False)
            patience = lookup.began + LOOKUP_SECONDS - monotonic()
            if not lookup.done.is_set() and not lookup.done.wait(min(patience, deadline.left())):
                error_id = errors.TIMEOUT if deadline.passed else errors.NO_HOST
                raise errors.error_for(error_id, f"no answer from DNS for {hostname}", transient=True)
            if not (found := lookup.found):
                again = isinstance(lookup.error, socket.gaierror) and lookup.error.errno == socket.EAI_AGAIN
                raise errors.error_for(errors.NO_HOST, hostname, transient=again) from lookup.error
        if not guarded:
            return found
        if public := [address for address in found if not addresses.is_private(address)]:
            return public
        raise _refusal(hostname, found[0])

    def check_proxied(self, hostname: str, deadline: Deadline, *, guarded: bool, asks_dns: bool) -> bool:
        """Whether a host that a proxy will connect to is private. A name unknown here counts as public."""
        if _is_address(hostname):
            found = [hostname]
        elif not asks_dns:
            found = ["127.0.0.1"] if addresses.is_loopback(hostname) else []
        else:
            lookup = self._look_up(hostname, keep_failed=True)
            lookup.done.wait(min(lookup.began + PROXIED_SECONDS - monotonic(), deadline.left() / 2))
            found = lookup.found
        private = [address for address in found if addresses.is_private(address)]
        if guarded and private:  # the proxy may pick any of them
            raise _refusal(hostname, private[0])
        return bool(private) and private == found

    def _look_up(self, hostname: str, *, keep_failed: bool) -> _Lookup:
        with self._lock:
            lookup = self._lookups.pop(hostname, None)
            if not lookup or monotonic() - lookup.began > KEPT_SECONDS or (lookup.error and not keep_failed):
                lookup = _Lookup(hostname)
            self._lookups[hostname] = lookup
            if len(self._lookups) > KEPT_NAMES:
                del self._lookups[next(iter(self._lookups))]
            return lookup


@lru_cache(maxsize=1024)
def _is_address(hostname: str) -> bool:
    if ":" not in hostname and not hostname[-1:].isdigit():
        return False
    try:
        ipaddress.ip_address(hostname)
    except ValueError:
        return False
    return True


def _alternate(found: list[str]) -> list[str]:
    """IPv6 and IPv4 in turn, so that a network where one is broken costs one attempt."""
    first = [address for address in found if (":" in address) == (":" in found[0])]
    other = [address for address in found if address not in first]
    return [address for address in chain.from_iterable(zip_longest(first, other)) if address]


def _refusal(hostname: str, address: str) -> RequestError:
    place = address if address == hostname else f"{hostname} ({address})"
    if confinement.keeps_public():
        detail = f"{place} is not on the public internet"
        return RequestError("private address", detail, id=errors.PRIVATE, hint="--allow-private")
    return errors.error_for(errors.PRIVATE, f"a public site led to {place}")
