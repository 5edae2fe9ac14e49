"""Messages, to real HTTP and SMTP servers on loopback."""

import email
import email.policy
import json
import socket
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from rubberneck.errors import OutputError
from tests.downloader.conftest import authority, ca_file, tls  # noqa: F401
from tests.support.server import Reply, in_turn, redirect
from tests.watch.conftest import LIST


def posted(hook, path="/in"):
    return [json.loads(hit.body) for hit in hook.hits if hit.path == path]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def mailbox():
    box = SimpleNamespace(port=free_port(), mails=[], answer="250 OK")

    async def take(server, session, envelope):
        if box.answer == "250 OK":
            box.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return box.answer

    async def admit(server, session, envelope, address, options):
        if address.startswith("nobody@"):
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    server = Controller(SimpleNamespace(handle_DATA=take, handle_RCPT=admit), hostname="127.0.0.1", port=box.port)
    server.start()
    yield box
    server.stop()


def test_a_mail_that_is_refused_comes_at_the_next_run_with_its_text_as_text(shop, mailbox):
    shop.begin(f"notify: 'mailto://127.0.0.1:{mailbox.port}?from=me@example.org&to=you@example.org'")
    shop.stock("<li><b>&lt;b&gt;Café</b></li>", n1=5)
    mailbox.answer = "451 Try later"
    shop.run(code=1)
    assert "Not delivered to address 1 of notify (mailto://***)" in shop.said and shop.stats["healthy"]
    mailbox.answer = "250 OK"
    shop.run()
    shop.run()
    (mail,) = mailbox.mails
    text = mail.get_body().get_content()
    assert mail["To"] == "you@example.org" and "Café" in text and "101 → 5" in text
    assert ("<b>" in text) == (mail.get_body().get_content_type() == "text/plain")


def test_a_webhook_gets_parts_and_apprise_one_digest(shop, hook):
    shop.begin(f"notify: ['{hook.url}/in', '{hook.url.replace('http', 'json')}/apprise']")
    shop.stock(**{f"m{n}": n for n in range(600)})
    shop.run()
    first, second = posted(hook)
    assert len(first["changes"]) == 500 and first["changes"] + second["changes"] == shop.history()
    assert [second[name] for name in ("version", "event", "name", "run")] == [1, "changes", "site", 2]
    (digest,) = posted(hook, "/apprise")
    lines = digest["message"].splitlines()
    assert lines[:2] == ["site: 600 new", f"New: m0 {shop.web.url}/p/m0"] and lines[26:] == ["and 575 more"]


def test_messages_wait_in_order_for_their_own_address_even_if_its_secret_changes(shop, hook, monkeypatch):
    monkeypatch.setenv("HOOK", "old-secret")
    hook["/old-secret"] = in_turn(redirect("/"), Reply(status=500))
    shop.begin(f"notify: ['{hook.url}/${{env.HOOK}}', '{hook.url}/in']")
    for price, reason in ((1, "HTTP 302"), (2, "HTTP 500")):
        shop.stock(n1=price)
        shop.run(code=1)
        assert reason in shop.stats["undelivered"][0] and "old-secret" not in shop.said + str(shop.stats)
    monkeypatch.setenv("HOOK", "new")
    shop.run()
    assert [one["run"] for one in posted(hook)] == [2, 3] and posted(hook, "/new") == posted(hook)


def test_an_outage_is_told_when_it_begins_and_when_it_ends(shop, hook):
    shop.define(f"notify: '{hook.url}/in'")
    for price in (None, 1, None, None, 2, 2):
        shop.stock(n1=price)
        if price is None:
            shop.web["/"] = "Closed"
        shop.run(code=int(price is None))
    assert [(one["event"], one["run"]) for one in posted(hook)] == [("unhealthy", 3), ("recovered", 5), ("changes", 5)]
    assert "found 0 items" in posted(hook)[0]["text"] and posted(hook)[0]["problems"]


def test_a_refused_login_is_an_outage_too(shop, hook):
    shop.begin(f"notify: '{hook.url}/in'", "login: {url: SITE/login, form: {user: ada}, success: h1}" + LIST)
    shop.web["/login"] = "<p>Wrong password</p>"
    shop.run(code=1)
    shop.run(code=1)
    del shop.web.routes["/login"]
    assert shop.run() == []
    unhealthy, recovered = posted(hook)
    assert "login" in unhealthy["problems"][0] and recovered["event"] == "recovered"


