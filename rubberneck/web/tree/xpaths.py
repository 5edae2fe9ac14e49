"""Checks an XPath for what the engines would only find on a page, and fits it to the trees of `html` and `xml`."""

import re
from dataclasses import dataclass

from rubberneck.spelling import nearest

_NAME = r"[^\W\d][\w.-]*+"
_TOKEN = re.compile(
    rf"""\s*+("[^"]*+"|'[^']*+'|\d++\.?\d*+|\.\d++|\$?{_NAME}(?::(?:{_NAME}|\*))?|::|//|\.\.|[!<>]=|\S)"""
)
_IS_NAME = re.compile(r"[^\W\d]|\*")
_IS_STEP = re.compile(r"[\w*@.]")
_OPERATORS = {"|", "+", "-", "=", "!=", "<", "<=", ">", ">=", ","}
_TRUTH_OPERATORS = {"=", "!=", "<", "<=", ">", ">=", "and", "or"}
_TRUTH_STARTS = {"@", "not", "contains", "starts-with", "has-class"}
_ARITHMETIC = {"+", "-", "*", "div", "mod"}
_ATTRIBUTE_AXIS = ["attribute", "::"]
_INWARD_AXES = ("child", "descendant", "descendant-or-self", "following", "preceding")
_NODE_TESTS = ("text", "node", "comment")
_MANY = 1000
_MAX_LENGTH = 100_000
# In a fitted XPath: a text, a bracket, or a first step that goes by a name, an id or a class.
_FIRST_STEP = re.compile(
    r""""[^"]*+"|'[^']*+'|[][]|(?:^|(?<=\| ))(?:descendant-or-self|/ descendant)::"""
    r"(?:(?P<name>[a-z][a-z0-9]*+)(?= |$)"
    r"|\*(?= \[ (?:@id = '(?P<id>[\w-]++)'|@class and (?:contains\( @class , '[\w-]++' \) and )?"
    r"contains\( concat\( ' ' , normalize-space\( @class \) , ' ' \) , ' (?P<class>[\w-]++) ' \)) \]))"
)
# The least and the most arguments of each function.
_FUNCTIONS = {
    name: counts
    for counts, names in {
        (0, 0): "last position true false node text comment preceding-of-type following-of-type",
        (0, 1): "local-name namespace-uri name string string-length normalize-space number processing-instruction",
        (1, 1): "count id boolean not lang sum floor ceiling round set:distinct first-siblings",
        (2, 2): "starts-with contains substring-before substring-after "
        "set:difference set:intersection set:has-same-node set:leading set:trailing",
        (2, 3): "substring re:test re:match",
        (3, 3): "translate",
        (4, 4): "re:replace",
        (1, _MANY): "has-class",
        (2, _MANY): "concat",
    }.items()
    for name in names.split()
}


@dataclass
class _Level:
    """What is known inside one pair of brackets."""

    path_start: int
    function: str = ""
    commas: int = 0
    last_step: str = ""


def fit(xpath: str, *, xml: bool, root: str = "", by_prefix: bool = False, test: str = "") -> str:
    """The XPath to run in place of one whose syntax is sound. ValueError says what else is wrong with it.

    `root` is put before each absolute path. With `by_prefix`, XML's names are told apart, as seen from `$start`.
    A step that can lead into an element finds only the nodes that pass the XPath `test`.
    """
    tokens = _TOKEN.findall(xpath)
    tested: set[int] = set()  # the tokens that the test goes after
    out: list[str] = []
    levels = [_Level(0)]
    after_value = False
    for place, token in enumerate(tokens):
        level = levels[-1]
        before = tokens[place - 1] if place else ""
        after = tokens[place + 1] if place + 1 < len(tokens) else ""
        is_name = _IS_NAME.match(token) is not None
        if token.startswith("$"):
            raise ValueError(f"there is no variable {token}; write its value instead")
        if token in _OPERATORS or (is_name and after_value):
            level.path_start = len(out) + 1
            level.last_step = ""
            if token == ",":
                level.commas += 1
            after_value = False
        elif token in ("(", "["):
            is_call = token == "(" and out and _IS_NAME.match(before) and level.path_start < len(out)
            levels.append(_Level(len(out) + 1, before if is_call else ""))
            after_value = False
        elif token in (")", "]"):
            if len(levels) == 1:
                raise ValueError(f"nothing opens the {token}")
            _check_call(levels.pop(), empty=before == "(")
            if level.function in _NODE_TESTS and _leads_inward(tokens, place - 2):
                tested.add(_end_of_filters(tokens, place))
            if token == ")":
                levels[-1].last_step = "*"
            after_value = True
        elif is_name and after not in ("(", "::"):
            prefix = token.rpartition(":")[0]
            token = _node_name(token, xml=xml)
            is_attribute = before == "@" or tokens[place - 2 : place] == _ATTRIBUTE_AXIS
            if by_prefix and (prefix or token != "*") and not is_attribute:
                token += f"[has-prefix('{prefix}', $start)]"
            if token == "tr" and not xml:
                _reach_through_tbody(out, level)
            level.last_step = token
            if not is_attribute:
                end = _end_of_filters(tokens, place)
                if _leads_inward(tokens, place):
                    tested.add(end)
                if before == "//" and not xml and tokens[end + 1 : end + 2] != ["["]:
                    out[-1:] = ["/", "descendant", "::"]  # the same nodes, in one step
            after_value = True
        else:
            if token in (".", ".."):
                level.last_step = "*"
            elif root and token in ("/", "//") and level.path_start == len(out) and _IS_STEP.match(after):
                out.append(root)
            elif token[0] in "'\"" and level.function.startswith("re:") and (level.commas, before) == (1, ","):
                _check_regex(token[1:-1] if after in (",", ")") else "")
            if test and (token, after) == ("//", "@"):
                token += f" self::*[{test}] /"
            after_value = not is_name and token not in ("/", "//", "::", "@")
        out.append(f"{token} [{test}]" if test and place in tested else token)
    if len(levels) > 1:
        raise ValueError("a bracket is not closed")
    return re.sub(r"\0(?=[(:])|(?<=[:@])\0", "", "\0".join(out)).replace("\0", " ")


