"""`login`: how to log in before the crawl."""

from dataclasses import dataclass

from declarative.definition.model.declaration import declared, key
from declarative.definition.model.fields import FIELD, FIELDS, Field
from declarative.definition.model.render import RENDER, StepRule
from declarative.definition.model.requests import SUBMIT_DESCRIPTION, RequestKeys
from declarative.definition.model.value_types import SELECTOR, keys
from rubberneck.model import Render


@dataclass(frozen=True, slots=True, kw_only=True)
class Login:
    request: RequestKeys
    submit: str | None = key(None, SELECTOR, SUBMIT_DESCRIPTION)
    render: Render | None = key(None, RENDER, "Log in with a browser, by its steps.")
    steps: tuple[StepRule, ...] = ()
    success: Field | None = key(None, FIELD, "Must match the answer to the login, or the run stops.")
    expired: Field | None = key(None, FIELD, "A page that matches this is fetched again after a new login.")
    fields: tuple[Field, ...] = key((), FIELDS, "Read from the answer, for use as ${login.NAME}.")


LOGIN = keys("the keys of login", declared(RequestKeys, Login), "url")
