"""The schema and docs/language.md say what the code does."""

import json
import re
from dataclasses import fields

import jsonschema
import pytest
import yaml

from declarative.definition import Settings, check, diagnostics, ranges, schema
from declarative.definition.checks import graph, references
from declarative.definition.model import PLAIN_TRANSFORMS, SITE, TRANSFORM_KEYS, TYPES, value_types
from declarative.definition.model.settings import SETTINGS
from declarative.definition.yaml import composer
from declarative.extract.values import converters, transforms
from rubberneck.registry import REGISTRIES
from tests.support.command import PROJECT

REFERENCE = (PROJECT / "docs/language.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```yaml\n(.*?)```", REFERENCE, re.DOTALL)
MAPPINGS = value_types.mappings(SITE)
# The sections in whose tables each mapping's keys are.
SECTIONS = {
    "the keys at the top": ["Top-level keys"],
    "a start URL's keys": ["Start URLs", "Requests"],
    "a page type's keys": ["Page types"],
    "the keys of each": ["Page types", "Fields"],
    "a condition's keys": ["Page types"],
    "the keys of render": ["Page types"],
    "a step's keys": ["Page types"],
    "a selection's keys": ["Fields"],
    "a field's keys": ["Fields", "Types"],
    "a transform's keys": ["Transforms"],
    "the keys of lookup": ["Lookups"],
    "the keys of watch": ["Watch"],
    "the keys of incremental": ["Incremental"],
    "the keys of a follow rule": ["Links", "Fields", "Requests"],
    "the keys of detail": ["Links", "Fields", "Requests"],
    "the keys of next": ["Pagination", "Links", "Fields", "Requests"],
    "the keys of login": ["Login", "Requests"],
    "the settings": ["Settings"],
    "{user: NAME, password: TEXT}": ["Settings"],
    "the keys of components": ["Components"],
    "an output's keys": ["Output and expect"],
    "the keys of expect": ["Output and expect"],
}


def section(title):
    return re.split(f"\n## Reference: {title}\n", REFERENCE, flags=re.IGNORECASE)[1].split("\n## ")[0]


def entries(*titles):
    rows = [line for title in titles for line in section(title).split("\n") if line.startswith("|")]
    return set(re.findall(r"`([^`]+)`", "\n".join(rows)))


def test_the_published_schema_is_current(cli):
    cli("schema")
    published = json.loads((PROJECT / "schemas/site.schema.json").read_bytes())
    assert published == json.loads(cli.out) == schema(), "run: rubberneck-yaml schema > schemas/site.schema.json"
    jsonschema.Draft7Validator.check_schema(published)


@pytest.mark.parametrize("mapping", MAPPINGS, ids=lambda mapping: mapping["title"])
def test_every_key_has_a_description_and_a_reference_entry(mapping):
    documented = entries(*SECTIONS[mapping["title"]])
    for name, key in mapping["properties"].items():
        choices = [choice for branch in value_types.branches(key) for choice in branch.get("enum", ())]
        assert key["description"] and {name, *choices} <= documented


def test_every_other_name_and_limit_is_in_the_reference():
    assert set(PLAIN_TRANSFORMS) <= entries("Transforms")
    assert {f"${{{name}}}" for name in references.RUN + references.PAGE} <= entries("Placeholders")
    ours = [(registry, name) for registry in REGISTRIES.values() for name in registry.names()]
    built_in = {name for registry, name in ours if registry.find(name).__module__.startswith("rubberneck.")}
    assert built_in <= entries("Components")
    source = "".join(path.read_text(encoding="utf-8") for path in (PROJECT / "declarative/definition").rglob("*.py"))
    ids = re.findall(r'(?:error|warn|unknown|fatal|add)\((?:\s*[\w.*() +-]+,){0,2}\s*"([a-z-]+)",', source)
    assert set(ids) == entries("Messages") & set(ids) and len(set(ids)) > 25
    limits = (composer.MAX_DEPTH, composer.MAX_VALUES, composer.MAX_CHARACTERS, references.MAX_FILLED)
    for limit in (*limits, graph.MAX_PAGE_TYPES, ranges.MAX_SPELLED, diagnostics.MAX_DIAGNOSTICS):
        assert f" {limit:,} " in section("Limits")


def test_what_is_declared_is_implemented():
    assert list(SETTINGS["properties"]) == [field.name for field in fields(Settings) if field.metadata]
    assert set(TYPES) - {"exists"} == set(converters.TYPES) - {None, "exists"}
    assert {*PLAIN_TRANSFORMS, *TRANSFORM_KEYS} == {*transforms.TRANSFORMS, "python"}


MISREAD_BY_OTHERS = """
name: 2026-01-02
vars: {n: 3}
start_urls: [{url: 'http://a/${on}', for: {on: [yes, 12:30]}, query: {1: 010}}]
pages:
  404:
    fields: {no: {label: 12:30, locale: no, join: ~}, day: {column: 010, type: date}}
    where: {day: {min: 2026-01-02}}
settings: {cache: off, concurrency: '${n}', timeout: .5, headers: {DNT: 1}}
"""


@pytest.mark.parametrize("text", [*EXAMPLES, MISREAD_BY_OTHERS], ids=range(len(EXAMPLES) + 1))
def test_an_example_passes_validate_and_the_schema(text):
    assert check("site.yaml", text=text) == []
    jsonschema.Draft7Validator(schema()).validate(yaml.safe_load(text))


@pytest.mark.parametrize("page", [{"feilds": {}}, {"fields": {"a": {"type": "money"}}}, {"follow": "a"}])
def test_the_schema_alone_finds_mistakes(page):
    assert not jsonschema.Draft7Validator(schema()).is_valid({"start_urls": ["http://a/"], "pages": {"a": page}})


def test_the_table_of_misread_values():
    rows = re.findall(r"^\| `(.+?)` \| [^|]+ \| `(.+?'.*?)` \|$", REFERENCE, re.MULTILINE)
    template = "start_urls: [http://a/]\npages:\n  a:\n    fields:\n      b:\n        {}\n"
    assert len(rows) == 7
    for wrong, right in rows:
        (found,) = check("site.yaml", text=template.format(wrong))
        assert re.search("'.*'", right)[0] in found.hint and check("site.yaml", text=template.format(right)) == []
