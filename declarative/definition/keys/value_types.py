"""The JSON Schema pieces that keys are declared with. A shape's `title` finishes the sentence "It must be ..."."""

from typing import Any, TypeAlias

Shape: TypeAlias = dict[str, Any]

# Filled by `named`, and published as the schema's `definitions`.
NAMED: dict[str, Shape] = {}
_PREFIX = "#/definitions/"


def ref(name: str) -> Shape:
    return {"$ref": _PREFIX + name}


def named(name: str, shape: Shape) -> Shape:
    NAMED[name] = shape
    return ref(name)


def text(title: str) -> Shape:
    # Other YAML readers take `no`, `010`, `~` and `2026-01-02` for something else, so any scalar has to pass.
    return {"title": title, "not": {"type": ["object", "array"]}}


def pattern(title: str, regex: str) -> Shape:
    return {"title": title, "type": "string", "pattern": regex}


def choice(*names: str) -> Shape:
    title = names[0] if len(names) == 1 else f"one of {', '.join(names)}"
    return {"title": title, "type": "string", "enum": list(names)}


def whole(least: int | None = None, most: int = 10**15) -> Shape:
    if least is None:
        return {"title": "a whole number", "type": "integer"}
    title = f"a whole number from {least}" + (f" to {most:,}" if most < 10**15 else "")
    return {"title": title, "type": "integer", "minimum": least, "maximum": most}


def either(*shapes: Shape) -> Shape:
    """The value's type picks the shape, so that a message speaks of the one that was meant."""
    return {"anyOf": list(shapes)}


def list_of(shape: Shape, least: int = 0) -> Shape:
    return {"title": "a list", "type": "array", "items": shape} | ({"minItems": least} if least else {})


def one_or_list(shape: Shape) -> Shape:
    return either(shape, list_of(shape, 1))


def names_to(shape: Shape, example: str, least: int = 0) -> Shape:
    """A mapping whose keys the writer chooses."""
    mapping = {"title": f"a mapping such as {example}", "type": "object", "additionalProperties": shape}
    return mapping | ({"minProperties": least} if least else {})


def keys(title: str, properties: dict[str, Shape], *required: str) -> Shape:
    """A mapping with these keys only."""
    mapping = {"title": title, "type": "object", "properties": properties, "additionalProperties": False}
    return mapping | ({"required": list(required)} if required else {})


def key(shape: Shape, description: str) -> Shape:
    return {"description": description, **shape}


ANYTHING: Shape = {"title": "any value"}
NOTHING: Shape = {"title": "null", "type": "null"}
SWITCH: Shape = {"title": "true or false", "type": "boolean"}
TEXT = named("text", text("text"))
# The kinds of text that YAML misreads in ways of their own.
SELECTOR = named("selector", text("a selector"))
EXPRESSION = named("expression", text("an expression"))
REGEX = named("regex", text("a regex"))
HEADING = named("heading", text("the text on the page"))
PLACEHOLDER = named("placeholder", pattern("a placeholder", r"\$\{"))


def branches(shape: Shape) -> list[Shape]:
    """The alternatives of a shape, with references followed."""
    if "$ref" in shape:
        return branches(NAMED[shape["$ref"].removeprefix(_PREFIX)])
    return [branch for inner in shape["anyOf"] for branch in branches(inner)] if "anyOf" in shape else [shape]


def allows(shape: Shape, other: Shape) -> bool:
    return branches(other)[0] in branches(shape)


def pick(shape: Shape, value: Any) -> Shape | None:
    """The alternative that is meant for a value of this type."""
    for branch in branches(shape):
        if branch is NAMED["placeholder"]:
            if isinstance(value, str) and "${" in value:
                return branch
        elif (kind := "string" if "not" in branch else branch.get("type")) is None or kind in _types(value):
            return branch
    return None


def phrase(shape: Shape) -> str:
    return ", or ".join(branch["title"] for branch in branches(shape) if branch not in (NAMED["placeholder"], NOTHING))


def _types(value: Any) -> tuple[str, ...]:
    if isinstance(value, bool):
        return ("boolean",)
    if isinstance(value, int | float):
        return ("integer", "number")
    return ({dict: "object", list: "array", str: "string", type(None): "null"}.get(type(value), ""),)


def mappings(top: Shape) -> list[Shape]:
    """Every mapping with fixed keys inside a shape, outermost first."""
    found = list(branches(top))
    seen = set(map(id, found))
    for shape in found:
        inner = [*shape.get("properties", {}).values(), shape.get("items"), shape.get("additionalProperties")]
        for branch in (branch for one in inner if one for branch in branches(one)):
            if id(branch) not in seen:
                seen.add(id(branch))
                found.append(branch)
    return [shape for shape in found if "properties" in shape]