def by_index(fitted: str) -> tuple[str, dict[str, str]]:
    """The same XPath for a page's root, with first steps that start from variables; and the CSS that fills each.

    The XPath engine walks the whole tree for such a step, but the document looks its elements up.
    """
    starts: dict[str, str] = {}
    depth = 0

    def replaced(step: re.Match[str]) -> str:
        nonlocal depth
        if step[0] == "[":
            depth += 1
        elif step[0] == "]":
            depth -= 1
        if depth or not step.lastgroup:
            return step[0]
        variable = f"start{len(starts)}"
        starts[variable] = step["name"] or f'[{step.lastgroup}~="{step[step.lastgroup]}"]'
        return f"${variable}"

    return _FIRST_STEP.sub(replaced, fitted), starts


def _leads_inward(tokens: list[str], place: int) -> bool:
    return tokens[place - 1] != "::" or tokens[place - 2] in _INWARD_AXES


def _end_of_filters(tokens: list[str], place: int) -> int:
    """Where a step's predicates end, up to the first that may count its nodes. Few nodes are left to test there."""
    depth = 0
    outermost: list[str] = []
    for at in range(place + 1, len(tokens)):
        token = tokens[at]
        if (not depth and token != "[") or token in ("position", "last"):
            break
        if token in ("[", "("):
            depth += 1
        elif token in ("]", ")"):
            depth -= 1
        elif depth == 1:
            outermost.append(token)
        if not depth:
            if not _is_truth(outermost):
                break
            place = at
            outermost = []
    return place


def _is_truth(outermost: list[str]) -> bool:
    """Whether an expression with these tokens outside its brackets is surely no number."""
    if not _TRUTH_OPERATORS.isdisjoint(outermost):
        return True
    return bool(outermost) and outermost[0] in _TRUTH_STARTS and _ARITHMETIC.isdisjoint(outermost)


def _node_name(name: str, *, xml: bool) -> str:
    if xml:
        return name.rpartition(":")[2]
    if ":" in name:
        raise ValueError(f"HTML has no prefixes; for an element or attribute named {name}, write *[name()='{name}']")
    return name.lower() if name.isascii() else name


def _reach_through_tbody(out: list[str], level: _Level) -> None:
    """Let the child step to `tr` that comes next pass through the `tbody` that every table has."""
    if out[-2:] == ["child", "::"]:
        del out[-2:]
    path = out[level.path_start :]
    if not path:
        out += ["(. | self::table/tbody)", "/"]
    elif path[-1] == "/" and level.last_step == "table":
        out += ["tbody", "/"]
    elif path[-1] == "/" and level.last_step == "*":
        out[level.path_start :] = ["(", *path[:-1], "|", *path, "self::table/tbody", ")", "/"]
        if len(out) > _MAX_LENGTH:
            raise ValueError("it has too many steps to tr; name the table before each")


def _check_call(level: _Level, *, empty: bool) -> None:
    if not (name := level.function):
        return
    if name not in _FUNCTIONS:
        close = nearest(name, _FUNCTIONS, 0.8)
        raise ValueError(f"XPath 1.0 has no function {name}()" + (f"; did you mean {close}()?" if close else ""))
    least, most = _FUNCTIONS[name]
    given = 0 if empty else level.commas + 1
    if not least <= given <= most:
        raise ValueError(f"{name}() takes {_arguments(least, most)}, not {given}")


def _arguments(least: int, most: int) -> str:
    noun = "argument" if least == 1 else "arguments"
    if least == most:
        return f"{least} {noun}"
    if most == _MANY:
        return f"at least {least} {noun}"
    return f"{least} or {most} arguments"


def _check_regex(pattern: str) -> None:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"the regex {pattern!r} is broken: {error}") from error
