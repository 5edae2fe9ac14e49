"""The one conversion of a store of version 1 or 2 to today's format."""

from collections.abc import Mapping

# Those versions kept only reasons. These are GLOB patterns of their wording, and the first that fits gives the id.
_FAILURE_IDS = {
    "host not found": "host-not-found",
    "connection refused": "connection-refused",
    "network unreachable": "network-unreachable",
    "timed out": "timed-out",
    "connection dropped": "connection-dropped",
    "cut-off body": "cut-off-body",
    "malformed response": "malformed-response",
    "damaged compression": "damaged-compression",
    "TLS certificate not trusted": "untrusted-certificate",
    "TLS handshake failed": "tls-failed",
    "outdated TLS": "outdated-tls",
    "proxy failed": "proxy-failed",
    "larger than max_bytes": "too-large",
    "file too large": "file-too-large",
    "private address": "private-address",
    "bad URL": "bad-url",
    "bad header": "bad-header",
    "cannot write to disk": "disk-failed",
    "downloader closed": "downloader-closed",
    "not in the cache": "not-cached",
    "blocked": "blocked",
    "browser crashed": "browser-crashed",
    "browser did not start": "no-browser",
    "HTTP [0-9][0-9][0-9]": "http-status",
    "too many redirects": "too-many-redirects",
    "redirect to a bad URL": "bad-redirect",
    "robots.txt answered HTTP *": "robots-failed",
    "Crawl-delay is too long": "crawl-delay-too-long",
    "the host asks for too long a wait": "wait-too-long",
    "the challenge came back": "challenge-came-back",
    "* gave no result": "prerequisite-unanswered",
    "stopped": "stopped",
    "gave too little": "gave-too-little",
    "the page is not well-formed XML": "bad-xml",
    "the page is not JSON": "bad-json",
    "the page is not readable as *": "bad-sheet",
    "the page's microdata spans *": "too-complex",
    "a table has more than *": "too-complex",
    "* can't be used on *": "unusable-selector",
    "a selector that the browser cannot read": "unusable-selector",
    "a regex *took over *": "slow-regex",
    "broken sitemap": "broken-sitemap",
    "not a sitemap": "not-a-sitemap",
    "a web page came instead of the file": "page-instead-of-file",
    "file not saved": "file-not-saved",
    "still refused after logging in again": "login-not-accepted",
    "the login gave no value for *": "login-lacks-value",
    "* must return the item or None": "bad-hook-result",
    "* gave a request for an unknown page type": "bad-hook-result",
    "the lookup * is not read yet*": "lookup-not-ready",
    "a rendered page's own request failed: *": "page-request-failed",
    "step * has a placeholder with no value": "step-lacks-value",
    "step * failed": "step-failed",
    "step * found nothing": "step-unmatched",
    "a step or click led to a page *": "step-led-away",
    "next's click adds to the list *": "click-adds",
    "capture matched no JSON answer": "capture-unmatched",
    "a list in the browser *": "list-changed",
    "wait_for matched nothing": "wait-for-unmatched",
    "a script left the page": "script-left-page",
    "a script submitted a form": "script-submitted-form",
    "no response": "no-response",
    "unreadable message": "unreadable-message",
    "its result cannot be sent": "unsendable",
    "cannot be sent to a worker": "unsendable",
    "it keeps killing workers": "kills-workers",
    "* at *.py:[0-9]*": "exception",
    "*Error": "exception",
}
# The rarer notes become `other`.
_NOTE_IDS = {
    "HTTP 4[0-9][0-9]": "dead-link",
    "on another site": "off-site",
    "forbidden by robots.txt": "robots-forbidden",
    "not a page": "not-a-page",
    "redirects to a page that is read anyway": "redirects-to-known",
    "too deep": "too-deep",
    "past the limit of pages": "past-max-pages",
    "dropped by the downloader or a middleware": "request-dropped",
    "the same as an earlier one": "repeated-item",
    "past the limit": "past-max-items",
    "dropped by its detail page": "dropped-by-detail",
    "found on a page that then failed": "page-failed",
    "*: the required field * is missing": "required-missing",
    "*: a part of * lacks the required field *": "part-lacks-required",
    "*: '*' does not pass where": "condition-unmet",
    "*: '*' is not readable as *": "unreadable-value",
    "*: '*' found nothing with *": "field-unmatched",
    "*: each found *": "each-unmatched",
    "* found no link with *": "link-unmatched",
    "*: next reached its limit of pages": "next-limit",
    "not needed for the limit of items": "not-needed",
}

# Version 1 kept a domain's cookie under the key that a host-only one has, and version 2 left such keys as they were.
_COOKIE_KEYS = """
    UPDATE OR REPLACE state SET key = substr(key, 1, length(key) - 1) || ';domain"'
    WHERE section GLOB 'cookies *' AND NOT json_extract(value, '$[4]') AND key NOT GLOB '*;domain"'
"""


def statements(version: int, *, read_only: bool) -> list[str]:
    """The SQL that converts a store of an earlier version, to be run in one transaction.

    A `read_only` store's file stays as it is. Temporary copies of its tables are converted, which SQLite finds first.
    """
    steps = []
    if read_only:
        steps += [
            "CREATE TEMP TABLE notes AS SELECT * FROM main.notes",
            "CREATE TEMP TABLE failures AS SELECT * FROM main.failures",
            "CREATE UNIQUE INDEX temp.failures_by_request ON failures (request)",
        ]
    else:
        steps.append(_COOKIE_KEYS)
    if version == 1:
        schema = "temp" if read_only else "main"
        steps.append(f"CREATE TABLE {schema}.page_facts (request INTEGER PRIMARY KEY, facts TEXT NOT NULL)")
    return [
        *steps,
        "ALTER TABLE failures ADD COLUMN error_id TEXT",
        f"UPDATE failures SET error_id = {_id_by_reason(_FAILURE_IDS)}",
        "ALTER TABLE notes ADD COLUMN note_id TEXT",
        "ALTER TABLE notes ADD COLUMN field TEXT",
        f"UPDATE notes SET field = '', note_id = {_id_by_reason(_NOTE_IDS)}",
    ]


def _id_by_reason(ids: Mapping[str, str]) -> str:
    cases = [f"WHEN reason GLOB {_quoted(pattern)} THEN {_quoted(id)}" for pattern, id in ids.items()]
    return f"CASE {' '.join(cases)} ELSE 'other' END"


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"
