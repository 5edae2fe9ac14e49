"""A run on a cluster: what the coordinator tells its workers, and what they must agree on."""

import logging
import socket
from collections.abc import Callable, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, TypeAlias

from declarative.definition import load
from declarative.definition.template import run_values
from declarative.folders import first_folder
from declarative.middlewares.files import FilesDownloaderMiddleware, holding_files
from declarative.runs.inputs import file_checksum
from declarative.runs.plan import Plan, plan_definition, plan_spider
from declarative.runs.storage.digests import digest
from declarative.runs.storage.folder import Run
from declarative.spider.starts import seed_files
from rubberneck.cluster import Coordinator, Prepare, Servers, Worker, WorkerEngine
from rubberneck.spider import Spider
from rubberneck.version import VERSION

Say: TypeAlias = Callable[[str], None]

# The coordinator's `--set` holds for its workers too, but for these.
_OF_ONE_MACHINE = {"amqp_url", "redis_url", "state_dir", "chromium"}
# These decide which pages are read and how, so a worker may not have its own.
_AGREED = ("robots", "allowed_domains", "trusted_hosts", "encoding", "locale", "timezone")

# It logs a traceback at each try to reconnect, and the cluster reports an outage itself.
logging.getLogger("pika").setLevel(logging.CRITICAL)


def servers_of(plan: Plan) -> Servers:
    return Servers(plan.settings.amqp_url, plan.settings.redis_url)


def coordinator(plan: Plan, run: Run, spider: Spider, components: Mapping[str, Any]) -> Coordinator:
    overrides = {name: value for name, value in plan.overrides.items() if name not in _OF_ONE_MACHINE}
    return Coordinator(
        spider,
        servers=servers_of(plan),
        site=plan.name,
        run_key=_run_key(plan),
        config={"overrides": overrides, "offline": plan.offline, "started_at": run.started_at.isoformat()},
        checksums=_checksums(plan, run.started_at),
        **components,
    )


def worker(plan: Plan, vars: Mapping[str, str], say: Say, trace: Say | None) -> Worker:
    """`vars` are those that `plan` was made with."""
    if plan.definition:
        plan.definition.check_environment()
    return Worker(
        servers_of(plan), plan.name, _run_key(plan), _preparer(plan.path, vars, plan.overrides), say=say, trace=trace
    )


def _preparer(path: Path, vars: Mapping[str, str], own: Mapping[str, str]) -> Prepare:
    def prepare(config: Mapping[str, Any]) -> WorkerEngine:
        overrides = {**config["overrides"], **own}
        offline = config["offline"]
        started_at = datetime.fromisoformat(config["started_at"])
        if path.suffix == ".py":
            plan = plan_spider(path, overrides, offline=offline)
        else:
            definition = load(path, vars=vars, overrides=overrides, started_at=started_at)
            plan = plan_definition(definition, overrides, offline=offline)
        holder = FilesDownloaderMiddleware(holds=True)
        middlewares = holding_files(plan.components["downloader_middlewares"], holder)
        components = plan.components | {"downloader_middlewares": middlewares}
        checksums = _checksums(plan, started_at)
        return WorkerEngine(plan.spider_class(), checksums=checksums, on_approval=holder.release, **components)

    return prepare


def _run_key(plan: Plan) -> str:
    return digest([socket.gethostname(), first_folder(plan.name, plan.settings).resolve(), plan.rules, plan.vars])


def _checksums(plan: Plan, started_at: datetime) -> dict[str, str]:
    """Each under the name that a refusal shows. Values that may be secrets of one machine are left out."""
    settings = plan.settings
    checksums: dict[str, Any] = {
        "the release of Rubberneck": VERSION,
        "the rules": plan.rules,
        "the vars": plan.vars,
        "the names of headers and cookies": [
            sorted(settings.headers),
            sorted(settings.cookies),
            bool(settings.cookie_file),
        ],
        **{f"the setting {name}": getattr(settings, name) for name in _AGREED},
    }
    if definition := plan.definition:
        listed = (*definition.components.downloader_middlewares, *definition.components.spider_middlewares)
        checksums["the middlewares"] = [(spec.name, spec.enabled) for spec in listed]
        # A worker reads lists of start URLs for the hosts that are in scope, and the files of lookups.
        starts = list(definition.lookups.values())
        if settings.allowed_domains != "any":
            starts += definition.start_urls
        for start in starts:
            for path in seed_files(start, run_values(started_at)):
                checksums[f"the file {path.name}"] = file_checksum(path)
    return {name: digest(value) for name, value in checksums.items()}
