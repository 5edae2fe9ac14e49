import socket
import ssl

import pytest
import trustme

from rubberneck.registry import REGISTRIES, ComponentSpec
from rubberneck.web.http import addresses
from tests.downloader.peers import PUBLIC
from tests.support.server import Web


@pytest.fixture(params=["session_pool", "urllib", "curl"])
def name(request):
    return request.param


@pytest.fixture
def make(name):
    """Builds and opens the downloader under test."""
    made = []

    def build(**options):
        made.append(REGISTRIES["downloader"].build(ComponentSpec(name, {"timeout": 10, **options})))
        made[-1].open()
        return made[-1]

    yield build
    for downloader in made:
        downloader.close()


@pytest.fixture
def downloader(make):
    return make()


@pytest.fixture
def dns(monkeypatch):
    """Host names to lists of loopback addresses; no other name exists. PUBLIC counts as a public address."""
    names, real, is_private = {}, socket.getaddrinfo, addresses.is_private

    def getaddrinfo(host, port, *args, **options):
        found = [host] if host.startswith("127.") else names.get(host)
        if found is None:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        found = found() if callable(found) else found
        return [answer for address in found for answer in real(address, port, *args, **options)]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    monkeypatch.setattr(addresses, "is_private", lambda address: address != PUBLIC and is_private(address))
    return names


@pytest.fixture(scope="session")
def authority():
    return trustme.CA()


@pytest.fixture
def ca_file(authority, tmp_path):
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    return str(tmp_path / "ca.pem")


@pytest.fixture(scope="session")
def tls(authority):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1", "shop.test").configure_cert(context)
    return context


@pytest.fixture
def secure(tls):
    with Web(tls=tls) as server:
        server["*"] = "secret"
        yield server
