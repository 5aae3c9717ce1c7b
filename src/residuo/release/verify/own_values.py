"""Which variables and figures of a solved notebook change with the student's number."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...course.assignment import Assignment
from ...course.code import parsed
from ...course.notebooks import notebook, reference_answers
from ...judge.notebook_grader import NotebookGrader
from ...protocol.records import Script
from ...sandbox.launcher import Launcher
from ...sandbox.session import value_of

FIGURE = re.compile(r"(?<![\w.])\d+(?:\.\d+)?(?:e[-+]?\d+)?(?!\w)")
LONGEST_RESULT = 400  # characters. A longer value is data, in which any figure may turn up


@dataclass(frozen=True)
class Values:
    """What one run of the solved notebook held and showed."""

    held: Mapping[str, tuple[str, ...]]  # each variable's values in turn, encoded
    shown: Sequence[str]  # by cell


@dataclass(frozen=True)
class OwnValues:
    """What the teacher's number gives, and some other number does not."""

    names: set[str]
    held: set[float]  # figures in variables, without their signs
    shown: set[float]  # figures in outputs


def values_of(
    notebook_grader: NotebookGrader, assignment: Assignment, launcher: Launcher
) -> Values:
    """Runs the solved notebook of this assignment, which may be on any number."""
    made = notebook(assignment, reference_answers(assignment))
    code = tuple(cell["source"] for cell in made["cells"] if cell["cell_type"] == "code")
    names = tuple(sorted({name for cell in code for name in parsed(cell).changes()}))
    script = Script(code, variables=names, pictures=False)
    with notebook_grader.session(launcher, script) as session:
        session.fetch(names)
        return Values(
            held={name: tuple(each.value for each in session.versions(name)) for name in names},
            shown=[f"{run.output}\n{run.value}" for run in session.runs],
        )


def own_values(teachers: Values, others: Sequence[Values]) -> OwnValues:
    own = OwnValues(names=set(), held=set(), shown=set())
    for other in others:
        for name, values in teachers.held.items():
            if values != other.held.get(name, values):
                own.names.add(name)
                own.held.update(_figures_held(values) - _figures_held(other.held[name]))
        for text, other_text in zip(teachers.shown, other.shown, strict=False):
            own.shown.update(figures_in(text) - figures_in(other_text))
    return own


def figures_in(text: str) -> set[float]:
    return set(map(float, FIGURE.findall(text)))


def _figures_held(encoded: Sequence[str]) -> set[float]:
    texts = (repr(value_of(value)) for value in encoded)
    return figures_in(" ".join(text for text in texts if len(text) <= LONGEST_RESULT))