def test_each_address_is_tried_and_none_is_shown(shop, hook):
    closed = f"127.0.0.1:{free_port()}"
    shop.define(f"notify: ['http://{closed}/s3cret', 'json://{closed}/s3cret', 'nosuch://s3cret', '{hook.url}/in']")
    shop.cli("changes", "site.yaml", "--test-notify", code=1)
    refused, by_apprise, unknown, worked = shop.cli.out.splitlines()
    assert refused.endswith("failed: connection refused") and "Connection error" in by_apprise
    assert "Apprise does not know it" in unknown and worked == "address 4 of notify (http://***): worked"
    assert "s3cret" not in shop.cli.said and closed not in shop.cli.said and posted(hook)[0]["event"] == "test"
    shop.cli("run", "site.yaml", code=2)
    assert "address 3 of notify" in shop.cli.said and shop.web.hits == []


def test_after_413_each_change_comes_once_but_one_that_is_too_large_alone(shop, hook):
    hook["/in"] = lambda hit: Reply("Too large", 413) if len(hit.body) > 3000 else "ok"
    shop.begin(f"notify: '{hook.url}/in'")
    shop.stock(**{f"m{n}" * (900 if n == 7 else 1): n for n in range(40)})
    shop.run(code=1)
    came = [change for hit in hook.hits if len(hit.body) <= 3000 for change in json.loads(hit.body)["changes"]]
    assert came == [change for change in shop.history() if change["item"]["price"] != 7]
    assert "Set aside: 1 message" in shop.said and "HTTP 413 (Too large)" in shop.said


def test_after_413_a_service_gets_its_digest_in_parts(shop, hook):
    hook["/in"] = lambda hit: Reply(status=413) if hit.body.count(b"New: ") > 13 else "ok"
    shop.begin(f"notify: '{hook.url.replace('http', 'json')}/in'")
    shop.stock(**{f"m{n}": n for n in range(100)})
    shop.run()
    _, first, second = (sent["message"] for sent in posted(hook))
    assert first.startswith("site: 12 new\nNew: m0 ") and "New: m12 " in second and second.endswith("and 75 more")


def test_the_parts_that_came_are_not_sent_again(shop, hook):
    hook["/in"] = in_turn(Reply(status=413), "ok", Reply(status=503), "ok")
    shop.begin(f"notify: '{hook.url}/in'")
    shop.stock(a=1, b=2)
    shop.run(code=1)
    shop.run()
    names = [[change["key"]["name"] for change in sent["changes"]] for sent in posted(hook)]
    assert names == [["a", "b"], ["a"], ["b"], ["b"]]


def test_a_refused_message_holds_up_no_other(shop, hook):
    hook["/s3cret"] = in_turn(Reply(status=503), Reply("Bad post to /s3cret", 422), "ok")
    shop.begin(f"notify: '{hook.url}/s3cret'")
    for price in (1, 2):
        shop.stock(n1=price)
        shop.run(code=1)
    assert "HTTP 422 (Bad post to /***)" in shop.said
    shop.run()
    assert [sent["run"] for sent in posted(hook, "/s3cret")] == [2, 2, 3]


@pytest.mark.parametrize(
    ("before", "after", "follows"),
    [(["old"], ["in"], True), (["old", "fine"], ["in"], False), (["old"], ["in", "fine"], False)],
)
def test_waiting_messages_follow_only_a_sole_address(shop, hook, before, after, follows):
    hook["/old"] = Reply(status=404)
    shop.begin(f"notify: {[f'{hook.url}/{path}'.replace('http', 'json') for path in before]}")
    shop.stock(**{f"m{n}": n for n in range(30)})
    shop.run(code=1)
    shop.define(f"notify: {[f'{hook.url}/{path}' for path in after]}")
    shop.run()
    assert [sent["changes"] for sent in posted(hook)] == ([shop.history()] if follows else [])
    assert ("Stranded: 1 message" in shop.said) != follows


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("has_tls", "options", "is_heard"), [(True, "", True), (False, "", False), (False, "&mode=insecure", True)]
)
def test_a_mail_password_of_any_characters_goes_only_over_tls(
    shop,
    monkeypatch,
    tls,  # noqa: F811
    ca_file,  # noqa: F811
    has_tls,
    options,
    is_heard,
):
    heard = []

    def authenticate(server, session, envelope, mechanism, login):
        heard.append((login.password.decode(), session.ssl is not None))
        return AuthResult(success=True)

    monkeypatch.setenv("SSL_CERT_FILE", ca_file)
    monkeypatch.setenv("PASSWORD", "a:b@c/d?e#f 5%")
    port = free_port()
    shop.define(f"notify: 'mailto://me:${{env.PASSWORD}}@127.0.0.1:{port}?from=me@example.org{options}'")
    server = Controller(
        object(),
        hostname="127.0.0.1",
        port=port,
        tls_context=tls if has_tls else None,
        authenticator=authenticate,
        auth_require_tls=False,
    )
    server.start()
    try:
        shop.cli("changes", "site.yaml", "--test-notify", code=int(not is_heard))
    finally:
        server.stop()
    assert heard == ([("a:b@c/d?e#f 5%", has_tls)] if is_heard else [])


