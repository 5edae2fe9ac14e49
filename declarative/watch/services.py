"""Sends text through Apprise: within each service's limit, with nothing in it that the service would act on."""

import html
import json
import logging
import re
from typing import Any
from urllib.parse import quote

from declarative.watch import teams
from declarative.watch.mail import mail_failure
from declarative.watch.wording import Digest
from rubberneck.errors import import_extra

# What a service may put around a title, such as `<b>`, `</b>` and a line break.
_AROUND_TITLE = 12
# ntfy turns a longer message into an attachment, and Apprise does so with longer JSON.
_NTFY_BYTES = 4096
_NTFY_JSON = 7500
_SMTPS_PORT = 465

_LINK = re.compile(r"(https?://\S+)", re.IGNORECASE)
_CALL_TO_ALL = re.compile(r"@(?=everyone|here|channel|all\b|room\b)", re.IGNORECASE)
_DISCORD_MARKUP = re.compile(r"[\\*_~`|\[\]]")
_ZERO_WIDTH_SPACE = "\u200b"
# Apprise gives an answer's status only in its log. ntfy's own codes begin with it.
_STATUS = re.compile(r"error=(\d{3})")


class Service:
    """One address of Apprise."""

    def __init__(self, url: str) -> None:
        logging.getLogger("apprise").propagate = False  # its records may quote the address
        self._library = import_extra("apprise", "notify")
        # Or each reader's device would fetch Apprise's logo from a third party.
        asset = self._library.AppriseAsset(image_url_mask="", image_url_logo="")
        self._apprise = self._library.Apprise(url, asset=asset)
        for plugin in self._apprise:
            if _kind(plugin) == "NotifyEmail":
                _protect_password(plugin, url)

    @property
    def is_known(self) -> bool:
        return bool(self._apprise)

    def send(self, title: str, digest: Digest) -> tuple[str, int | None] | None:
        """Gives the reason and any HTTP status, if it was not delivered. The reason may quote the address."""
        for text in digest.shrinking():
            body = _inert(text, self._apprise[0])
            if all(self._fits(title, body, plugin) for plugin in self._apprise):
                break
        is_mail = _kind(self._apprise[0]) == "NotifyEmail"
        with self._library.LogCapture(level=logging.DEBUG if is_mail else logging.WARNING, fmt="%(message)s") as log:
            if self._apprise.notify(body, title=title, body_format="text"):
                return None
            said = log.getvalue().strip()
        if is_mail:
            return mail_failure(said, uses_starttls=self._apprise[0].secure_mode == "starttls")
        reason = said.partition("\n")[0].rstrip(".") or "Apprise could not send it"
        status = _STATUS.search(said)
        return reason, int(status[1]) if status else None

    def _fits(self, title: str, body: str, plugin: Any) -> bool:
        text = f"{title}\n{body}"
        sent = self._library.conversion.convert_between("text", plugin.resolve_format("text"), text)
        if _kind(plugin) == "NotifyNtfy":
            return len(sent.encode(errors="replace")) < _NTFY_BYTES and len(json.dumps(sent)) <= _NTFY_JSON
        if _kind(plugin) == "NotifyWorkflows":
            return len(json.dumps(sent)) <= teams.MOST_JSON  # Apprise's own figure is far lower
        # Some count an emoji as two, and for some Apprise then escapes `&`, `<` and `>`.
        length = len(sent.encode("utf-16-le", "replace")) // 2 + len(html.escape(text, quote=False)) - len(text)
        return bool(length + _AROUND_TITLE <= plugin.body_maxlen)


def _kind(plugin: Any) -> str:
    return type(plugin).__name__


def _protect_password(mail: Any, url: str) -> None:
    """Apprise's `mailto://` has no TLS, except with the providers that it knows."""
    if not mail.password or mail.secure_mode != "insecure" or re.search(r"[?&]mode=insecure\b", url, re.IGNORECASE):
        return
    mail.secure = True
    mail.secure_mode = "ssl" if mail.port == _SMTPS_PORT else "starttls"
    # Port 25 is Apprise's choice for mail without TLS.
    if mail.port == 25 and not re.search(r"(?::|[?&]port=)25(?:[/?&]|$)", url):
        mail.port = 587


def _inert(text: str, plugin: Any) -> str:
    """Apprise escapes markup for most services, but leaves mentions alone, and all that it sends Discord as text."""
    if _kind(plugin) in ("NotifyEmail", "NotifyJSON", "NotifyXML", "NotifyForm"):
        return text
    is_discord = _kind(plugin) == "NotifyDiscord"
    is_converted = plugin.resolve_format("text") != "text"
    # For an embed, Apprise makes a mention of whatever follows an `@`.
    mention = re.compile("@") if is_discord and is_converted else _CALL_TO_ALL
    pieces = _LINK.split(text)
    for place, piece in enumerate(pieces):
        if place % 2:
            piece = mention.sub("%40", quote(piece, safe="%/:?#@!$&'+,;=()", errors="replace"))
        else:
            piece = mention.sub("@" + _ZERO_WIDTH_SPACE, piece)
            if is_discord:
                piece = piece.replace("<", "<" + _ZERO_WIDTH_SPACE)
            if is_discord and not is_converted:
                piece = _DISCORD_MARKUP.sub(r"\\\g<0>", piece)
        pieces[place] = piece
    return "".join(pieces)
