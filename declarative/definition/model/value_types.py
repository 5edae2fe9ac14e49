"""The JSON Schema pieces that keys are declared with. A schema's `title` finishes the sentence "It must be ..."."""

from typing import Any, TypeAlias

Schema: TypeAlias = dict[str, Any]

# Filled by `named`, and published as the schema's `definitions`.
NAMED: dict[str, Schema] = {}
_PREFIX = "#/definitions/"
_LARGEST = 10**15


def ref(name: str) -> Schema:
    return {"$ref": _PREFIX + name}


def named(name: str, schema: Schema) -> Schema:
    NAMED[name] = schema
    return ref(name)


def text(title: str) -> Schema:
    # Other YAML readers take `no`, `010`, `~` and `2026-01-02` for something else, so any scalar has to pass.
    return {"title": title, "not": {"type": ["object", "array"]}}


def pattern(title: str, regex: str) -> Schema:
    return {"title": title, "type": "string", "pattern": regex}


def choice(*names: str) -> Schema:
    title = names[0] if len(names) == 1 else f"one of {', '.join(names)}"
    return {"title": title, "type": "string", "enum": list(names)}


def whole(least: int | None = None, most: int = _LARGEST) -> Schema:
    if least is None:
        return {"title": "a whole number", "type": "integer"}
    title = f"a whole number from {least}"
    if most < _LARGEST:
        title += f" to {most:,}"
    return {"title": title, "type": "integer", "minimum": least, "maximum": most}


def either(*schemas: Schema) -> Schema:
    """One of several schemas. The value's type picks it, so that a message speaks of the one that was meant."""
    return {"anyOf": list(schemas)}


def list_of(schema: Schema, least: int = 0) -> Schema:
    listing: Schema = {"title": "a list", "type": "array", "items": schema}
    if least:
        listing["minItems"] = least
    return listing


def optional(schema: Schema) -> Schema:
    return either(schema, NOTHING)


def one_or_list(schema: Schema) -> Schema:
    return either(schema, list_of(schema, 1))


def names_to(schema: Schema, example: str, least: int = 0) -> Schema:
    """A mapping whose keys the writer chooses."""
    mapping: Schema = {"title": f"a mapping such as {example}", "type": "object", "additionalProperties": schema}
    if least:
        mapping["minProperties"] = least
    return mapping


def keys(title: str, properties: dict[str, Schema], *required: str) -> Schema:
    """A mapping with these keys only."""
    mapping: Schema = {"title": title, "type": "object", "properties": properties, "additionalProperties": False}
    if required:
        mapping["required"] = list(required)
    return mapping


def described(schema: Schema, description: str) -> Schema:
    return {"description": description, **schema}


ANYTHING: Schema = {"title": "any value"}
NOTHING: Schema = {"title": "null", "type": "null"}
SWITCH: Schema = {"title": "true or false", "type": "boolean"}
TEXT = named("text", text("text"))
# The kinds of text that YAML misreads in ways of their own.
SELECTOR = named("selector", text("a selector"))
EXPRESSION = named("expression", text("an expression"))
REGEX = named("regex", text("a regex"))
HEADING = named("heading", text("the text on the page"))
PLACEHOLDER = named("placeholder", pattern("a placeholder", r"\$\{"))
SELECTORS = named("selectors", one_or_list(SELECTOR))
TEXTS = named("texts", one_or_list(TEXT))
REGEXES = named("regexes", one_or_list(REGEX))
HEADERS = named("headers", names_to(TEXT, "{Name: value}"))
_PERCENTAGE = pattern("a share from 0% to 100%", r"^(100(\.0+)?|[0-9]{1,2}(\.[0-9]+)?) ?%$")
_FRACTION = {"title": "a fraction below 1", "type": "number", "minimum": 0, "exclusiveMaximum": 1}
SHARE = named("share", either(_PERCENTAGE, _FRACTION))
COUNT_OR_SHARE = either({"title": "a number from 0", "type": "number", "minimum": 0, "maximum": _LARGEST}, _PERCENTAGE)


def branches(schema: Schema) -> list[Schema]:
    """The alternatives of a schema, with references followed."""
    if "$ref" in schema:
        return branches(NAMED[schema["$ref"].removeprefix(_PREFIX)])
    if "anyOf" in schema:
        return [branch for inner in schema["anyOf"] for branch in branches(inner)]
    return [schema]


def allows(schema: Schema, other: Schema) -> bool:
    return branches(other)[0] in branches(schema)


def pick(schema: Schema, value: Any) -> Schema | None:
    """The alternative that is meant for a value of this type."""
    for branch in branches(schema):
        if branch is NAMED["placeholder"]:
            if isinstance(value, str) and "${" in value:
                return branch
            continue
        kind = "string" if "not" in branch else branch.get("type")
        if kind is None or kind in _types(value):
            return branch
    return None


def phrase(schema: Schema) -> str:
    return ", or ".join(branch["title"] for branch in branches(schema) if branch not in (NAMED["placeholder"], NOTHING))


def _types(value: Any) -> tuple[str, ...]:
    if isinstance(value, bool):
        return ("boolean",)
    if isinstance(value, int | float):
        return ("integer", "number")
    return ({dict: "object", list: "array", str: "string", type(None): "null"}.get(type(value), ""),)


def mappings(top: Schema) -> list[Schema]:
    """Every mapping with fixed keys inside a schema, outermost first."""
    found = list(branches(top))
    seen = set(map(id, found))
    for schema in found:
        inner = [*schema.get("properties", {}).values(), schema.get("items"), schema.get("additionalProperties")]
        for child in filter(None, inner):
            for branch in branches(child):
                if id(branch) not in seen:
                    seen.add(id(branch))
                    found.append(branch)
    return [schema for schema in found if "properties" in schema]
