"""The application layer: every operation of the product, with results as data, and the words that show them.

Each name is imported at first use, so that a command pays only for what it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from declarative.app.accepting import Acceptance as Acceptance
    from declarative.app.agents import AGENTS_PATIENCE as AGENTS_PATIENCE
    from declarative.app.agents import all_secrets as all_secrets
    from declarative.app.agents import objections as objections
    from declarative.app.agents import refusal as refusal
    from declarative.app.agents import working_for_agent as working_for_agent
    from declarative.app.alerts import Alerts as Alerts
    from declarative.app.alerts import alerts_of as alerts_of
    from declarative.app.alerts import key_choices as key_choices
    from declarative.app.alerts import with_alerts as with_alerts
    from declarative.app.alerts import with_hidden_addresses as with_hidden_addresses
    from declarative.app.browsing import RowIndex as RowIndex
    from declarative.app.definitions import ChangedOnDisk as ChangedOnDisk
    from declarative.app.definitions import SavedText as SavedText
    from declarative.app.definitions import check as check
    from declarative.app.definitions import find_definitions as find_definitions
    from declarative.app.definitions import is_definition_name as is_definition_name
    from declarative.app.definitions import is_within as is_within
    from declarative.app.definitions import read as read
    from declarative.app.definitions import read_seconds as read_seconds
    from declarative.app.definitions import save as save
    from declarative.app.definitions import stand_in as stand_in
    from declarative.app.drafting import draft as draft
    from declarative.app.drafting import examples_of as examples_of
    from declarative.app.drafting import file_name_for as file_name_for
    from declarative.app.drafting import starting_text as starting_text
    from declarative.app.drafting import with_login as with_login
    from declarative.app.drafting import with_own_output as with_own_output
    from declarative.app.faults import Fault as Fault
    from declarative.app.faults import fault_of as fault_of
    from declarative.app.folder import check_outputs as check_outputs
    from declarative.app.folder import definition_path as definition_path
    from declarative.app.folder import inside as inside
    from declarative.app.folder import site_inside as site_inside
    from declarative.app.installation import Gil as Gil
    from declarative.app.installation import installed_parts as installed_parts
    from declarative.app.misfires import last_misfire as last_misfire
    from declarative.app.parallel import run_together as run_together
    from declarative.app.process import RunProcess as RunProcess
    from declarative.app.reading import language_reference as language_reference
    from declarative.app.reading import main_content as main_content
    from declarative.app.reading import web_address as web_address
    from declarative.app.schedules import AT_ONCE as AT_ONCE
    from declarative.app.schedules import PATIENCE as PATIENCE
    from declarative.app.schedules import AlreadyServed as AlreadyServed
    from declarative.app.schedules import Schedules as Schedules
    from declarative.app.several import check_reports as check_reports
    from declarative.app.several import expand_folders as expand_folders
    from declarative.app.several import scheduled_users as scheduled_users
    from declarative.app.several import sites_in as sites_in
    from declarative.app.several import vars_by_site as vars_by_site
    from declarative.app.several import write_reports as write_reports
    from declarative.app.site import Site as Site
    from declarative.app.standing import Standing as Standing
    from declarative.app.standing import last_standing as last_standing
    from declarative.app.stored import ListedRun as ListedRun
    from declarative.app.stored import UnreadableRun as UnreadableRun
    from declarative.app.timing import next_run as next_run
    from declarative.app.unsaved import ChangedElsewhere as ChangedElsewhere
    from declarative.app.unsaved import keep_unsaved as keep_unsaved
    from declarative.app.unsaved import list_unsaved as list_unsaved
    from declarative.app.unsaved import read_unsaved as read_unsaved
    from declarative.authoring.init import Account as Account
    from declarative.authoring.init import Draft as Draft
    from declarative.authoring.init.login import PASSWORD_VARIABLE as PASSWORD_VARIABLE
    from declarative.authoring.init.login import LoginNeeded as LoginNeeded
    from declarative.authoring.init.login import LoginRefused as LoginRefused
    from declarative.authoring.init.wording import doubt_text as doubt_text
    from declarative.authoring.recording.differences import Difference as Difference
    from declarative.authoring.recording.folder import RecordedPage as RecordedPage
    from declarative.authoring.repair import Proposal as Proposal
    from declarative.authoring.trial.trial import FailedTrial as FailedTrial
    from declarative.authoring.trial.trial import Trial as Trial
    from declarative.client.parsing import Link as Link
    from declarative.definition import DefinitionError as DefinitionError
    from declarative.definition import Diagnostic as Diagnostic
    from declarative.definition import schema as schema
    from declarative.practice import PracticeSite as PracticeSite
    from declarative.practice import books_definition as books_definition
    from declarative.runs.alarm import loading_alarm as loading_alarm
    from declarative.runs.findings import Finding as Finding
    from declarative.runs.options import Mode as Mode
    from declarative.runs.options import RunOptions as RunOptions
    from declarative.runs.result import Result as Result
    from rubberneck.files import write_bytes as write_bytes
    from rubberneck.logger import printable as printable
    from rubberneck.model import Note as Note
    from rubberneck.model import Secrets as Secrets
    from rubberneck.registry import suggest as suggest

_EXPORTS = {
    "declarative.app.browsing": ("RowIndex",),
    "declarative.app.definitions": (
        "ChangedOnDisk",
        "SavedText",
        "check",
        "find_definitions",
        "is_definition_name",
        "is_within",
        "read",
        "read_seconds",
        "save",
        "stand_in",
    ),
    "declarative.app.drafting": (
        "draft",
        "examples_of",
        "file_name_for",
        "starting_text",
        "with_login",
        "with_own_output",
    ),
    "declarative.app.faults": ("Fault", "fault_of"),
    "declarative.app.installation": ("Gil", "installed_parts"),
    "declarative.app.process": ("RunProcess",),
    "declarative.app.misfires": ("last_misfire",),
    "declarative.app.parallel": ("run_together",),
    "declarative.app.schedules": ("AT_ONCE", "PATIENCE", "AlreadyServed", "Schedules"),
    "declarative.app.several": (
        "check_reports",
        "expand_folders",
        "scheduled_users",
        "sites_in",
        "vars_by_site",
        "write_reports",
    ),
    "declarative.app.standing": ("Standing", "last_standing"),
    "declarative.app.timing": ("next_run",),
    "declarative.app.agents": ("AGENTS_PATIENCE", "all_secrets", "objections", "refusal", "working_for_agent"),
    "declarative.app.folder": ("check_outputs", "definition_path", "inside", "site_inside"),
    "declarative.app.reading": ("language_reference", "main_content", "web_address"),
    "declarative.app.alerts": ("Alerts", "alerts_of", "key_choices", "with_alerts", "with_hidden_addresses"),
    "declarative.app.site": ("Site",),
    "declarative.app.accepting": ("Acceptance",),
    "declarative.app.stored": ("ListedRun", "UnreadableRun"),
    "declarative.app.unsaved": ("ChangedElsewhere", "keep_unsaved", "list_unsaved", "read_unsaved"),
    "declarative.authoring.init": ("Account", "Draft"),
    "declarative.authoring.init.login": ("PASSWORD_VARIABLE", "LoginNeeded", "LoginRefused"),
    "declarative.authoring.init.wording": ("doubt_text",),
    "declarative.authoring.recording.differences": ("Difference",),
    "declarative.authoring.recording.folder": ("RecordedPage",),
    "declarative.authoring.repair": ("Proposal",),
    "declarative.authoring.trial.trial": ("FailedTrial", "Trial"),
    "declarative.client.parsing": ("Link",),
    "declarative.definition": ("DefinitionError", "Diagnostic", "schema"),
    "declarative.practice": ("PracticeSite", "books_definition"),
    "declarative.runs.alarm": ("loading_alarm",),
    "declarative.runs.findings": ("Finding",),
    "declarative.runs.options": ("Mode", "RunOptions"),
    "declarative.runs.result": ("Result",),
    "rubberneck.files": ("write_bytes",),
    "rubberneck.logger": ("printable",),
    "rubberneck.model": ("Note", "Secrets"),
    "rubberneck.registry": ("suggest",),
}


def __getattr__(name: str) -> Any:
    for module, names in _EXPORTS.items():
        if name in names:
            return getattr(import_module(module), name)
    raise AttributeError(f"module 'declarative.app' has no attribute '{name}'")
