"""What to download."""

from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from hashlib import blake2b
from typing import Any, ClassVar, Literal, Self, TypeAlias

from rubberneck.model.headers import Headers, HeaderSource
from rubberneck.model.render import Render
from rubberneck.web import urls
from rubberneck.web.http import media

# A `detail` or `file` request completes items that wait for it. An `index` only lists pages, as a sitemap does.
# A `recall` is never sent: the engine's sieve answers it.
Role: TypeAlias = Literal["page", "detail", "file", "index", "recall"]
# Attributes that the constructor takes as they are.
_PLAIN = {"purpose", "depth", "jar", "referer", "home", "public_only", "trail"}
# The key in `meta` that makes a detail page a list's.
LIST_PART = "_list"
# What SQLite can hold.
_LOWEST = -(2**63)
_HIGHEST = 2**63 - 1


@dataclass(frozen=True)
class Mark:
    """What a component notes on a request, between the downloads of one work order.

    Each kind is a subclass in its owner's module. Its fields are JSON values or requests, since it may travel to a
    cluster's worker and back.
    """

    kinds: ClassVar[dict[str, type["Mark"]]] = {}

    def __init_subclass__(cls) -> None:
        cls.kinds[cls.__name__] = cls

    @classmethod
    def of(cls, request: "Request") -> Self | None:
        """The request's latest mark of this kind."""
        for mark in reversed(request.trail):
            if isinstance(mark, cls):
                return mark
        return None

    def to_json(self) -> dict[str, Any]:
        return {name: value.to_json() if isinstance(value, Request) else value for name, value in vars(self).items()}

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        requests = {field.name: Request.from_json(data[field.name]) for field in fields(cls) if field.type is Request}
        return cls(**{**data, **requests})


@dataclass(frozen=True)
class Rereading(Mark):
    """Marks a second look at the page of the stored request `first`. It is tried once, and counts as no page.

    Its `next` is followed only if it `goes_on`, since a list's addresses may differ at each reading.
    One that `is_ahead` asks for the page after that one instead, only to see whether the list goes on.
    """

    first: int
    goes_on: bool = False
    is_ahead: bool = False


