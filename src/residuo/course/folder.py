"""A course folder and the settings in its nbgrader_config.py."""

import difflib
import logging
import math
import os
import sys
from contextlib import chdir, redirect_stdout
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from ..atomic import write_atomically
from ..errors import UsageError
from ..messages import Language
from ..messages.staff import translate
from ..sandbox.environment import OWN, Environment, environment_at
from .bundled import RECORD
from .invalid_values import why_invalid
from .scratch import PROCESS, importing_from

CONFIG = "nbgrader_config.py"
LAST_SETTINGS = "results/store/last_settings.py"
PROJECT = "project.toml"  # beside a project's brief
LAYOUT = "{nbgrader_step}/{student_id}/{assignment_id}"
Stage = Literal["source", "release", "submitted", "autograded", "feedback"]
Share = Annotated[float, Field(ge=0, le=1)]
Amount = Annotated[float, Field(ge=0, le=10**6)]


class SectionDates(BaseModel):
    """One section's dates for an assignment. What it leaves out is as for the whole class."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    opens: str | None = None
    due: str | None = None
    closes: str | None = None


class AssignmentSettings(BaseModel):
    """An entry of `c.Residuo.assignments`. What it leaves out is as for the whole course."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    late_penalty_per_day: Share | None = None
    grace_minutes: Amount | None = None
    weight: Amount | None = None
    groups: bool | None = None
    opens: str | None = None
    closes: str | None = None
    sections: dict[str, SectionDates] = {}
    minutes: Annotated[float, Field(gt=0, le=10**6)] | None = None  # from the first download
    feedback: Literal["verdicts", "none"] = "verdicts"  # until publication
    per_student: bool = False  # of a bundled assignment that offers it
    attempts: Annotated[int, Field(ge=1)] | None = None
    counts: Literal["last", "best"] = "last"
    points: dict[str, Amount] = {}  # by exercise
    drop: tuple[str, ...] = ()


class Settings(BaseModel):
    """The `c.Residuo` section; docs/settings.md describes each entry."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    language: Language = "en"
    languages: tuple[Language, ...] = ()
    seed: int = Field(0, ge=0)
    timeout: float = Field(30, gt=0)
    memory_mb: int = Field(2048, ge=64)
    allow_unconfined: bool = False
    python: str | None = None  # a full path, once the course has been opened
    timezone: str | None = None
    due: dict[str, str] = {}
    late_penalty_per_day: Share = 0
    grace_minutes: Amount = 0
    slip_days: int = Field(0, ge=0, le=1000)
    assignments: dict[str, AssignmentSettings] = {}
    drop_lowest: int = Field(0, ge=0)
    scale: float | None = Field(None, gt=0, le=10**6)

    def of(self, assignment: str) -> AssignmentSettings:
        return self.assignments.get(assignment) or AssignmentSettings()


@dataclass(frozen=True)
class Course:
    """A course folder: where its files are, and what its settings say."""

    root: Path
    settings: Settings
    config: Config
    source: bytes = field(default=b"", repr=False)  # of the settings file in `root`, if it sets any

    @classmethod
    def open(cls, folder: Path, file: str = CONFIG) -> Self:
        folder = folder.resolve()
        source, config, settings = _read_settings(folder, file)
        if file == CONFIG and _sets_nothing(config):
            _require_never_had_settings(folder)
        # nbgrader needs no settings, so many courses have none.
        if not (folder / file).is_file() and not any(folder.glob("source/*/*.ipynb")):
            raise UsageError(translate("course.not_one", folder=folder, file=CONFIG))
        if Path(config.CourseDirectory.get("directory_structure", LAYOUT)) != Path(LAYOUT):
            raise UsageError(translate("course.layout", file=CONFIG, layout=LAYOUT))
        root = (folder / config.CourseDirectory.get("root", ".")).resolve()
        if settings.python:
            python = folder / Path(settings.python).expanduser()
            settings = settings.model_copy(update={"python": str(python)})
        if root != folder or _sets_nothing(config):
            return cls(root, settings, config)
        return cls(root, settings, config, source=source)

    def remember_settings(self) -> None:
        """Keeps a copy of the settings file beside the store, by which its loss is noticed."""
        file, copy = self.root / CONFIG, self.root / LAST_SETTINGS
        try:
            if self.source and (not copy.is_file() or copy.read_bytes() != self.source):
                write_atomically(copy, self.source)
        except OSError as error:
            logging.getLogger("residuo").warning(
                translate("course.no_copy", file=file, cause=error)
            )

    def stage(self, stage: Stage) -> Path:
        """One of nbgrader's folders, wherever the settings put it."""
        return self.root / self.config.CourseDirectory.get(f"{stage}_directory", stage)

    def work(self, stage: Stage, student: str, assignment: str) -> Path:
        """The folder of one student's work on one assignment, at that stage."""
        return self.stage(stage) / student / assignment

    @property
    def environment(self) -> Environment:
        """The Python in which its notebooks run."""
        return environment_at(self.settings.python) if self.settings.python else OWN

    @property
    def course_id(self) -> str:
        return self.config.CourseDirectory.get("course_id") or "default_course"

    @property
    def assignments(self) -> list[str]:
        """The names of the assignments that have a Residuo grader."""
        folder = self.root / "assignments"
        solved = (path for path in folder.glob("*/*.ipynb") if path.stem == path.parent.name)
        return sorted({path.stem for path in (*folder.glob("*.md"), *solved)})

    def statement(self, name: str) -> str:
        """The file that the assignment is written in: Markdown, a solved notebook or a brief."""
        text = f"assignments/{name}.md"
        return text if (self.root / text).is_file() else f"assignments/{name}/{name}.ipynb"

    def is_project(self, name: str) -> bool:
        """Whether it is one of `assignments` that has no solution, and is graded by rubric."""
        return (self.root / "assignments" / name / PROJECT).is_file()

    def is_solved_notebook(self, name: str) -> bool:
        is_notebook = name in self.assignments and self.statement(name).endswith(".ipynb")
        return is_notebook and not self.is_project(name)

    @property
    def every_assignment(self) -> list[str]:
        """The names of all the assignments, with those that are written for nbgrader itself."""
        classic = {path.parent.name for path in self.stage("source").glob("[!.]*/*.ipynb")}
        return sorted(classic.union(self.assignments))

    def require(self, name: str, known: list[str] | None = None) -> None:
        """Stops unless an assignment has that name: one of the `known`, if they are given."""
        known = self.every_assignment if known is None else known
        if name in known:
            return
        if name in self.every_assignment:
            raise UsageError(translate("course.classic", name=name))
        if close := difflib.get_close_matches(name, known, 1):
            advice = translate("unknown_setting.close", name=close[0])
        else:
            advice = translate("course.has", names=", ".join(known) or "—")
        raise UsageError(translate("course.no_assignment", name=repr(name), advice=advice))

    def with_timeout(self, seconds: float | None) -> Self:
        if seconds is None:
            return self
        if not 0 < seconds < math.inf:
            raise UsageError(translate("terminal.option.timeout"))
        return replace(self, settings=self.settings.model_copy(update={"timeout": seconds}))


