"""A page's login form, and whether that is all that the page is for."""

import re
from dataclasses import dataclass

from declarative.authoring.infer.lists.finder import repeats
from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.paths import all_paths
from declarative.authoring.infer.steps import css_string
from declarative.authoring.infer.things import labels, subject
from declarative.definition.model import Selection
from rubberneck.downloader import first_hop
from rubberneck.web import urls
from rubberneck.web.tree import controls
from rubberneck.web.tree.elements import Element

_LOG_IN = re.compile(r"(?<![a-z])(?:log|sign)[ _-]?(?:in|on)(?![a-z])", re.IGNORECASE)
_USER = re.compile("user|login|mail|account", re.IGNORECASE)
_TYPED_IN = ("", "text", "email", "tel", "number")
# A login page has a few sentences and links of its own.
_MOST_TEXT = 600
_LEAST_LIST_SCORE = 5.0


@dataclass(frozen=True)
class LoginForm:
    """`user` and `password` are the names of its boxes. Some forms ask for no user."""

    element: Element
    css: str
    user: str | None
    password: str

    @property
    def password_css(self) -> str:
        return f'input[type="password"][name={css_string(self.password)}]'


def login_form(page: Outline) -> LoginForm | None:
    """Find the form with one password box. A form with two is for choosing a password."""
    if not page.is_markup:
        return None
    found = []
    for form in page.root.iter("form"):
        members = [control for control in controls.of_form(form) if control.get("name")]
        passwords = [control for control in members if controls.kind(control) == "password"]
        if len(passwords) == 1:
            before = members[: members.index(passwords[0])]
            found.append((form, passwords[0], [box for box in before if controls.kind(box) in _TYPED_IN]))
    if not found:
        return None
    # A form for signing up asks for more.
    form, password, boxes = min(found, key=lambda option: len(option[2]))
    user = max(reversed(boxes), key=_asks_for_the_user, default=None)
    name = password.get("name", "")
    return LoginForm(form, _selector(page, form, name), None if user is None else user.get("name"), name)


def is_login_page(page: Outline) -> bool:
    """Tell whether a page asks for a password in place of its content. A login box beside content does not."""
    if not page.is_markup or not page.page.elements('input[type="password"]'):
        return False
    response = page.response
    was_sent_here = urls.canonical(first_hop(response.request).url) != urls.canonical(response.url)
    if not response.ok or (was_sent_here and _LOG_IN.search(response.url)):
        return True
    return not _has_content(page)


def login_link(page: Outline) -> str | None:
    """Find the address of the page's link to a login form."""
    if not page.is_markup:
        return None
    for link in page.root.iter("a"):
        if _LOG_IN.search(f"{page.text(link)[:30]} {link.get('href', '')}"):
            for address in page.page.links(Selection(), link):
                return address
    return None


def _has_content(page: Outline) -> bool:
    forms = {form for form in page.root.iter("form") if form.find(".//input[@type='password']") is not None}
    # Some sites put a form around the whole page.
    forms = {form for form in forms if page.length(form) < _MOST_TEXT}

    def is_content(element: Element) -> bool:
        return page.aside(element) is None and not any(
            outer in forms or outer.tag == "label" for outer in page.ancestry(element)
        )

    if subject(page) or sum(map(is_content, labels(page).values())) > 2:
        return True
    if any(found.score >= _LEAST_LIST_SCORE and is_content(found.typical) for found in repeats(page)):
        return True
    return sum(len(text.text) for text in page.texts if is_content(text.holder)) > _MOST_TEXT


def _asks_for_the_user(box: Element) -> bool:
    return bool(_USER.search(" ".join(box.get(name, "") for name in ("name", "type", "autocomplete"))))


def _selector(page: Outline, form: Element, password: str) -> str:
    own = f"form:has(input[name={css_string(password)}])"
    options = [own, *(path.css for path in all_paths(page, form))]
    return next((css for css in options if page.page.elements(css)[:1] == [form]), own)
