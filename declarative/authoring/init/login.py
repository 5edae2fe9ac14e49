"""Logs in with a user and a password that are only in memory, and gives the `login` that does the same."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from declarative.authoring.infer.lists.outline import Outline
from declarative.authoring.infer.login_form import LoginForm, is_login_page, login_form, login_link
from declarative.authoring.init.fetching import Access, first_page, literal, outline
from declarative.client.client import Client
from declarative.spider.session import login_values
from rubberneck.errors import RubberneckError
from rubberneck.model import Response, Secrets

PASSWORD_VARIABLE = "RUBBERNECK_PASSWORD"
LOG_OUT_WORDS = ("logout", "log_out", "log-out", "logoff", "signout", "sign_out", "sign-out", "Logout")
_NO_PASSWORD_BOX = '/html[not(.//input[@type="password"])]'


class LoginNeeded(RubberneckError):
    """An address leads to a login form in place of its content."""

    def __init__(self, url: str) -> None:
        super().__init__(
            f"nothing was written, as {url} leads to a login form; give its address with --login USER, "
            f"and type the password when asked or put it in {PASSWORD_VARIABLE}"
        )
        self.url = url


class LoginRefused(RubberneckError):
    """The form was sent, and the site did not let the user in."""


@dataclass(frozen=True)
class Account:
    user: str
    password: str = field(repr=False)


@dataclass(frozen=True)
class FormLogin:
    """How to log in by the form at `url`. `success` is a selector for what only a user who is logged in sees."""

    url: str
    form: LoginForm
    account: Account
    success: str = _NO_PASSWORD_BOX

    def written(self) -> dict[str, Any]:
        """Give the keys of `login` for a file, where the password is a placeholder."""
        return self._keys(f"${{env.{PASSWORD_VARIABLE}}}")

    def filled(self) -> dict[str, Any]:
        """Give the keys of `login` with the password itself, for a definition that stays in memory."""
        return self._keys(literal(self.account.password))

    def _keys(self, password: str) -> dict[str, Any]:
        boxes = {self.form.password: password}
        if self.form.user:
            boxes = {self.form.user: literal(self.account.user), **boxes}
        return {
            "url": literal(self.url),
            "submit": self.form.css,
            "form": boxes,
            "success": self.success,
            "expired": self.form.password_css,
        }


def asks_for_login(url: str, overrides: Mapping[str, str] | None = None) -> bool:
    """Fetch an address, and tell whether it leads to a login form in place of its content."""
    with Access((url,), overrides or {}).client() as client:
        return is_login_page(first_page(client, url))


def log_in(url: str, account: Account, overrides: Mapping[str, str] | None = None) -> FormLogin:
    """Find the login form that an address leads to, and try it. Raises `RubberneckError` if that does not work."""
    overrides = overrides or {}
    with Access((url,), overrides).client() as client:
        login = FormLogin(*_form_for(client, url), account)
    signs = {f"sign{number}": f'[href*="{word}"], [action*="{word}"]' for number, word in enumerate(LOG_OUT_WORDS)}
    probes = {name: {"css": css, "type": "exists"} for name, css in signs.items()}
    with Access((url,), overrides, login=login.filled() | {"fields": probes}).client() as client:
        try:
            is_refused = is_login_page(first_page(client, url))
        except RubberneckError as error:
            kind = LoginRefused if getattr(error, "id", "") == "login-refused" else RubberneckError
            cause = Secrets([account.password]).mask(str(error))
            raise kind(f"nothing was written, as logging in did not work\n  {cause}") from None
        seen = login_values(client.state)
    if is_refused:
        raise LoginRefused("nothing was written, as the site still asks for a login; check the user and password")
    success = next((css for name, css in signs.items() if seen.get(f"login.{name}")), _NO_PASSWORD_BOX)
    return FormLogin(login.url, login.form, account, success)


def _form_for(client: Client, url: str) -> tuple[str, LoginForm]:
    """Give the form's address and the form, which is on the page or behind its link to log in."""
    page = first_page(client, url)
    if not login_form(page) and (link := login_link(page)):
        answer = client.follow(page.response, link)
        if isinstance(answer, Response):
            page = outline(answer)
    if form := login_form(page):
        return _address_of(page, form), form
    raise RubberneckError(
        f"nothing was written, as {url} leads to no login form that can be sent without a browser; "
        "leave out --login, or write login by hand as docs/browser.md shows"
    )


def _address_of(page: Outline, form: LoginForm) -> str:
    """Give the address at which a run finds the form. It reads none on a page that comes with a refusal's status."""
    if page.response.ok:
        return page.response.url
    return page.page.absolute(form.element.get("action", "")) or page.response.url
