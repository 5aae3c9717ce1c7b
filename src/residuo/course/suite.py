"""Collecting the exercises that an assignment's files in graders/ declare, and checking them."""

import inspect
import re
from collections.abc import Collection

from ..authoring import Exercise
from ..authoring.exercises import Kind
from ..authoring.per_student import PER_STUDENT
from ..errors import UsageError
from ..messages.staff import translate
from ..text.names import module_of
from .loader import CourseCode

ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,49}")


def load_suite(code: CourseCode, assignment: str, per_student: bool = False) -> dict[str, Exercise]:
    """Imports its module, or each module of its package, and returns the exercises by id."""
    package = f"graders.{module_of(assignment)}"
    files = sorted((code.root / "graders" / module_of(assignment)).glob("[!_.]*.py"))
    suite: dict[str, Exercise] = {}
    names = [package, *(f"{package}.{file.stem}" for file in files)]
    token = PER_STUDENT.set(per_student)
    try:
        modules = [code.load(name) for name in names]
    finally:
        PER_STUDENT.reset(token)
    for module in modules:
        for member in vars(module).values():
            if isinstance(member, Exercise) and suite.setdefault(member.id, member) is not member:
                raise UsageError(
                    translate(
                        "suite.duplicate", place=code.relative(member.origin), id=repr(member.id)
                    )
                )
    return suite


def fault_in(exercise: Exercise, ids: Collection[str]) -> str | None:
    """The first thing that is wrong with its declaration. `ids` are those of the assignment."""
    if not ID.fullmatch(exercise.id):
        return translate("suite.bad_id")
    if not isinstance(exercise.points, int | float) or not exercise.points >= 0:
        return translate("suite.bad_points")
    if exercise.kind is Kind.FUNCTION and not exercise.draw:
        return translate("suite.no_inputs")
    if exercise.kind in (Kind.RESULT, Kind.PARTS) and exercise.custom_check:
        return translate("suite.check")
    if unknown := set(exercise.plots or ()).difference(ids):
        return translate("suite.plots", id=repr(min(unknown)))
    for code in _pasted(exercise):
        if not inspect.isfunction(code) or not code.__qualname__.isidentifier():
            return translate("suite.nested", code=repr(code))
    return None


def _pasted(exercise: Exercise) -> list[object]:
    """The functions whose source may be pasted into a notebook."""
    has_no_source = exercise.cell or exercise.kind is Kind.CHOICE
    solutions = exercise.solutions[1:] if has_no_source else exercise.solutions
    forms = [form for mistake in exercise.mistakes.values() for form in mistake.forms]
    return [*solutions, *exercise.alternatives, *forms]
