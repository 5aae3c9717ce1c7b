"""Packing selfcheck.pyz: the engine's own comparison code, and public examples to use it on."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .. import compare
from ..authoring import Exercise
from ..authoring.exercises import Kind
from ..compare.values import encode
from ..course.keys import replace_cases
from ..course.snippets import Snippet
from ..errors import UsageError
from ..judge.examiner import Examiner
from ..messages import wording

EXPORTS = """\
from .comparison import *
from .drawn import *
from .problems import *
from .projections import *
from .selfcheck import self_check
"""


def pack_self_check(examiner: Examiner) -> bytes:
    exercises = [e for e in examiner.assignment.exercises if e.kind is not Kind.WRITTEN]
    language = examiner.assignment.language
    examples = {
        "language": language,
        "catalogue": wording(language).catalogue,
        "exercises": {e.id: encode(_public_facts(examiner, e)) for e in exercises},
    }
    files = {
        file.name: file.read_bytes() for file in sorted(Path(compare.__path__[0]).glob("*.py"))
    }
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


def _public_facts(examiner: Examiner, exercise: Exercise) -> dict[str, Any]:
    """Only functions have examples: the expected value of a variable is the graded answer."""
    calls = examiner.calls(exercise)
    arguments = [calls.arguments[i] for i in calls.public]
    facts = {"names": exercise.names, "options": exercise.options, "arguments": arguments}
    if not arguments or (exercise.custom_check and not exercise.check_is_public):
        return facts | {"rights": ()}
    key = replace_cases(calls.key, calls.public)
    return facts | {
        "cases": key.cases,
        "rights": key.rights,
        "mistakes": key.mistakes,
        "by_part": key.by_part,
        "check": _public_check(examiner, exercise),
        "hints": {
            m.id: m.hint.get(examiner.assignment.language) for m in exercise.mistakes.values()
        },
    }


def _public_check(examiner: Examiner, exercise: Exercise) -> str:
    if not exercise.custom_check:
        return ""
    snippet = Snippet(examiner.assignment.code, exercise.custom_check, "check")
    if any(module.startswith("reference") for module in snippet.modules):
        place = examiner.assignment.code.relative(exercise.origin)
        raise UsageError(
            f"{place}: students can read a public check, so it may not use reference/."
        )
    return snippet.text.replace("from residuo.authoring ", "from selfcheck ")
