"""The cookies that a browser exported, in the Netscape format. No message quotes a line, as it holds a secret."""

import re
from pathlib import Path

from rubberneck import confinement
from rubberneck.errors import UsageError
from rubberneck.web import urls
from rubberneck.web.http.cookies import Cookie
from rubberneck.web.textfiles import open_text

_LONGEST_FILE = 16 * 2**20
_HTTP_ONLY = "#HttpOnly_"
_FIX = "export the cookies from your browser in the Netscape format (cookies.txt)"
_FIELDS = re.compile(
    r"(?P<domain>[^\s/]+)\t(?P<subdomains>TRUE|FALSE)\t(?P<path>[^\t]*)\t(?P<secure>TRUE|FALSE)\t"
    r"(?P<expires>-?[0-9]+(?:\.[0-9]+)?(?:e\+?[0-9]+)?)?\t(?P<name>[^\x00-\x1f;]*)(?:\t(?P<value>[^\x00-\x1f;]*))?",
    re.IGNORECASE,
)


def read_cookie_file(path: Path) -> list[Cookie]:
    """Expired ones too. Raises UsageError."""
    confinement.check_read(path)
    try:
        with path.open("rb") as file, open_text(file) as stream:
            text = stream.read(_LONGEST_FILE + 1)
    except OSError as error:
        raise UsageError(f"cannot read the cookie file {path}: {error.strerror}; {_FIX}") from error
    except UnicodeError:
        raise UsageError(f"{path} is not plain text; {_FIX}") from None
    if len(text) > _LONGEST_FILE:
        raise UsageError(f"{path} is over the limit of 16 MB; export only the site's own cookies")
    found = []
    for number, written in enumerate(re.split(r"\r*\n|\r", text), 1):
        line = written.lstrip("\ufeff").strip()
        if line.startswith(_HTTP_ONLY) or (line and not line.startswith("#")):
            if (cookie := _cookie(line)) is None:
                raise UsageError(f"{path}: line {number} is not a cookie's seven fields with tabs between; {_FIX}")
            found.append(cookie)
    if not found:
        raise UsageError(f"{path} has no cookies; {_FIX}")
    return found


def _cookie(line: str) -> Cookie | None:
    # Copying and pasting turns tabs into spaces.
    fields = line.split("\t") if "\t" in line else line.split(maxsplit=6)
    tabbed = "\t".join(field.strip(" ") for field in fields)
    if not (given := _FIELDS.fullmatch(tabbed.removeprefix(_HTTP_ONLY))):
        return None
    domain = given["domain"].removeprefix(".")
    try:
        hostname = urls.split(f"http://[{domain}]/" if re.match(r"\w*:\w*:", domain) else f"http://{domain}/").hostname
    except urls.BadUrl:
        return None
    # Header text stands for bytes.
    name, value = ((given[part] or "").encode().decode("latin-1") for part in ("name", "value"))
    host_only = given["subdomains"].upper() == "FALSE" and domain == given["domain"]
    secure, http_only = given["secure"].upper() == "TRUE", line.startswith(_HTTP_ONLY)
    expires = max(float(given["expires"] or 0), 0) or None
    return Cookie(name, value, hostname, given["path"] or "/", host_only, secure, http_only, expires)
