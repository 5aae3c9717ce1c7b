"""Starting a course from the bundled one, or an assignment from an example."""

import keyword
import re
import secrets
import shutil
import tomllib
from importlib.resources import files
from pathlib import Path
from string import Template

from ..errors import UsageError
from .folder import CONFIG, Course
from .loader import FOLDERS

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the course as data; in a checkout it is the repository itself.
BUNDLED = PACKAGE / "bundled" if (PACKAGE / "bundled").is_dir() else PACKAGE.parents[1]
STARTERS = files(__package__) / "starters"


def make_course(folder: Path, language: str, seed: int | None = None) -> Course:
    if folder.exists() and (not folder.is_dir() or any(_is_content(p) for p in folder.iterdir())):
        raise UsageError(f"{folder} already exists and is not empty. Choose a new folder.")
    # A checkout may hold real data, which is its owner's choice and not a new course's.
    litter = shutil.ignore_patterns("__pycache__", ".*", "*.csv")
    for name in (*FOLDERS, "assignments"):
        shutil.copytree(BUNDLED / name, folder / name, ignore=litter, copy_function=shutil.copyfile)
    settings = {
        "language": f'"{language}"',
        "languages": f'["{language}"]',
        "seed": secrets.randbits(48) if seed is None else seed,
    }
    config = (BUNDLED / CONFIG).read_text(encoding="utf-8")
    for name, value in settings.items():
        config = re.sub(rf"(?m)^(c\.Residuo\.{name} = ).*", rf"\g<1>{value}", config)
    (folder / CONFIG).write_text(config, encoding="utf-8")
    if not (folder / ".gitignore").exists():
        (folder / ".gitignore").write_bytes((STARTERS / "gitignore.txt").read_bytes())
    return Course.open(folder)


def _is_content(path: Path) -> bool:
    return not path.name.startswith(".") and not (path / "pyvenv.cfg").exists()


def require_free(course: Course, name: str, own_suite: bool = False) -> None:
    """`own_suite` leaves room for a grader that was written ahead of its notebook."""
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name) or keyword.iskeyword(name):
        raise UsageError(
            "Name an assignment with lower-case letters, digits and hyphens: chi-square."
        )
    module = name.replace("-", "_")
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
    module = name.replace("-", "_")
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
