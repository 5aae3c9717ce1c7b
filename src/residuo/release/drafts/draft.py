"""An assignment that a teacher is working on: her files, her edits, and where they are kept."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from ...atomic import write_atomically
from ...course.bundled import copy_folder
from ...course.folder import Course
from ...course.stored import digest
from ...text.names import is_litter
from .edits import Edit, edits_in

DRAFTS = "results/drafts"


class Draft(BaseModel):
    """What is known of a draft besides its files."""

    solved: str = ""  # the notebooks' names, as she has them
    handout: str = ""
    edits: list[Edit] = []
    revision: int = 0  # it grows with each upload and each edit
    uploaded: int = 0  # the revision that the last upload made
    released: int | None = None  # the revision that the course has, or had
    base: str = ""  # what `version_in_course` gave then


@dataclass(frozen=True)
class DraftFolder:
    """Where a course keeps one draft. Nothing in it is ever imported."""

    course: Course
    name: str

    @property
    def root(self) -> Path:
        return self.course.root / DRAFTS / self.name

    @property
    def files(self) -> Path:
        """The folder in which her notebook runs, with its data."""
        return self.root / "files"

    @property
    def solved(self) -> Path:
        return self.files / "solved.ipynb"

    @property
    def handout(self) -> Path:
        return self.root / "handout.ipynb"

    @property
    def cache(self) -> Path:
        """The folder of what checking it makes, which can be made again."""
        return self.course.root / ".residuo" / "drafts" / self.name

    @property
    def exists(self) -> bool:
        return (self.root / "draft.json").is_file()

    def read(self) -> Draft:
        if not self.exists:
            return Draft()
        return Draft.model_validate_json((self.root / "draft.json").read_bytes())

    def save(self, draft: Draft) -> None:
        write_atomically(self.root / "draft.json", draft.model_dump_json(), durable=True)

    def discard(self) -> None:
        for folder in self.root, self.cache:
            shutil.rmtree(folder, ignore_errors=True)

    def data_files(self) -> list[str]:
        """The paths of her files, from the notebook's folder."""
        files = (file for file in self.files.rglob("*") if file.is_file() and file != self.solved)
        return sorted(file.relative_to(self.files).as_posix() for file in files)

    def version_in_course(self) -> str:
        """Stands for the assignment's files in the course, without reading them."""
        folder = self.course.root / "assignments" / self.name
        files = (file for file in folder.rglob("*") if not is_litter(file.relative_to(folder)))
        states = [file.stat() for file in sorted(files) if file.is_file()]
        facts = [(state.st_size, state.st_mtime_ns) for state in states]
        return digest([repr(facts).encode()]) if facts else ""

    def is_behind(self) -> bool:
        """Whether the course's assignment was made or changed elsewhere since this one began."""
        return self.version_in_course() not in ("", self.read().base)

    def start_from_course(self) -> None:
        """Makes it a draft of the assignment as the course has it."""
        revision = self.read().revision + 1
        self.discard()
        copy_folder(self.course.root / "assignments" / self.name, self.files)
        (self.files / f"{self.name}.ipynb").replace(self.solved)
        draft = Draft(
            solved=f"{self.name}.ipynb",
            edits=edits_in(json.loads(self.solved.read_bytes())),
            revision=revision,
            uploaded=revision,
            released=revision,
            base=self.version_in_course(),
        )
        self.save(draft)


def unreleased_drafts(course: Course) -> list[str]:
    """The names of those that have something that the course has not."""
    names = sorted(file.parent.name for file in (course.root / DRAFTS).glob("*/draft.json"))
    drafts = {name: DraftFolder(course, name).read() for name in names}
    return [name for name, draft in drafts.items() if draft.released != draft.revision]
