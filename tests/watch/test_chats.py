"""The addresses that chat services hand out. A proxy on loopback answers for their hosts, and passes nothing on."""

import json
import re
import ssl
import sys
from pathlib import Path

import pytest
import trustme

from declarative.definition import check, load
from declarative.watch.addresses import addresses_of, message
from declarative.watch.wording import Digest
from tests.downloader.conftest import dns  # noqa: F401
from tests.support.server import Handler, Reply, Web

DISCORD = f"webhooks/{'1' * 18}/{'t' * 68}"
TRIGGER = (
    f"workflows/{'0' * 32}/triggers/manual/paths/invoke?api-version=1&sp=%2Ftriggers%2Fmanual%2Frun&sv=1.0&sig=tttt"
)
ADDRESSES = [
    ("discord", f"https://discord.com/api/{DISCORD}"),
    ("discord", f"https://canary.discord.com/api/v10/{DISCORD}?thread_id=7"),
    ("slack", f"https://hooks.slack.com/services/T00/B00/{'t' * 24}"),
    ("teams", f"https://prod-00.westeurope.logic.azure.com:443/{TRIGGER}"),
    ("teams", f"https://made.up.environment.api.powerplatform.com:443/powerautomate/automations/direct/{TRIGGER}"),
    ("google", "https://chat.googleapis.com/v1/spaces/AAAA/messages?key=kkkk&token=tttt"),
    ("ntfy", "https://ntfy.sh/made-up-topic"),
    ("ntfy", "https://ada:pass%3Aword@ntfy.sh/made-up-topic"),
]


def discord(hit, sent):
    (text,) = filter(None, [sent.get("content"), *(embed["description"] for embed in sent.get("embeds", ()))])
    assert hit.path == f"/api/{DISCORD}" and len(text.encode("utf-16-le")) <= 2 * 2000
    assert not re.search(r"@everyone|@here|<@|(?<!\\)\[", text)
    return text


def slack(hit, sent):
    (attachment,) = sent["attachments"]
    assert len(attachment["text"]) <= 40_000 and "<" not in attachment["text"]
    return attachment["text"]


def teams(hit, sent):
    (card,) = sent["attachments"]
    assert card["contentType"] == "application/vnd.microsoft.card.adaptive" and hit.query["sig"] == "tttt"
    assert 2 * len(hit.body) <= 28 * 1024 and "entities" not in card["content"]["msteams"]
    return card["content"]["body"][-1]["text"]


def google(hit, sent):
    assert list(sent) == ["text"] and len(sent["text"]) <= 4096 and "<users/" not in sent["text"]
    assert hit.query == {"key": "kkkk", "token": "tttt"}
    return sent["text"]


def ntfy(hit, sent):
    assert hit.path == "/" and sent["topic"] == "made-up-topic" and len(hit.body) <= 8192
    assert len(sent["message"].encode()) <= 4096
    return sent["message"]


@pytest.fixture
def far(monkeypatch, tmp_path, dns):  # noqa: F811
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")

    class Tunnel(Handler):
        def do_CONNECT(self):
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            authority.issue_cert(self.path.partition(":")[0]).configure_cert(context)
            self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            with context.wrap_socket(self.request, server_side=True) as inner:
                Handler(inner, self.client_address, self.server)
            self.close_connection = True

    with Web() as server:
        server.RequestHandlerClass = Tunnel
        server["*"] = Reply("ok", type="text/plain")
        monkeypatch.setenv("https_proxy", server.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "ca.pem"))
        yield server


def watching(url):
    return "start_urls: [http://127.0.0.1/]\npages: {main: {fields: {a: b}}}\n" + f"watch: {{key: [], notify: '{url}'}}"


def send(url, lines):
    (address,) = addresses_of(load(Path("site.yaml"), text=watching(url)), {})
    return address.send(message("changes", "a_long_name" * 9, 2, ""), Digest("site: 40 new", lines, 40))


@pytest.mark.parametrize("filler", ["tea ", "茶🍵", "&_<"])
@pytest.mark.parametrize(("service", "url"), ADDRESSES)
def test_a_digest_fits_and_its_text_stays_text(far, service, url, filler):
    hostile = "@everyone <!channel> <users/all> <@1> <at>all</at> [a](b) http://shop.test/@here/[a](<@1>)"
    assert send(url, [hostile, *(f"New: {filler * 90}" for _ in range(24))]) is None
    (hit,) = far.hits
    text = globals()[service](hit, json.loads(hit.body))
    listed = text.count("New: ") + 1
    assert "channel" in text and listed > 1 and text.endswith(f"and {40 - listed} more")


def test_one_long_link_is_left_out_whole(far):
    assert send(ADDRESSES[0][1], [f"New: tea http://shop.test/{'a' * 1980}"]) is None
    assert json.loads(far.hits[0].body)["content"].endswith("New: tea…\nand 39 more")


@pytest.mark.parametrize(("answer", "is_for_good"), [(Reply({"code": 40024}, 400), True), (Reply("", 503), False)])
def test_only_some_refusals_are_for_good(far, answer, is_for_good):
    far["*"] = answer
    refusal = send("https://ntfy.sh/made-up-topic", ["New: tea"])
    assert refusal.is_for_good == is_for_good and "made-up-topic" not in refusal.reason


def test_a_host_that_only_looks_like_a_chats_is_a_webhook(far):
    assert send(f"https://discord.com.shop.test/api/{DISCORD}", []) is None
    assert json.loads(far.hits[0].body)["event"] == "changes"


@pytest.mark.parametrize(("url", "ids"), [(ADDRESSES[0][1], ["missing-extra"]), ("https://shop.test/in", [])])
def test_a_missing_extra_is_a_warning(monkeypatch, url, ids):
    monkeypatch.setitem(sys.modules, "apprise", None)
    assert [found.id for found in check(Path("site.yaml"), text=watching(url))] == ids


CONNECTOR = "https://made-up.webhook.office.com/webhookb2/aaaa@bbbb/IncomingWebhook/cccc/dddd"


def test_a_connector_of_teams_gets_a_card_without_markup(far):
    assert send(CONNECTOR, ["[a](b) <at>all</at>", *(f"New: {'茶🍵' * 90}" for _ in range(24))]) is None
    (card,) = json.loads(far.hits[0].body)["attachments"]
    runs = [run for block in card["content"]["body"] for run in block["inlines"]]
    assert {run["type"] for run in runs} == {"TextRun"} and 2 * len(far.hits[0].body) <= 28 * 1024
    assert runs[1]["text"] == "[a](b) <at>all</at>" and runs[-1]["text"].endswith(" more")


def test_a_connectors_refusal_is_seen_behind_status_200(far):
    far["*"] = "Webhook message delivery failed with error: Microsoft Teams endpoint returned HTTP error 429"
    assert send(CONNECTOR, ["New: tea"]).status == 429


@pytest.mark.parametrize(("service", "url"), ADDRESSES)
def test_a_message_names_no_picture_on_another_host(far, service, url):
    assert send(url, ["New: tea"]) is None and b".png" not in far.hits[0].body
