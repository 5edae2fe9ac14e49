"""`watch`."""

from collections.abc import Mapping

from declarative.definition.checks.graph import Graph
from declarative.definition.checks.references import Scope
from declarative.definition.keys.conditions import read_conditions
from declarative.definition.keys.declaration import build
from declarative.definition.keys.results import read_outputs
from declarative.definition.model import PageType, Watch
from declarative.definition.yaml.located import Located


def read_watch(
    node: Located, pages: Mapping[str, PageType], graph: Graph, scope: Scope, values: Mapping[str, str]
) -> Watch:
    """`values` are the run's."""
    return build(
        Watch,
        node,
        where=read_conditions(node["where"], scope),
        outputs=read_outputs(node["output"], "", scope, values) if "output" in node else (),
        notify=tuple(scope.template(entry) for entry in node["notify"].texts()),
    )
