"""Outputs in S3, against moto's server on loopback."""

import gzip
import os
import sys
import threading
import uuid
from pathlib import Path

import pytest
from werkzeug import Request, Response, serving

from rubberneck.errors import OutputError, RubberneckError
from rubberneck.export import TargetError, check_target, discard, partial_target, prepare, write
from tests.export.outputs import breaking, mixed, read, things


class Bucket:
    """While it `is_refusing`, no upload gets through."""

    def __init__(self, app):
        self.app = app
        self.name = f"teas-{uuid.uuid4()}"
        self.url = f"s3://{self.name}"
        self.is_refusing = False
        self.remote = None

    def __call__(self, environ, respond):
        if self.is_refusing and environ["REQUEST_METHOD"] == "PUT":
            Request(environ).get_data()
            return Response("<Error><Code>AccessDenied</Code><Message>No way</Message></Error>", 403)(environ, respond)
        return self.app(environ, respond)

    def objects(self):
        return {entry.key: entry.get()["Body"].read() for entry in self.remote.objects.all()}


@pytest.fixture
def bucket(monkeypatch):
    pytest.importorskip("s3fs")
    moto = pytest.importorskip("moto.server")
    import boto3

    made = Bucket(moto.create_backend_app("s3"))
    server = serving.make_server("127.0.0.1", 0, made, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    for name in list(os.environ):
        if name.startswith(("AWS_", "FSSPEC_")):
            monkeypatch.delenv(name)
    endpoint = f"http://127.0.0.1:{server.server_port}"
    # With all of these, no library looks for credentials anywhere else.
    monkeypatch.setenv("AWS_ENDPOINT_URL", endpoint)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_ACCESS_KEY_ID", "made-up")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "made-up-too")
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    monkeypatch.setenv("AWS_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("AWS_SHARED_CREDENTIALS_FILE", os.devnull)
    made.remote = boto3.Session().resource("s3", endpoint_url=endpoint).Bucket(made.name)
    made.remote.create()
    yield made
    server.shutdown()
    server.server_close()


def test_each_file_format_goes_to_a_bucket(bucket):
    endings = ["jsonl", "json", "csv", "xlsx", "parquet", "jsonl.gz", "csv.gz"]
    prepare(f"{bucket.url}/a day [1]/out.csv", {"things": ["name"]})
    for ending in endings:
        write(f"{bucket.url}/a day [1]/out.{ending}", things({"name": "thé"}))
    objects = bucket.objects()
    assert sorted(objects) == sorted(f"a day [1]/out.{ending}" for ending in endings)
    for key, content in objects.items():
        name = Path(key).name.removesuffix(".gz")
        Path(name).write_bytes(gzip.decompress(content) if key.endswith(".gz") else content)
        assert read(name) == [{"name": "thé"}]


def test_the_old_object_stays_until_the_new_one_is_whole(bucket):
    target = f"{bucket.url}/out.jsonl"
    write(target, things({"n": 1}))
    with pytest.raises(KeyboardInterrupt):
        write(target, breaking(things({"n": 2}), KeyboardInterrupt()))
    bucket.is_refusing = True
    with pytest.raises(OutputError, match=r"cannot write s3://.*No way"):
        write(target, things({"n": 3}))
    assert bucket.objects() == {"out.jsonl": b'{"n": 1}\n'}


def test_partial_objects_are_written_beside_and_removed(bucket):
    target = f"{bucket.url}/out.csv.gz"
    dataset = mixed([("a", {"n": 1}), ("b", {"n": 2})])
    write(target, dataset)
    write(partial_target(target), dataset)
    assert sorted(bucket.objects()) == ["out.a.csv.gz", "out.b.csv.gz", "out.partial.a.csv.gz", "out.partial.b.csv.gz"]
    discard(target, ["a", "b"])
    assert sorted(bucket.objects()) == ["out.a.csv.gz", "out.b.csv.gz"]


def test_a_missing_bucket_or_right_is_found_before_the_crawl(bucket):
    with pytest.raises(OutputError, match="bucket does not exist"):
        prepare(f"{bucket.url}-absent/out.csv", {})
    bucket.is_refusing = True
    with pytest.raises(OutputError, match="No way"):
        prepare(f"{bucket.url}/out.csv", {})


@pytest.mark.parametrize(
    ("target", "cause"),
    [("s3://teas/out.db", "SQLite"), ("s3://out.csv", "names no file"), ("gs://teas/out", "names no file")],
)
def test_what_no_store_can_hold_is_refused(target, cause):
    with pytest.raises(TargetError, match=cause):
        check_target(target)


@pytest.mark.parametrize(("scheme", "package", "words"), [("s3", "s3fs", "extra 'cloud'"), ("gs", "gcsfs", "gcsfs")])
def test_a_missing_package_is_named(monkeypatch, scheme, package, words):
    monkeypatch.setitem(sys.modules, package, None)
    monkeypatch.setitem(sys.modules, "fsspec", None)
    monkeypatch.setattr("rubberneck.errors.install_command", lambda extra: "pip")
    with pytest.raises(RubberneckError, match=words):
        prepare(f"{scheme}://teas/out.csv", {})
