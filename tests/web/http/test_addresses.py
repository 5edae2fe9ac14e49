import pytest

from rubberneck.web.http.addresses import is_loopback, is_private

LOOPBACK = "localhost LOCALHOST. shop.localhost 127.0.0.1 127.9.8.7 ::1 [::1] ::ffff:127.0.0.1"
ELSEWHERE = "localhost.example.org notlocalhost 127.0.0.1.example.org 10.0.0.1 ::2 128.0.0.1"
PRIVATE = """
    127.0.0.2 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.1.1 0.0.0.0 0.1.2.3 100.64.0.1 100.127.255.255
    198.18.0.1 192.0.0.8 224.0.0.1 255.255.255.255 :: ::1 fe80::1%eth0 fd12::1 fec0::1 ff02::1 ::ffff:10.0.0.1
    ::ffff:7f00:1 ::10.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:c0a8:101:: 2a00::5efe:10.0.0.1
    2001:0:b00:1::f5ff:fffe not-an-address
"""
PUBLIC = "11.0.0.1 172.15.255.255 172.32.0.0 100.128.0.0 2a00::1 ::ffff:11.0.0.1 64:ff9b::11.0.0.1 2002:b00:1::"


@pytest.mark.parametrize("hostname", (LOOPBACK + " " + ELSEWHERE).split())
def test_loopback(hostname):
    assert is_loopback(hostname) == (hostname in LOOPBACK.split())


@pytest.mark.parametrize("address", (PRIVATE + PUBLIC).split())
def test_private(address):
    assert is_private(address) == (address in PRIVATE.split())
