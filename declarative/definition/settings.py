"""The `settings` of a run."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from rubberneck.version import USER_AGENT


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """Durations are seconds."""

    concurrency: int = 16
    per_host: int = 4
    rate: float | None = None  # None: 4, but unlimited on loopback; `unlimited` is infinity
    timeout: float = 30
    retries: int = 3
    retry_wait: float = 1
    max_bytes: int = 64 * 2**20
    robots: bool = True
    allowed_domains: tuple[str, ...] | Literal["any"] = ()
    max_depth: int | None = None
    max_pages: int | None = None
    max_items: int | None = None
    user_agent: str = USER_AGENT
    headers: Mapping[str, str] = field(default_factory=dict)
    cookies: Mapping[str, str] = field(default_factory=dict)
    auth: tuple[str, str] | None = None
    proxy: str | None = None
    verify_tls: bool | str = True
    cache: float | None = None
    encoding: str | None = None
    locale: str | None = None
    timezone: str | None = None
    files_dir: str = "files"
    state_dir: str = ".rubberneck"
    resume_within: float = 12 * 3600
    chromium: str | None = None
    amqp_url: str = "amqp://guest:guest@127.0.0.1:5672/%2F"
    redis_url: str = "redis://127.0.0.1:6379/0"
