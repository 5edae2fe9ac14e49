"""Servers with faulty or old TLS, and the system's certificates, on every downloader."""

import ssl

import pytest
import trustme

from rubberneck.downloader.http import errors, trust
from tests.downloader.peers import fault, get
from tests.support.server import Web


def test_a_missing_intermediate_certificate(make, authority, ca_file, tmp_path):
    middle, context = authority.create_child_ca(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    leaf = middle.issue_cert("127.0.0.1")
    (tmp_path / "leaf.pem").write_bytes(leaf.private_key_pem.bytes() + leaf.cert_chain_pems[0].bytes())
    context.load_cert_chain(tmp_path / "leaf.pem")
    middle.cert_pem.write_to_path(tmp_path / "middle.pem")
    with Web(tls=context) as server:
        error = fault(make(verify_tls=ca_file), server.url)
        assert "intermediate" in error.detail and (error.hint, error.transient) == ("verify_tls", False)
        assert get(make(verify_tls=str(tmp_path / "middle.pem")), server.url).status == 404


@pytest.mark.filterwarnings("ignore:ssl.TLSVersion:DeprecationWarning")
@pytest.mark.parametrize(
    ("version", "ciphers"), [("TLSv1", "DEFAULT"), ("TLSv1_1", "DEFAULT"), ("TLSv1_2", "AES128-SHA")]
)
def test_an_outdated_server(make, name, authority, ca_file, version, ciphers):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1", key_type=trustme.KeyType.RSA).configure_cert(context)
    context.set_ciphers(f"{ciphers}:@SECLEVEL=0")
    context.minimum_version = context.maximum_version = ssl.TLSVersion[version]
    with Web(tls=context) as server:
        if (name, version) != ("curl", "TLSv1_2"):  # libcurl takes that cipher anyway
            error = fault(make(verify_tls=ca_file), server.url)
            assert (error.id, error.hint, error.transient) == (errors.OUTDATED, "legacy_tls", False)
        assert fault(make(legacy_tls=True), server.url).id == errors.CERTIFICATE and not server.hits
        assert get(make(legacy_tls=True, verify_tls=ca_file), server.url).status == 404


def test_the_systems_own_store(make, name, secure, ca_file, monkeypatch):
    """The path of Windows and macOS. On Linux, truststore reads SSL_CERT_FILE at each connection."""
    monkeypatch.setattr(trust, "_HAS_NATIVE_STORE", True)
    for variable in trust._VARIABLES:
        monkeypatch.delenv(variable, raising=False)
    downloader = make()
    assert fault(downloader, secure.url).id == errors.CERTIFICATE
    assert get(make(verify_tls=ca_file), secure.url).ok and get(make(verify_tls=False), secure.url).ok
    monkeypatch.setenv("SSL_CERT_FILE", ca_file)
    assert name == "curl" or get(downloader, secure.url).ok
    assert ssl.SSLContext.__module__ == "ssl"
