"""Why a mail was not delivered. Apprise gives the server's answer only in its log."""

import re
from http import HTTPStatus

# As smtplib prints its errors: `(554, b'No')` for a message or a login, `(553, b'No', 'SENDER')` for a sender, and
# `{'RECIPIENT': (550, b'No')}`. The last form is Apprise's own, for one recipient of several.
_ANSWER = re.compile(r"""(?:\(|was refused: )(?P<code>[45]\d\d),? b(['"])(?P<text>.*?)(?<!\\)\2""")
_TO_THE_MESSAGE = re.compile(r"""^Socket Exception: \(5\d\d, b(?:'(?:[^'\\]|\\.)*'|"[^"]*")\)$""", re.MULTILINE)
_OTHERS_GOT_IT = re.compile(r"^(?:Sent Email to |SMTP recipient .* was refused)", re.MULTILINE)


def mail_failure(log: str, *, uses_starttls: bool) -> tuple[str, int | None]:
    """The reason, and for a refusal that is for good, the HTTP status that says the same.

    If the login, the sender or every recipient is refused, the address is at fault, and its messages wait for it to
    be mended. If only some recipients are, another try would send the rest the same mail again.
    """
    answers = list(_ANSWER.finditer(log))
    if not answers:
        reason = "the connection to the mail server failed"
        if uses_starttls:
            reason += "; check the password, and that the server offers STARTTLS"
        return reason, None
    reason = f"the mail server answered {answers[0]['code']} {answers[0]['text']}"
    is_permanent = all(answer["code"].startswith("5") for answer in answers) and "Connection error" not in log
    is_for_good = is_permanent and (_TO_THE_MESSAGE.search(log) or _OTHERS_GOT_IT.search(log))
    return reason, HTTPStatus.UNPROCESSABLE_ENTITY if is_for_good else None
