"""Which certificate authorities, protocols and ciphers are trusted."""

import os
import ssl
import sys
import threading
from functools import cached_property
from pathlib import Path

from rubberneck import confinement
from rubberneck.downloader.http import errors
from rubberneck.errors import UsageError

LEGACY_CIPHERS = "DEFAULT:@SECLEVEL=0"

_LEGACY_SERVER_CONNECT = 0x4  # which `ssl` names from Python 3.12 on
# Elsewhere the system's certificates are files, which OpenSSL reads by itself.
_HAS_NATIVE_STORE = sys.platform in ("win32", "darwin")
_VARIABLES = ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "SSL_CERT_FILE", "SSL_CERT_DIR")


class Trust:
    """From `verify_tls`, else the environment, else the system. Nothing is loaded before the first https URL."""

    def __init__(self, verify_tls: bool | str, *, legacy: bool = False) -> None:
        if not isinstance(legacy, bool):
            raise UsageError(f"legacy_tls must be true or false, not {legacy!r}")
        self.legacy = legacy
        self.verifies = verify_tls is not False
        self.certificate: str | tuple[str, str] | None = None  # the client's, with its key
        self._given: Path | None = None
        self._source = "verify_tls"
        self._lock = threading.Lock()  # guards _context
        self._context: ssl.SSLContext | None = None
        if not isinstance(verify_tls, bool):
            self._given = Path(verify_tls).expanduser().absolute()
            confinement.check_read(self._given)
            if not verify_tls or not self._given.exists():
                raise UsageError(f"verify_tls: there is no CA file '{verify_tls}'; give true, false or a PEM file")
        elif verify_tls and (name := next((name for name in _VARIABLES if os.environ.get(name)), None)):
            self._given, self._source = Path(os.environ[name].split(os.pathsep)[0]).absolute(), name

    @property
    def is_native(self) -> bool:
        """Whether Windows or macOS checks the certificates."""
        return _HAS_NATIVE_STORE and self.verifies and not self._given

    @cached_property
    def location(self) -> Path:
        """A PEM file, or a folder of certificates named by hash."""
        if self._given:
            return self._given
        system = ssl.get_default_verify_paths()
        # OpenSSL reads from such a folder only the certificates that it needs.
        if system.capath and any(Path(system.capath).glob("*.0")):
            return Path(system.capath)
        if system.cafile:
            return Path(system.cafile)
        import certifi

        return Path(certifi.where())

    def context(self) -> ssl.SSLContext:
        if self.is_native:
            import truststore

            # Not shared, as it is locked during a handshake, and one silent server would hold up all the others.
            return self._configured(truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
        with self._lock:
            if self._context is None:
                self._context = self._load()
            return self._context

    def _configured(self, context: ssl.SSLContext) -> ssl.SSLContext:
        context.set_alpn_protocols(["http/1.1"])
        if self.legacy:
            context.minimum_version = ssl.TLSVersion.MINIMUM_SUPPORTED
            context.set_ciphers(LEGACY_CIPHERS)
            context.options |= _LEGACY_SERVER_CONNECT
        if self.certificate:
            context.load_cert_chain(*([self.certificate] if isinstance(self.certificate, str) else self.certificate))
        return context

    def _load(self) -> ssl.SSLContext:
        context = self._configured(ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
        if not self.verifies:
            context.check_hostname = False
            context.verify_mode = ssl.CERT_NONE
            return context
        context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN  # as in curl, any listed certificate is an anchor
        try:
            if self.location.is_dir():
                context.load_verify_locations(capath=self.location)
            else:
                context.load_verify_locations(cafile=self.location)
        except OSError as error:
            raise self.unreadable() from error
        return context

    def unreadable(self) -> Exception:
        return errors.error_for(errors.CERTIFICATE, f"{self._source}: no PEM certificates in '{self.location}'")
