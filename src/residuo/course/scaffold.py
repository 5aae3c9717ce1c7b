"""Starting a course from the bundled one, or an assignment from an example."""

import keyword
import re
import secrets
import tomllib
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template

from ..atomic import write_atomically
from ..errors import UsageError
from ..messages.staff import translate
from ..text.names import module_of
from . import bundled
from .bundled import BUNDLED
from .folder import CONFIG, LAST_SETTINGS, Course

STARTERS = files(__package__) / "starters"
LEFT_BY_THE_SYSTEM = "lost+found", "desktop.ini", "thumbs.db"


def make_course(
    folder: Path,
    language: str,
    seed: int | None = None,
    names: Sequence[str] | None = None,
    timezone: str | None = None,
) -> Course:
    """Starts a course with the bundled assignments of those names; by default, all."""
    if folder.exists() and (not folder.is_dir() or any(map(_is_content, folder.iterdir()))):
        raise UsageError(translate("course.not_empty", folder=folder))
    shipped = bundled.shipped()
    names = bundled.assignments_in(shipped) if names is None else names
    bundled.require_shipped(shipped, names)
    _copy_assignments(folder, shipped, names)
    settings = {
        "Residuo.language": f'"{language}"',
        "Residuo.languages": f'["{language}"]',
        "Residuo.seed": str(new_seed() if seed is None else seed),
    }
    if timezone:
        settings["Residuo.timezone"] = f'"{timezone}"'
    if not names:  # then it need not be about linear models
        words = re.findall(r"\w+", folder.resolve().name.lower())
        settings["CourseDirectory.course_id"] = f'"{"-".join(words) or "course"}"'
    _write_settings(folder, settings)
    if not (folder / ".gitignore").exists():
        (folder / ".gitignore").write_bytes((STARTERS / "gitignore.txt").read_bytes())
    return Course.open(folder)


def holds_course(folder: Path) -> bool:
    """Whether a course is there, even one that has lost its settings or is nbgrader's."""
    has_our_files = any(
        (folder / name).exists() for name in (CONFIG, LAST_SETTINGS, bundled.RECORD)
    )
    return has_our_files or any(folder.glob("source/*/*.ipynb"))


def require_room_for_course(folder: Path) -> None:
    """Stops if the folder holds anything of its owner's."""
    if files := sorted(filter(_is_content, folder.iterdir())):
        raise UsageError(translate("no_course.has_files", folder=folder, file=files[0].name))


def _copy_assignments(folder: Path, shipped: bundled.Files, names: Sequence[str]) -> None:
    """Each file goes into the course, and into its record, from which upgrades are merged."""
    for name in bundled.AUTHORED:
        (folder / name).mkdir(parents=True)
    for path in bundled.with_needs(shipped, bundled.own_files(shipped, *names)):
        write_atomically(folder / path, shipped[path])
        write_atomically(folder / bundled.RECORD / path, shipped[path])
    write_atomically(folder / bundled.STAMP, bundled.stamp(shipped))


def _write_settings(folder: Path, changes: dict[str, str]) -> None:
    """The bundled course's settings, with other code for some of their values.

    A setting that is commented out there comes into force.
    """
    config = (BUNDLED / CONFIG).read_text(encoding="utf-8")
    for name, value in changes.items():
        config = re.sub(rf"(?m)^(?:# )?(c\.{name} = ).*", rf"\g<1>{value}", config)
    (folder / CONFIG).write_text(config, encoding="utf-8")


def new_seed() -> int:
    return secrets.randbits(48)


def _is_content(path: Path) -> bool:
    """A folder counts as empty if it has only hidden files and a virtual environment."""
    if path.name.lower() in LEFT_BY_THE_SYSTEM:
        return False
    is_hidden = path.name.startswith(".") and path.name != bundled.RECORD
    return not is_hidden and not (path / "pyvenv.cfg").exists()


def require_free(course: Course, name: str, own_suite: bool = False) -> None:
    """Stops unless a new assignment may take that name.

    `own_suite` leaves room for a grader that was written ahead of its notebook.
    """
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name) or keyword.iskeyword(name):
        raise UsageError(translate("course.bad_name"))
    module = module_of(name)
    paths = [course.stage("source") / name, course.root / course.statement(name)]
    if not own_suite:
        code = f"graders/{module}", f"graders/{module}.py", f"reference/{module}.py"
        paths += [course.root / path for path in code]
    for path in paths:
        if path.exists():
            raise UsageError(translate("course.name_taken", path=path))


def make_assignment(course: Course, name: str) -> list[Path]:
    """Writes a handout, a reference and a grader to start from, and returns their paths."""
    require_free(course, name)
    module = module_of(name)
    targets = {
        "statement.txt": course.root / "assignments" / f"{name}.md",
        "reference.txt": course.root / "reference" / f"{module}.py",
        "grader.txt": course.root / "graders" / f"{module}.py",
    }
    languages = sorted({course.settings.language, *course.settings.languages})
    values = {"module": module, **_example_texts(name, languages)}
    for starter, path in targets.items():
        template = Template((STARTERS / starter).read_text(encoding="utf-8"))
        path.parent.mkdir(exist_ok=True)
        path.write_text(template.substitute(values), encoding="utf-8")
    return list(targets.values())


def _example_texts(title: str, languages: Sequence[str]) -> dict[str, str]:
    """The example's task and the hint of its mistake, in each language."""
    words = tomllib.loads((STARTERS / "texts.toml").read_text(encoding="utf-8"))
    tasks, hints = [], []
    for language in languages:
        task = f"# {title}\n\n{words[language]['task']}"
        if len(languages) > 1:
            task = f'<!-- #region lang="{language}" -->\n{task}\n<!-- #endregion -->'
        tasks.append(task)
        hints.append(f'    {language}="{words[language]["hint"]}",')
    return {"text": "\n\n".join(tasks), "hints": "\n".join(hints)}
