"""Sets what a definition reads from its recordings today beside what was recorded."""

from dataclasses import dataclass
from pathlib import Path

from declarative.authoring.recording.differences import Difference, differences
from declarative.authoring.recording.folder import RecordedPage, folder_of, read_folder
from declarative.authoring.recording.replay import replay
from declarative.definition import Definition
from rubberneck.errors import RubberneckError
from rubberneck.system import shell_word


@dataclass(frozen=True, slots=True)
class Comparison:
    """`differences` has those of each page that has any, by its name. `unrecorded` names page types."""

    folder: Path
    pages: list[RecordedPage]
    differences: dict[str, list[Difference]]
    unrecorded: list[str]


def compare(definition: Definition) -> Comparison:
    path = definition.path
    folder = folder_of(path)
    found = read_folder(folder)
    if found is None or not found[1]:
        raise RubberneckError(f"{path} has no recordings; make some with: rubberneck-yaml record {shell_word(path)}")
    run, recordings = found
    by_page = {}
    for recording, replayed in zip(recordings, replay(path, run, recordings), strict=True):
        if different := differences(recording, replayed):
            by_page[recording.name] = different
    recorded_types = {recording.page_type for recording in recordings}
    unrecorded = [name for name in definition.pages if name not in recorded_types]
    return Comparison(folder, [RecordedPage.of(recording) for recording in recordings], by_page, unrecorded)
