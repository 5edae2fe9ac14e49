"""Digest authentication, by RFC 7616. Text here stands for bytes, one Latin-1 character each."""

import hashlib
import os
import re
from itertools import count

from rubberneck.model import Request
from rubberneck.web import urls

_HASHES = {"MD5": "md5", "SHA": "sha1", "SHA-256": "sha256", "SHA-512": "sha512", "SHA-512-256": "sha512_256"}


class Challenge:
    def __init__(self, given: dict[str, str]) -> None:
        self._given = given
        algorithm = given.get("algorithm", "MD5").upper()
        self._hash = _HASHES.get(algorithm.removesuffix("-SESS"), "")
        self._is_session = algorithm.endswith("-SESS")
        self._uses = count(1)

    @property
    def is_usable(self) -> bool:
        return bool(self._hash) and "nonce" in self._given

    def answer(self, request: Request, user: str, password: str) -> str:
        """The Authorization header."""
        given, target = self._given, urls.split(request.url).target
        realm, nonce = given.get("realm", ""), given["nonce"]
        number, own_nonce = f"{next(self._uses):08x}", os.urandom(8).hex()
        qop = min(given.get("qop", "").replace(",", " ").split(), default="")  # `auth` before `auth-int`
        secret = self._digest(user, realm, password)
        if self._is_session:
            secret = self._digest(secret, nonce, own_nonce)
        body = [self._digest(request.body.decode("latin-1"))] if qop == "auth-int" else []
        counted = [number, own_nonce, qop] if qop else []
        proof = self._digest(secret, nonce, *counted, self._digest(request.method, target, *body))
        quoted = {"username": user, "realm": realm, "nonce": nonce, "uri": target, "response": proof}
        quoted |= {"opaque": given["opaque"]} if "opaque" in given else {}
        parts = ['{}="{}"'.format(name, re.sub(r'["\\]', r"\\\g<0>", value)) for name, value in quoted.items()]
        parts += [f"algorithm={given['algorithm']}"] if "algorithm" in given else []
        parts += [f"qop={qop}", f"nc={number}", f'cnonce="{own_nonce}"'] if qop else []
        return f"Digest {', '.join(parts)}"

    def _digest(self, *parts: str) -> str:
        return hashlib.new(self._hash, ":".join(parts).encode("latin-1"), usedforsecurity=False).hexdigest()
