"""Packing selfcheck.pyz: the engine's own comparison code, and public examples to use it on."""

import io
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..authoring import Exercise
from ..authoring.exercises import Kind
from ..compare.matching import AnswerKey, assess
from ..compare.tables import is_keyed
from ..course.keys import replace_cases
from ..course.notebooks import worth
from ..course.snippets import Snippet
from ..errors import UsageError
from ..judge.notebook_grader import NotebookGrader
from ..messages import wording
from ..protocol.encoding import encode
from ..protocol.projections import Model, Opaque

ENGINE = Path(__file__).resolve().parents[1]
SHIPPED = "compare", "inspection", "protocol", "selfcheck"
EXPORTS = """\
from .compare.comparison import *
from .compare.containers import *
from .compare.drawn import *
from .compare.problems import *
from .protocol.projections import *
from .selfcheck.checking import packed, self_check
from .selfcheck.submitting import hand_in

packed()
"""


def pack_self_check(notebook_grader: NotebookGrader) -> bytes:
    exercises = [e for e in notebook_grader.assignment.exercises if e.kind is not Kind.WRITTEN]
    language = notebook_grader.assignment.language
    examples = {
        "assignment": notebook_grader.assignment.name,
        "names": notebook_grader.assignment.names(),
        "language": language,
        "catalogue": wording(language).catalogue,
        "words": sorted(notebook_grader.layouts[0].words),
        "exercises": {e.id: encode(_public_facts(notebook_grader, e)) for e in exercises},
    }
    modules = [file for package in SHIPPED for file in sorted((ENGINE / package).glob("*.py"))]
    modules.append(ENGINE / "messages" / "phrases.py")
    files = {file.relative_to(ENGINE).as_posix(): file.read_bytes() for file in modules}
    files["messages/__init__.py"] = b""
    files |= {"__init__.py": EXPORTS.encode(), "examples.json": encode(examples).encode()}
    return zipped({f"selfcheck/{name}": content for name, content in files.items()})


def zipped(files: Mapping[str, bytes]) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _public_facts(notebook_grader: NotebookGrader, exercise: Exercise) -> dict[str, Any]:
    """Only functions have examples: the expected value of a variable is the graded answer."""
    key = notebook_grader.key(exercise)
    arguments = [key.arguments[i] for i in key.public]
    language, cells = notebook_grader.assignment.language, notebook_grader.layouts[0].cells
    facts = {
        # A name that the notebook already had says nothing of whether this was answered.
        "names": [n for n in exercise.names if not exercise.cell or n not in exercise.cell.held],
        "options": exercise.options,
        "arguments": arguments,
        "points": worth(exercise.points, language),
        "stub": next(cell["source"] for cell in cells if cell["id"] == f"{exercise.id}-answer"),
        "ruled_out": {
            call: rule.hint.get(language, "") for call, rule in exercise.ruled_out.items()
        },
        "form": _form(exercise, key, "\n".join(cell["source"] for cell in cells)),
    }
    if not arguments or (exercise.custom_check and not exercise.check_is_public):
        return facts | {"rights": ()}
    key = replace_cases(key, key.public)
    return facts | {
        "cases": key.cases,
        "rights": key.rights,
        "mistakes": key.mistakes,
        "by_part": key.by_part,
        "manner": key.compare_options,
        "check": _public_check(notebook_grader, exercise),
        "hints": {m.id: m.hint.get(language) for m in exercise.mistakes.values()},
    }


def _form(exercise: Exercise, key: AnswerKey, statement: str) -> Any:
    """A variable's kind of value, emptied of all that the statement does not say."""
    if len(exercise.names) != 1 or exercise.kind is Kind.FUNCTION or key.rights[1:]:
        return None
    # A check of the author's may accept other kinds, unless it unpacks the answer as we do.
    refusal = assess(key, [Opaque("")]).refusals.get(0)
    if exercise.custom_check and isinstance(key.rights[0][0], pd.DataFrame):
        statement = ""  # it may do without some columns
    unpacks = getattr(refusal, "code", "").startswith("kind-")
    return _emptied(key.rights[0][0], statement) if unpacks else None


def _emptied(value: Any, statement: str) -> Any:
    if isinstance(value, Mapping | pd.DataFrame):
        named = [k for k in value if re.search(rf"[`'\"]{re.escape(str(k))}[`'\"]", statement)]
        if isinstance(value, pd.DataFrame):
            return pd.DataFrame(columns=named if not is_keyed(value) else [])
        return {name: _emptied(value[name], statement) for name in named}
    if isinstance(value, Model):
        return Model(value.library, "", True, np.empty(0), np.empty(0))
    if isinstance(value, np.ndarray | pd.Series) and value.dtype.kind in "iuf":
        return np.empty(0)
    return 0.0 if isinstance(value, int | float) else None


def _public_check(notebook_grader: NotebookGrader, exercise: Exercise) -> str:
    if not exercise.custom_check:
        return ""
    snippet = Snippet(notebook_grader.assignment.code, exercise.custom_check, "check")
    if any(module.startswith("reference") for module in snippet.modules):
        place = notebook_grader.assignment.code.relative(exercise.origin)
        raise UsageError(
            f"{place}: students can read a public check, so it may not use reference/."
        )
    return snippet.text.replace("from residuo.authoring ", "from selfcheck ")