def _sets_nothing(config: Config) -> bool:
    return not any(config.values())


def _require_never_had_settings(folder: Path) -> None:
    """Stops a course that has lost its settings, where defaults would lift every deadline."""
    has_copy = (folder / LAST_SETTINGS).is_file()
    if not has_copy and not (folder / RECORD).is_dir():  # `init` writes that, and always settings
        return
    exists = (folder / CONFIG).is_file()
    text = translate("settings.empty" if exists else "settings.missing", file=CONFIG)
    if has_copy:
        text += " " + translate("settings.last_copy", copy=LAST_SETTINGS)
    raise UsageError(text)


def _read_settings(folder: Path, file: str) -> tuple[bytes, Config, Settings]:
    """The file's text, all that it sets, and Residuo's part of that."""
    if not (folder / file).is_file():
        return b"", Config(), Settings.model_validate({})
    try:
        source = (folder / file).read_bytes()
        with PROCESS:
            config = _load(folder, file)
        return source, config, Settings(**config.Residuo)
    except ValidationError as error:
        first = error.errors()[0]
        name, *keys = first["loc"]
        place = f"c.Residuo.{name}" + "".join(f"[{key!r}]" for key in keys)
        is_unknown = first["type"] == "extra_forbidden"
        cause = (
            _unknown_setting(*map(str, first["loc"])) if is_unknown else f"{why_invalid(error)}."
        )
        raise UsageError(f"{CONFIG}: {place}: {cause}") from error
    except (Exception, SystemExit) as error:
        raise UsageError(
            translate("course.settings_fail", file=CONFIG, error=repr(error))
        ) from error


def _unknown_setting(*place: str) -> str:
    """Says which setting may be meant. It may be one that belongs at another level."""
    name, assignment = place[-1], repr(place[1]) if place[1:] else "NAME"
    levels: dict[int, type[BaseModel]] = {1: Settings, 3: AssignmentSettings, 5: SectionDates}
    here = list(levels[len(place)].model_fields)
    meant = {key: f"c.Residuo.{key}" for key in Settings.model_fields}
    meant["due"] += f"[{assignment}]"
    for key in AssignmentSettings.model_fields:
        meant[key] = f"c.Residuo.assignments[{assignment}][{key!r}]"
    meant |= {key: key for key in here}
    if close := difflib.get_close_matches(name.lower(), meant, 1):
        advice = translate("unknown_setting.close", name=meant[close[0]])
    else:
        advice = translate("unknown_setting.known", names=", ".join(here))
    return f"{translate('unknown_setting.name', name=name)} {advice}"


def _load(folder: Path, file: str) -> Config:
    """Runs the file as nbgrader would there. What it prints must not mix with our results."""
    stdout = os.dup(1)
    os.dup2(2, 1)  # for the programs that it starts
    try:
        with importing_from(folder), chdir(folder), redirect_stdout(sys.stderr):
            return PyFileConfigLoader(file, path=str(folder)).load_config()
    finally:
        os.dup2(stdout, 1)
        os.close(stdout)
