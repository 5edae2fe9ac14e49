"""Connects to RabbitMQ and Redis. No message from here shows a password."""

from dataclasses import dataclass, field
from urllib.parse import urlsplit

import pika
import redis
from pika.exceptions import AuthenticationError, ProbableAccessDeniedError, ProbableAuthenticationError
from redis.backoff import NoBackoff
from redis.retry import Retry

from rubberneck.errors import RubberneckError, UsageError

# Seconds that a server gets to answer.
TIMEOUT = 5
_AMQP_HEARTBEAT = 15
_AMQP_BLOCKED = 30


class Unreachable(RubberneckError):
    """A server does not answer, or will not do what it is asked."""


@dataclass(frozen=True)
class Servers:
    amqp_url: str = field(repr=False)
    redis_url: str = field(repr=False)

    def check(self) -> None:
        self.connect_amqp().abort(TIMEOUT)
        self.connect_redis().close()

    def connect_amqp(self) -> pika.Connection:
        _address(self.amqp_url, "amqp_url")
        try:
            parameters = pika.URLParameters(self.amqp_url)
        except (ValueError, TypeError, SyntaxError):
            raise _malformed("amqp_url") from None
        if parameters.heartbeat is None:
            parameters.heartbeat = _AMQP_HEARTBEAT
        if parameters.blocked_connection_timeout is None:
            parameters.blocked_connection_timeout = _AMQP_BLOCKED
        try:
            # The prefetch bounds what waits in pika's own queue.
            return pika.Connection(parameters, timeout=TIMEOUT, work_queue_maxsize=0)
        except Exception as error:
            raise self.amqp_error(error) from None

    def connect_redis(self) -> redis.Redis:
        _address(self.redis_url, "redis_url")
        # The one retry replaces a pooled connection that a restart has closed.
        limits = {"socket_connect_timeout": TIMEOUT / 2, "socket_timeout": TIMEOUT, "retry": Retry(NoBackoff(), 1)}
        try:
            client: redis.Redis = redis.Redis.from_url(self.redis_url, **limits)
            client.ping()
        except (ValueError, TypeError):
            raise _malformed("redis_url") from None
        except redis.RedisError as error:
            raise self.redis_error(error) from None
        return client

    def amqp_error(self, error: BaseException) -> Unreachable:
        address = _address(self.amqp_url, "amqp_url")
        return Unreachable(f"cannot use RabbitMQ at {address}: {_amqp_cause(error)}; {_advice('amqp_url')}")

    def redis_error(self, error: redis.RedisError) -> Unreachable:
        address = _address(self.redis_url, "redis_url")
        if isinstance(error, redis.AuthenticationError):
            cause = "it refused the user name or password"
        elif isinstance(error, redis.ConnectionError | redis.TimeoutError):
            cause = getattr(error.__context__, "strerror", None) or "no answer"
        else:
            # An answer to an unknown command repeats its arguments, and one of those may be the password.
            cause = str(error).partition(", with args")[0]
        return Unreachable(f"cannot use Redis at {address}: {cause}; {_advice('redis_url')}")


def _amqp_cause(error: BaseException) -> str:
    if isinstance(error, AuthenticationError | ProbableAuthenticationError):
        return "it refused the user name or password"
    if isinstance(error, ProbableAccessDeniedError):
        return "it refused the virtual host"
    return str(getattr(error, "reply_text", None) or getattr(error, "strerror", None) or "no answer")


def _address(url: str, setting: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme == "unix":
            return parts.path
        # Otherwise a part of the password would pass for the host.
        if "@" in parts.path + parts.fragment or ("@" in parts.query and "=" not in parts.query.partition("@")[0]):
            raise _malformed(setting)
        return f"{parts.hostname or 'localhost'}:{parts.port}" if parts.port else parts.hostname or "localhost"
    except ValueError:
        raise _malformed(setting) from None


def _malformed(setting: str) -> UsageError:
    return UsageError(f"{setting} cannot be read; check its port and options, and write / # ? as %2F %23 %3F")


def _advice(setting: str) -> str:
    return f"check that it is running, and the setting {setting}"
