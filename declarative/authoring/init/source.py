"""The pages that `init` is given, and those that they lead to."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack

from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.init.layout import literal
from declarative.client.client import Client, explained, is_url
from declarative.definition import load, read_settings
from declarative.definition.yaml.writing import inline
from declarative.extract import Extractor
from declarative.extract.select.jsontext import starts_as_json
from rubberneck.errors import RequestError, RubberneckError, UsageError
from rubberneck.model import Response
from rubberneck.web import urls
from rubberneck.web.http import media


def outline(response: Response, locale: str | None = None) -> Outline:
    kind = media.essence(response.content_type)
    if kind.endswith("csv"):
        raise RubberneckError("init reads HTML, XML and JSON; for this page, write a page type with format: csv")
    is_json = kind.endswith("json") or (starts_as_json(response.text) and not response.text.rstrip().endswith(">"))
    page = Extractor(locale=locale).page(response, "page", "json" if is_json else None, {})
    return Outline(response, page, is_markup=not is_json)


class Source(ExitStack):
    """`overrides` are settings. Where any page is a saved file, nothing more is requested.

    `problems` say what could not be had.
    """

    def __init__(self, given: Sequence[str], overrides: Mapping[str, str]) -> None:
        super().__init__()
        self.overrides = overrides
        self.is_saved = not all(map(is_url, given))
        self.problems: list[str] = []
        self._given = list(dict.fromkeys(given))
        self._clients: dict[bool, Client] = {}

    def read(self, *, render: bool = False) -> list[Outline]:
        client = self._client(render)
        return [outline(client.get(one), self.overrides.get("locale")) for one in self._given]

    def rendered(self, page: Outline) -> list[Outline]:
        """The pages as a browser shows them, if this one has scripts that may add something."""
        scripts = page.root.iter("script") if page.is_markup and not self.is_saved else ()
        try:
            return self.read(render=True) if any("json" not in one.get("type", "") for one in scripts) else []
        except RubberneckError as error:
            self.problems.append(f"the page may need a browser, but {error}".rstrip("."))
            return []

    def open_link(self, page: Outline, url: str) -> Outline | None:
        answer = self._client(bool(page.response.request.render)).follow(page.response, url)
        if isinstance(answer, RequestError):
            self.problems.append(f"cannot open {explained(url, answer)}")
            return None
        return outline(answer, self.overrides.get("locale"))

    def _client(self, render: bool) -> Client:
        """By a definition with only these start URLs, so that it goes where a run would, and no further."""
        if render not in self._clients:
            starts = [literal(_checked(one)) for one in self._given if is_url(one)]
            text = f"start_urls: {inline(starts)}\npages: {{page: {{fields: {{a: h1}}, render: {inline(render)}}}}}"
            definition = None if self.is_saved else load("page.yaml", text=text, overrides=self.overrides)
            self._clients[render] = self.enter_context(Client(definition, settings=read_settings(self.overrides)))
        return self._clients[render]


def _checked(url: str) -> str:
    try:
        urls.split(url := url.strip())
    except urls.BadUrl as error:
        raise UsageError(str(error)) from error
    return url