class Request:
    """One HTTP request.

    `purpose` lets a spider fetch one URL twice. The engine fills in `depth`, `jar` and `referer` from the page that
    led here, unless they are given. The attributes after those are for the built-in components:

    - `home`: the origin of the start URL that led here.
    - `public_only`: a public site led here, so the address must be public too.
    - `text_only`: the body of an image, archive or the like is not wanted.
    - `with_documents`: with `text_only`, that of a PDF or a workbook is wanted all the same.
    - `save_to`: stream a 2xx body to this path instead of into memory.
    - `is_prerequisite`: other requests wait for it, as for robots.txt or a login. No spider sees its answer.
    - `trail`: its `Mark`s, such as hops and retries.
    """

    def __init__(
        self,
        url: str,
        method: str = "GET",
        headers: HeaderSource = None,
        body: bytes | str | None = None,
        meta: Mapping[str, Any] | None = None,
        priority: int = 0,
        *,
        purpose: str = "",
        depth: int | None = None,
        jar: str | None = None,
        referer: str | None = None,
        home: str | None = None,
        role: Role = "page",
        public_only: bool = False,
        text_only: bool = False,
        with_documents: bool = False,
        save_to: str | None = None,
        render: Render | None = None,
        is_prerequisite: bool = False,
        trail: tuple[Mark, ...] = (),
    ) -> None:
        if not isinstance(url, str):
            raise TypeError(f"a request's url must be text, not {url!r}")
        if body is not None and not isinstance(body, (bytes, str)):
            raise TypeError(f"a request's body must be bytes or text, not {type(body).__name__}; try json.dumps")
        if not (isinstance(priority, (int, float)) and _LOWEST <= priority <= _HIGHEST):
            raise TypeError(f"a request's priority must be a number of at most 18 digits, not {priority!r}")
        self.url = url
        self.method = method.upper()
        self.headers = Headers(headers)
        self.body = body.encode() if isinstance(body, str) else body or b""
        self.meta: dict[str, Any] = dict(meta) if meta else {}
        self.priority = priority
        self.purpose = purpose
        self.depth = depth
        self.jar = jar
        self.referer = referer
        self.home = home
        self.role = role
        self.public_only = public_only
        self.text_only = text_only
        self.with_documents = with_documents
        self.save_to = save_to
        self.render = render
        self.is_prerequisite = is_prerequisite
        self.trail = trail

    def __repr__(self) -> str:
        return f"<Request {self.method} {self.url}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Request) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.method, self.url))

    @property
    def host(self) -> str:
        """The host and port that politeness is counted by; empty if the URL is malformed."""
        try:
            return urls.split(self.url).host
        except urls.BadUrl:
            return ""

    @property
    def origin(self) -> str:
        """The scheme, host and port; empty if the URL is malformed."""
        try:
            return urls.split(self.url).origin
        except urls.BadUrl:
            return ""

    @property
    def is_part(self) -> bool:
        """Whether items may be waiting for it."""
        return self.role in ("detail", "file")

    @property
    def is_list_part(self) -> bool:
        """Whether it is a detail page whose items all go into a list of the item that waits for it."""
        return self.role == "detail" and LIST_PART in self.meta

    @property
    def variant(self) -> str:
        """What tells apart the pages that a browser shows for one address, such as a route in the fragment."""
        return urls.route(self.url) + self.render.variant if self.render else ""

    def leaves_out(self, content_type: str) -> bool:
        """Whether a body of this type is not wanted, and need not be downloaded."""
        is_wanted = self.with_documents and media.document_type(content_type)
        return self.text_only and media.is_binary_type(content_type) and not is_wanted

    def fingerprint(self) -> str:
        """Equal for requests with the same method, canonical URL, body, purpose and `variant`."""
        head = f"{len(self.purpose)} {self.purpose} {self.method} {urls.canonical(self.url)}{self.variant}\n"
        return blake2b(head.encode("utf-8", "surrogatepass") + self.body, digest_size=16).hexdigest()

    def replace(self, **changes: Any) -> Self:
        """A copy with these attributes changed."""
        if not changes.keys() <= _PLAIN:
            return type(self)(**(vars(self) | changes))
        # Every link is copied this way, so it skips the constructor.
        copy = object.__new__(type(self))
        copy.__dict__ = vars(self) | changes
        copy.meta = self.meta.copy()
        copy.headers = Headers(self.headers)
        return copy

    def with_trail(self, *marks: Mark) -> Self:
        """A copy with these marks, in place of any of their kinds."""
        return self.replace(trail=tuple({type(mark): mark for mark in (*self.trail, *marks)}.values()))

    def with_headers(self, changes: Mapping[str, str | None]) -> Self:
        """A copy with these headers set; None removes one."""
        copy = object.__new__(type(self))
        copy.__dict__ = vars(self) | {"headers": self.headers.merged(changes)}
        return copy

    def to_json(self) -> dict[str, Any]:
        """The attributes that are set, as JSON values."""
        data = {name: value for name, value in vars(self).items() if value or (name == "depth" and value == 0)}
        data["url"] = self.url
        if self.headers.pairs:
            data["headers"] = self.headers.pairs
        if self.body:
            data["body"] = b64encode(self.body).decode()
        if self.render:
            data["render"] = asdict(self.render)
        if self.trail:
            data["trail"] = {type(mark).__name__: mark.to_json() for mark in self.trail}
        return data

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        options = dict(data)
        if "headers" in data:
            options["headers"] = [(name, value) for name, value in data["headers"]]
        if "body" in data:
            options["body"] = b64decode(data["body"])
        if render := data.get("render"):
            options["render"] = Render.from_json(render)
        if trail := data.get("trail"):
            # A mark that no component of this process owns means nothing to it.
            options["trail"] = tuple(Mark.kinds[kind].from_json(trail[kind]) for kind in trail if kind in Mark.kinds)
        return cls(**options)
