"""Messages, to real HTTP and SMTP servers on loopback."""

import email
import email.policy
import json
import socket
from types import SimpleNamespace

import pytest
from aiosmtpd.controller import Controller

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

    server = Controller(SimpleNamespace(handle_DATA=take), hostname="127.0.0.1", port=box.port)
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
