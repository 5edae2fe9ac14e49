import json
import textwrap
from datetime import UTC, datetime
from html import escape
from pathlib import Path

import pytest

from declarative.definition import load
from declarative.extract import Extractor
from rubberneck.model import Response

FETCHED_AT = datetime(2026, 6, 15, 12, tzinfo=UTC).timestamp()


class Read:
    """One page at http://shop.test/a/page, fetched at noon on 15 June 2026, and read by one page type."""

    def __init__(self, body, rules, *, type="text/html", headers=None, values=None, count=False, top="", **options):
        rules = textwrap.indent(textwrap.dedent(rules).strip("\n"), "    ")
        text = f"{top}\nstart_urls: [http://shop.test/]\npages:\n  main:\n{rules}\n"
        self.type = load(Path("site.yaml"), text=text).pages["main"]
        body = body if isinstance(body, str | bytes) else json.dumps(body)
        headers = {"Content-Type": type, **(headers or {})}
        self.response = Response("http://shop.test/a/page", body=body, headers=headers, fetched_at=FETCHED_AT)
        self.page = Extractor(**options).page_of(self.response, self.type, values or {}, count_matches=count)
        self.found = self.page.items(self.type)
        self.items = [record.values for record in self.found.records]

    def notes(self, kind):
        return [note for note in self.page.notes if note.kind == kind]


@pytest.fixture
def read():
    return Read


@pytest.fixture
def value():
    """The value of one field on a page."""

    def value(body, field, **options):
        result = Read(body, f"fields:\n  v: {field}", **options)
        return result.page.value(result.type.fields[0])

    return value


@pytest.fixture
def converts():
    """Checks what each text becomes under a field's options, and that each null is noted."""

    def converts(options, cases, **settings):
        body = "".join(f"<p><i>{n}</i><b>{escape(text)}</b></p>" for n, text in enumerate(cases))
        result = Read(body, f"each: p\nfields: {{n: i, v: {{css: b, {options}}}}}", **settings)
        got = dict(zip(cases, (item["v"] for item in result.items), strict=True))
        assert got == cases
        assert len(result.notes("unreadable")) == list(cases.values()).count(None)
        return list(got.values())

    return converts
