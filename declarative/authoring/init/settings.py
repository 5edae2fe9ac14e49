"""The settings given with `--set` that a definition needs too, with a placeholder for each secret."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from declarative.authoring.init.fetching import literal
from declarative.definition import read_settings

# The rest say how much to fetch, or where to keep it, and are for that one command.
_TEXTS = ("encoding", "locale", "timezone", "user_agent", "chromium")
_VALUES = ("robots", "allowed_domains", "trusted_hosts", "verify_tls", "legacy_tls", "per_host", "retries", "max_bytes")
_AMOUNTS = ("rate", "timeout", "retry_wait")
_PLAIN_HEADERS = re.compile(r"accept(?:-\w+)?|content-type|origin|referer|user-agent|x-requested-with", re.IGNORECASE)
# A shorter value, such as `1` or `en`, is a choice and no secret.
_SHORTEST_SECRET = 6


@dataclass
class KeptSettings:
    """`placeholders` say, by the name of each environment variable, which setting's secret it stands for."""

    values: dict[str, Any] = field(default_factory=dict)
    placeholders: dict[str, str] = field(default_factory=dict)
    secrets: list[str] = field(default_factory=list)
    cookie_file: Path | None = None

    def hide(self, secret: str, *place: str) -> str:
        """Give the placeholder to write for a secret at this place in the settings."""
        stem = re.sub(r"[^A-Z\d]+", "_", "_".join(["rubberneck", *place]).upper())
        name = stem
        while name in self.placeholders:
            name += "_"
        self.placeholders[name] = " ".join(place)
        self.secrets.append(secret)
        return f"${{env.{name}}}"


def kept_settings(overrides: Mapping[str, str]) -> KeptSettings:
    settings = read_settings(overrides)
    kept = KeptSettings(cookie_file=settings.cookie_file)
    for name, typed in overrides.items():
        value = getattr(settings, name)
        if name in _TEXTS and value:
            kept.values[name] = literal(typed)
        elif name in _VALUES:
            kept.values[name] = list(value) if isinstance(value, tuple) else value
        elif name in _AMOUNTS:
            kept.values[name] = int(typed) if typed.isdecimal() else value or typed
    if settings.proxy:
        has_secret = "@" in urlsplit(settings.proxy).netloc
        kept.values["proxy"] = kept.hide(settings.proxy, "proxy") if has_secret else literal(settings.proxy)
    if settings.auth:
        user, password = settings.auth
        kept.values["auth"] = {"user": literal(user), "password": kept.hide(password, "auth", "password")}
    for name, text in settings.headers.items():
        written = literal(text) if _PLAIN_HEADERS.fullmatch(name) else kept.hide(text, "header", name)
        kept.values.setdefault("headers", {})[name] = written
    for name, text in settings.cookies.items():
        written = literal(text) if len(text) < _SHORTEST_SECRET else kept.hide(text, "cookie", name)
        kept.values.setdefault("cookies", {})[name] = written
    return kept
