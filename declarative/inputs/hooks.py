"""The user's Python file."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from hashlib import blake2b
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

from declarative.definition import walk
from declarative.definition.model import Definition, Transform
from rubberneck import confinement
from rubberneck.errors import UsageError, as_request_error
from rubberneck.registry import suggest
from rubberneck.spider import Spider


@dataclass(frozen=True)
class Hooks:
    """What a definition names in its `python` file. A `parse` that names a `Spider` class has one instance."""

    functions: dict[str, Callable[..., Any]] = field(default_factory=dict)
    spiders: list[Spider] = field(default_factory=list)

    def forgiving(self) -> dict[str, Callable[..., Any]]:
        """The functions, giving None where they would raise."""
        return {name: partial(_or_none, function) for name, function in self.functions.items()}


def _or_none(function: Callable[[Any], Any], value: Any) -> Any:
    with suppress(Exception):
        return function(value)
    return None


def import_file(path: Path) -> ModuleType:
    """Run a Python file as a module, with its folder on the import path as for a script."""
    confinement.refuse("Python")
    if not path.is_file():
        raise UsageError(f"cannot read {path}: there is no such file")
    name = f"_rubberneck_{blake2b(bytes(path.resolve()), digest_size=6).hexdigest()}"
    spec = spec_from_loader(name, SourceFileLoader(name, str(path.resolve())))
    assert spec
    module = sys.modules[name] = module_from_spec(spec)
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    try:
        # Not through the loader, whose cache misses an edit made within the same second.
        exec(compile(path.read_bytes(), str(path.resolve()), "exec", dont_inherit=True), vars(module))
    except SyntaxError as error:
        raise UsageError(f"{Path(error.filename or path).name}:{error.lineno}: {error.msg}") from error
    except (Exception, SystemExit) as error:
        raise UsageError(f"cannot import {path}: {as_request_error(error)}") from error
    return module


def load_hooks(definition: Definition) -> Hooks:
    hooks = Hooks()
    if definition.python is None:
        return hooks
    members = {name: value for name, value in vars(import_file(definition.python)).items() if callable(value)}
    for name in dict.fromkeys(_named(definition)):
        if name not in members:
            raise UsageError(f"{definition.python} has no function '{name}'; {suggest(name, members)}")
        hook = members[name]
        if isinstance(hook, type) and issubclass(hook, Spider):
            spider = _instance(hook)
            hooks.spiders.append(spider)
            hook = spider.parse
        hooks.functions[name] = hook
    return hooks


def _instance(spider_class: type[Spider]) -> Spider:
    # As a hook, it has no need of start requests.
    usable = type(spider_class.__name__, (spider_class,), {"start_requests": lambda self: ()})
    try:
        spider: Spider = usable()
    except Exception as error:
        raise UsageError(f"cannot make a {spider_class.__name__}: {as_request_error(error)}") from error
    return spider


def _named(definition: Definition) -> Iterator[str]:
    for page in definition.pages.values():
        yield from filter(None, (page.process, page.parse))
    yield from (step.argument for step in walk(definition, Transform) if step.name == "python")