def test_a_message_that_waits_in_format_1_goes_out_with_its_changes(shop, hook):
    hook["/in"] = in_turn(Reply(status=503), "ok")
    shop.begin(f"notify: '{hook.url}/in'")
    shop.stock(a=1, b=2)
    shop.run(code=1)
    with closing(sqlite3.connect(".rubberneck/site/watch.db", isolation_level=None)) as connection:
        connection.execute("UPDATE messages SET message = ?", (hook.hits[0].body.decode(),))
    shop.run()
    refused, sent = posted(hook)
    assert sent == refused and len(sent["changes"]) == 2


def mail_to(mailbox, recipients):
    return f"notify: 'mailto://127.0.0.1:{mailbox.port}?from=me@example.org&to={recipients}'"


def test_a_mail_that_is_refused_for_good_is_set_aside(shop, mailbox):
    shop.begin(mail_to(mailbox, "you@example.org"))
    shop.stock(first=1)
    mailbox.answer = "554 It's said to be spam"
    shop.run(code=1)
    assert "Set aside: 1 message" in shop.said and "554 It's said to be spam" in shop.said
    mailbox.answer = "250 OK"
    shop.stock(first=1, second=2)
    shop.run()
    (mail,) = mailbox.mails
    assert "second" in mail.get_content()


@pytest.mark.parametrize("between", [",", "&cc="])
def test_one_unknown_recipient_does_not_hold_up_the_others(shop, mailbox, between):
    shop.begin(mail_to(mailbox, f"you@example.org{between}nobody@example.org"))
    shop.stock(first=1)
    shop.run(code=1)
    assert "550 No such user" in shop.said
    shop.run()
    assert len(mailbox.mails) == 1


def test_mail_to_a_mistyped_recipient_waits_until_that_is_mended(shop, mailbox):
    shop.begin(mail_to(mailbox, "nobody@example.org"))
    shop.stock(first=1)
    shop.run(code=1)
    assert "550 No such user" in shop.said
    shop.define(mail_to(mailbox, "you@example.org"))
    shop.run()
    assert len(mailbox.mails) == 1


@pytest.mark.parametrize(("before", "count"), [(["old"], 1), (["old", "other"], 0)])
def test_a_message_of_format_1_follows_the_only_address(shop, hook, before, count):
    hook["/old"] = hook["/other"] = Reply(status=404)
    shop.begin(f"notify: {[f'{hook.url}/{path}' for path in before]}")
    shop.stock(a=1)
    shop.run(code=1)
    with closing(sqlite3.connect(".rubberneck/site/watch.db", isolation_level=None)) as connection:
        connection.execute("UPDATE messages SET message = ?", (hook.hits[0].body.decode(),))
    shop.define(f"notify: '{hook.url}/in'")
    shop.run()
    assert len(posted(hook)) == count


def test_an_output_that_keeps_failing_is_one_outage(shop, hook, monkeypatch):
    def fail(*args):
        raise OutputError("the disk is full")

    shop.begin(f"output: changes.csv, notify: '{hook.url}/in'")
    with monkeypatch.context() as patch:
        patch.setattr("declarative.watch.outputs.write", fail)
        for _ in range(3):
            shop.run(code=1)
    shop.run()
    assert [sent["event"] for sent in posted(hook)] == ["unhealthy", "recovered"]
