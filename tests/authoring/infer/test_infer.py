import re

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from declarative.authoring.infer.lists.next_link import next_link
from declarative.authoring.infer.regexes import position, regexes_for
from declarative.authoring.infer.steps import steps
from declarative.authoring.init import outline
from declarative.definition import load
from declarative.definition.yaml.writing import inline
from declarative.extract import describe
from rubberneck.model import Response


def region(html):
    return outline(Response("https://shop.example/list", body=html))


def best_step(attributes):
    return steps(region(f"<span {attributes}>x</span>").page.elements("span")[0])[0].css


@pytest.mark.parametrize(
    ("attributes", "css"),
    [
        ('class="col-md-4 mt-2 price"', "span.price"),
        ('class="css-1x9k2ab price"', "span.price"),
        ('class="productTitle"', "span.productTitle"),
        ('class="price" itemprop="price"', 'span[itemprop="price"]'),
        ('class="Card_price__a1B2c"', 'span[class*="Card_price__"]'),
        ('id="ctl00_Main_lblPrice"', 'span[id$="Main_lblPrice"]'),
        ('id="price-48213"', 'span[id^="price-"]'),
        ('class="sc-bdVaJa kXhTqP" data-testid="price"', 'span[data-testid="price"]'),
    ],
)
def test_the_name_that_a_person_would_pick(attributes, css):
    assert best_step(attributes) == css


@pytest.mark.parametrize(
    "name", ["css-1x9k2ab", "sc-bdVaJa", "kXhTqP", "jsx-392817", "_3fGh1", "a3f9c2", "post-17", "md:flex"]
)
def test_generated_names_are_not_used(name):
    assert best_step(f'class="{name}"') == "span"


@pytest.mark.parametrize(
    ("pager", "selector"),
    [
        ('<a href="/p/0" class="btn">Back</a><a href="/p/2" class="btn" rel="next">On</a>', 'a[rel="next"]'),
        ('<ul><li class="next"><a href="/p/2">→</a></li></ul>', "li.next a"),
        ('<a class="btn" href="/p/2">Next page</a>', '//a[normalize-space()="Next page"]'),
        ('<a href="/p/2">Weiter »</a>', '//a[normalize-space()="Weiter »"]'),
        ('<a href="/p/2" aria-label="Next"><svg></svg></a>', 'a[aria-label="Next"]'),
        ('<b class="current">1</b> <a href="/p/2">2</a> <a href="/p/3">3</a>', "b.current + a"),
        ('<a href="/p/2">›</a> <a href="/p/9">»</a>', '//a[normalize-space()="›"]'),
        ('<a href="/about">Read more</a> <a href="/b/1">Next of Kin and Other Stories</a>', None),
        ('<a class="next" href="#">Next</a>', None),
    ],
)
def test_the_next_link(pager, selector):
    found = next_link(region(pager), set())
    assert (found and describe(found)) == selector


def test_a_value_is_not_found_inside_a_longer_one():
    assert position("151.77 or 51.775, Mugs", "51.77") is None
    assert position("Mugs", "Mug") is None
    assert position("£51.77.", "51.77") == (1, 6)


@given(st.text(max_size=12), st.text(min_size=1, max_size=12).map(str.strip).filter(bool), st.text(max_size=12))
def test_every_cut_gives_its_value(before, value, after):
    text = before + value + after
    for pattern, _ in regexes_for(text, len(before), len(before) + len(value)):
        assert re.search(pattern, text, re.DOTALL)[1].strip() == value


@given(st.text(min_size=1, max_size=12) | st.text("ab #:-,[]{}'\"?*&.1", min_size=1, max_size=8))
def test_any_text_is_quoted_so_that_it_reads_back(text):
    assert yaml.safe_load(f"a: {inline(text)}\nb: {inline({'c': [text]})}") == {"a": text, "b": {"c": [text]}}


@pytest.mark.parametrize(
    "css", ["#price", "div #price", "[itemprop=price]", "h1, h2", "a > b", "p::text", "li:nth-of-type(2)"]
)
def test_selectors_survive_the_definition_reader(css):
    fields = f"      a: {inline(css)}\n      b: {inline({'css': css})}\n"
    definition = load("site.yaml", text=f"start_urls: [https://a.example/]\npages:\n  p:\n    fields:\n{fields}")
    assert [field.selection.css for field in definition.pages["p"].fields] == [(css,), (css,)]
