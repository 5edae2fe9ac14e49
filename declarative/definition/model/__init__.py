"""A checked definition, as immutable typed values, with shorthands spelled out and defaults filled in.

Each module declares one part of the language, and each `key` in it one key. `declaration` and `value_types` are what
keys are declared with.
"""

from declarative.definition.diagnostics import KeyPath
from declarative.definition.model.components import Components
from declarative.definition.model.conditions import ISO_DATE, TODAY, Condition, Filter, Patterns
from declarative.definition.model.expect import Expect
from declarative.definition.model.fields import ARTICLE_PARTS, TYPES, Calc, Field, Selection, is_hidden_name
from declarative.definition.model.incremental import LAST_RUN, Incremental
from declarative.definition.model.links import DetailRule, FollowRule, LinkRule
from declarative.definition.model.login import Login
from declarative.definition.model.outputs import Output
from declarative.definition.model.pages import PAGE, Each, PageType
from declarative.definition.model.paging import Next
from declarative.definition.model.render import STEP_KEYS, StepRule
from declarative.definition.model.requests import RequestKeys
from declarative.definition.model.settings import Settings
from declarative.definition.model.site import SITE, Definition, schema
from declarative.definition.model.starts import Start
from declarative.definition.model.transforms import PLAIN_TRANSFORMS, TRANSFORM_KEYS, Lookup, Transform
from declarative.definition.model.watch import CHANGES, Watch
from declarative.definition.template import Templated

__all__ = [
    "ARTICLE_PARTS",
    "CHANGES",
    "ISO_DATE",
    "LAST_RUN",
    "PAGE",
    "PLAIN_TRANSFORMS",
    "SITE",
    "STEP_KEYS",
    "TODAY",
    "TRANSFORM_KEYS",
    "TYPES",
    "Calc",
    "Components",
    "Condition",
    "Definition",
    "DetailRule",
    "Each",
    "Expect",
    "Field",
    "Filter",
    "FollowRule",
    "Incremental",
    "KeyPath",
    "LinkRule",
    "Login",
    "Lookup",
    "Next",
    "Output",
    "PageType",
    "Patterns",
    "RequestKeys",
    "Selection",
    "Settings",
    "Start",
    "StepRule",
    "Templated",
    "Transform",
    "Watch",
    "is_hidden_name",
    "schema",
]
