"""The addresses that chat services hand out. They look like webhooks, but each takes only its own kind of message."""

import re
from urllib.parse import quote

from rubberneck.web import urls

_DISCORD = re.compile(r"(?:(?:www|canary|ptb)\.)?discord(?:app)?\.com")
_TEAMS = re.compile(r".+\.(?:logic\.azure\.[a-z]+|api\.powerplatform\.com)")
_OTHERS = ("hooks.slack.com", "hooks.slack-gov.com", "chat.googleapis.com", "ntfy.sh")


def for_apprise(address: str) -> str | None:
    """An entry of `notify` in a form that Apprise knows, or None if it is a webhook, which gets our own JSON."""
    if not urls.is_http(address):
        return address
    try:
        url = urls.split(address)
    except urls.BadUrl:
        return None
    host = url.hostname.removesuffix(".")
    if _DISCORD.fullmatch(host):
        target = re.sub(r"^/api/v\d+/", "/api/", url.target)
        target = re.sub(r"/(?:slack|github)(?=\?|$)", "", target)
        return "https://discord.com" + re.sub(r"(?<=[?&])thread_id=", "thread=", target)
    if host == "ntfy.sh" and url.userinfo:
        login = ":".join(quote(part, safe="") for part in url.userinfo if part)
        return f"ntfys://{login}@{host}{url.target}{'&' if '?' in url.target else '?'}mode=private"
    if _TEAMS.fullmatch(host):
        # Apprise names the trigger itself, and so can't reach a Logic App that has one of another name.
        return url.href if "/triggers/manual/" in url.target else None
    return f"https://{host}{url.target}" if host in _OTHERS else None
