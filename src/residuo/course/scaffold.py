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
from ..text.names import module_of
from . import bundled
from .bundled import BUNDLED
from .folder import CONFIG, Course

STARTERS = files(__package__) / "starters"


def make_course(
    folder: Path, language: str, seed: int | None = None, names: Sequence[str] | None = None
) -> Course:
    """With the bundled assignments of those names; by default, all."""
    if folder.exists() and (not folder.is_dir() or any(_is_content(p) for p in folder.iterdir())):
        raise UsageError(f"{folder} already exists and is not empty. Choose a new folder.")
    ours = bundled.shipped()
    names = bundled.assignments_in(ours) if names is None else names
    bundled.require_shipped(ours, names)
    for name in bundled.AUTHORED:
        (folder / name).mkdir(parents=True)
    for path in bundled.with_needs(ours, bundled.own_files(ours, *names)):
        for root in folder, folder / bundled.RECORD:
            write_atomically(root / path, ours[path])
    write_atomically(folder / bundled.STAMP, bundled.stamp(ours))
    settings = {
        "Residuo.language": f'"{language}"',
        "Residuo.languages": f'["{language}"]',
        "Residuo.seed": new_seed() if seed is None else seed,
    }
    if not names:  # then it need not be about linear models
        words = re.findall(r"\w+", folder.resolve().name.lower())
        settings["CourseDirectory.course_id"] = f'"{"-".join(words) or "course"}"'
    config = (BUNDLED / CONFIG).read_text(encoding="utf-8")
    for name, value in settings.items():
        config = re.sub(rf"(?m)^(c\.{name} = ).*", rf"\g<1>{value}", config)
    (folder / CONFIG).write_text(config, encoding="utf-8")
    if not (folder / ".gitignore").exists():
        (folder / ".gitignore").write_bytes((STARTERS / "gitignore.txt").read_bytes())
    return Course.open(folder)


def new_seed() -> int:
    return secrets.randbits(48)


def _is_content(path: Path) -> bool:
    is_hidden = path.name.startswith(".") and path.name != bundled.RECORD
    return not is_hidden and not (path / "pyvenv.cfg").exists()


def require_free(course: Course, name: str, own_suite: bool = False) -> None:
    """`own_suite` leaves room for a grader that was written ahead of its notebook."""
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name) or keyword.iskeyword(name):
        raise UsageError(
            "Name an assignment with lower-case letters, digits and hyphens: chi-square."
        )
    module = module_of(name)
    code = (
        [] if own_suite else [f"graders/{module}", f"graders/{module}.py", f"reference/{module}.py"]
    )
    taken = [
        course.stage("source") / name,
        *(course.root / p for p in (course.statement(name), *code)),
    ]
    if clash := next((path for path in taken if path.exists()), None):
        raise UsageError(f"{clash} already exists. Choose another name.")


def make_assignment(course: Course, name: str) -> list[Path]:
    require_free(course, name)
    module = module_of(name)
    targets = {
        "statement": course.root / "assignments" / f"{name}.md",
        "reference": course.root / "reference" / f"{module}.py",
        "grader": course.root / "graders" / f"{module}.py",
    }
    languages = sorted({course.settings.language, *course.settings.languages})
    words = tomllib.loads((STARTERS / "texts.toml").read_text(encoding="utf-8"))
    region = '<!-- #region lang="{}" -->\n{}\n<!-- #endregion -->' if languages[1:] else "{1}"
    values = {
        "module": module,
        "text": "\n\n".join(
            region.format(lang, f"# {name}\n\n{words[lang]['task']}") for lang in languages
        ),
        "hints": "\n".join(f'    {lang}="{words[lang]["hint"]}",' for lang in languages),
    }
    for starter, path in targets.items():
        text = Template((STARTERS / f"{starter}.txt").read_text(encoding="utf-8")).substitute(
            values
        )
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
    return list(targets.values())
