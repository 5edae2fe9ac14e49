"""Which hosts and addresses lie off the public internet."""

from collections.abc import Container
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

# Listed here because `ipaddress` has changed its mind on several between patch releases.
_PRIVATE_V4 = tuple(
    ip_network(network)
    for network in (
        "0.0.0.0/8",
        "10.0.0.0/8",
        "100.64.0.0/10",
        "127.0.0.0/8",
        "168.63.129.16/32",  # Azure's way from a machine to its host
        "169.254.0.0/16",
        "172.16.0.0/12",
        "192.0.0.0/24",
        "192.0.2.0/24",
        "192.168.0.0/16",
        "198.18.0.0/15",
        "198.51.100.0/24",
        "203.0.113.0/24",
        "224.0.0.0/3",
    )
)
_GLOBAL_V6 = ip_network("2000::/3")
_PRIVATE_V6 = (ip_network("2001:2::/48"), ip_network("2001:db8::/32"), ip_network("3fff::/20"))
# These stand for the IPv4 address in their last 32 bits: mapped, translated, and NAT64.
_WRAPPERS = (ip_network("::ffff:0:0/96"), ip_network("::ffff:0:0:0/96"), ip_network("64:ff9b::/96"))
_ISATAP = (0x00005EFE, 0x02005EFE)
_LOW_32 = 0xFFFFFFFF


@lru_cache(maxsize=4096)
def is_loopback(hostname: str) -> bool:
    """Whether a name or a literal address means this machine, without asking DNS."""
    name = hostname.lower().removesuffix(".")
    if name == "localhost" or name.endswith(".localhost"):
        return True
    address = _parse(name)
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    return address is not None and address.is_loopback


@lru_cache(maxsize=4096)
def is_private(address: str) -> bool:
    """Whether an IP address is off the public internet. Text that is no address is not known to be on it."""
    parsed = _parse(address)
    return parsed is None or _is_private(parsed)


def _is_private(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv4Address):
        return any(address in network for network in _PRIVATE_V4)
    tail = IPv4Address(int(address) & _LOW_32)
    if any(address in network for network in _WRAPPERS):
        return _is_private(tail)
    if address not in _GLOBAL_V6 or any(address in network for network in _PRIVATE_V6):
        return True
    tunnelled = [address.sixtofour, *(address.teredo or ())]
    if (int(address) >> 32 & _LOW_32) in _ISATAP:
        tunnelled.append(tail)
    return any(inner is not None and _is_private(inner) for inner in tunnelled)


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(text.strip("[]").partition("%")[0])
    except ValueError:
        return None


def in_domains(hostname: str, domains: Container[str]) -> bool:
    """Whether the host is one of these domains, or a subdomain of one."""
    while hostname and hostname not in domains:
        hostname = hostname.partition(".")[2]
    return bool(hostname)
