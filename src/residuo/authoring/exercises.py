"""The kinds of exercise, and the decorators that describe one."""

import inspect
import math
import pkgutil
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, Protocol, TypeVar

import numpy as np

from ..compare.options import CompareOptions
from .chance import Chance

Code = Callable[..., Any]
C = TypeVar("C", bound=Code)
Inputs = Callable[[np.random.Generator], Iterable[Any]]
Given = Callable[[], Mapping[str, Any]]
Picked = str | Collection[str] | Mapping[str, str]


class Kind(Enum):
    """What an exercise's answer is."""

    FUNCTION = auto()
    VARIABLE = auto()
    CHOICE = auto()
    PLOT = auto()
    RESULT = auto()  # what its own cells show, print or assign, under any name or none
    PARTS = auto()  # several answers in one cell, each an exercise of its own
    WRITTEN = auto()


def _caller() -> str:
    """The file and line of the grader that called into this module."""
    frame = inspect.currentframe()
    while frame and frame.f_back and frame.f_globals is globals():
        frame = frame.f_back
    return f"{frame.f_code.co_filename}:{frame.f_lineno}" if frame else ""


@dataclass(frozen=True)
class Mistake:
    """A typical wrong answer. Each of its `forms` is code that makes it."""

    id: str
    credit: float  # the share of the points that it still earns
    hint: Mapping[str, str]  # by language
    forms: list[Code]
    origin: str = field(default_factory=_caller)


@dataclass(frozen=True)
class RubricItem:
    """One line of a rubric, with its text by language."""

    points: float
    text: Mapping[str, str]


@dataclass(frozen=True)
class SolvedCell:
    """The solution of an exercise that is marked in a notebook."""

    source: str
    results: tuple[Any, ...] = ()  # the right ones, unless it defines a function
    held: tuple[str, ...] = ()  # those of its names that students have before it
    others: tuple[str, ...] = ()  # what else it defines or changes, but for later answers
    task: str = ""  # what students are told of it
    alternatives: tuple[str, ...] = ()  # other right cells, which the teacher wrote
    functions: tuple[Code, ...] = ()  # of a function: each gives other right results
    chance: Chance | None = None  # if its answer depends on random draws


class ReferenceRunner(Protocol):
    """Runs the teacher's code for one exercise: a suite's here, and a notebook's in the sandbox."""

    def session(self) -> AbstractContextManager[object]:
        """Calls that are made within it share whatever has to be started for them."""

    def result_of(self, code: Code, convention: Code | None = None) -> Any:
        """What one solution or mistake of a variable, a choice or a plot gives, as plain data."""

    def other_results(self) -> Sequence[Any]:
        """Right results that none of the exercise's solutions gives."""

    def changes_arguments(self, case: str) -> bool:
        """Whether a function's reference changes these encoded arguments in place."""


@dataclass(eq=False)
class Exercise:
    """Made by `function`, `variable`, `choice`, `plot` or `written`, or by a mark in a notebook."""

    kind: Kind
    id: str
    points: float
    names: tuple[str, ...] = ()
    bonus: bool = False  # its points count for the score, and not for the maximum
    solutions: list[Code] = field(default_factory=list)  # the reference comes first
    alternatives: list[Code] = field(default_factory=list)
    mistakes: dict[str, Mistake] = field(default_factory=dict)
    draw: Inputs | None = None
    examples: Inputs | None = None  # the public cases, where those of `draw` may not be shown
    given: Given = dict  # while it is that, loading makes it the notebook's variables
    custom_check: Code | None = None
    check_is_public: bool = False
    by_part: bool = False
    options: tuple[str, ...] = ()
    follows: tuple[str, ...] = ()
    labelled: bool = False
    conventions: list[Code] = field(default_factory=list)
    ruled_out: dict[str, Mistake] = field(default_factory=dict)  # by the call's dotted name
    option_hints: dict[str, Mistake] = field(default_factory=dict)
    model_answer: Mapping[str, str] = field(default_factory=dict)
    rubric: tuple[RubricItem, ...] = ()
    plots: tuple[str, ...] | None = None  # the exercises whose figures a written answer is about
    typed: bool = False  # its value may be typed in, with nothing that computes or shows it
    manual: str = ""  # why a person grades this code, if one does
    parts: tuple["Exercise", ...] = ()  # which share its cell and its points
    stub: str = ""  # what students start from, where the kind of answer does not tell
    compare_options: CompareOptions = field(default_factory=CompareOptions)
    cell: SolvedCell | None = None
    runner: ReferenceRunner = field(init=False, repr=False)  # set when its assignment is loaded
    origin: str = field(default_factory=_caller)

    def inputs(self, draw: Inputs) -> Inputs:
        """Yields the arguments of each call; what it draws from the generator is hidden."""
        self.draw = draw
        self.examples = None
        return draw

    def alternative(self, code: C) -> C:
        """Another way to write a right answer. `residuo verify` proves that it passes."""
        self.alternatives.append(code)
        return code

    def also_right(self, code: C) -> C:
        """Another convention: its values differ from the reference's and earn full marks too."""
        self.solutions.append(code)
        return code

    def convention(self, code: C) -> C:
        """Another convention, as a dict of the arguments that it changes.

        It applies to the reference and to each mistake, wherever they take such an argument.
        """
        self.conventions.append(code)
        return code

    def rule_out(self, *calls: str, credit: float = 0, **hint: str) -> None:
        """An answer may not use these functions, classes or packages, such as "numpy.polyfit"."""
        if self.kind not in (Kind.FUNCTION, Kind.VARIABLE) or not 0 <= credit < 1:
            raise ValueError("`rule_out` is for functions and variables, with a credit below 1")
        for call in calls:
            pkgutil.resolve_name(call)
            self.ruled_out[call] = Mistake("ruled-out", credit=credit, hint=hint, forms=[])

    def hint(self, option: str, **hint: str) -> None:
        """What a student reads who picks this option wrongly, or wrongly leaves it out."""
        if option not in self.options:
            raise ValueError(f"{option!r} is not among the options of exercise {self.id!r}")
        self.option_hints[option] = Mistake(f"option-{option}", credit=0, hint=hint, forms=[])

    @property
    def judged_parts(self) -> tuple["Exercise", ...]:
        """The exercises that have an answer key: its parts, or else itself."""
        return self.parts or (self,)

    @property
    def hinted(self) -> list[Mistake]:
        """All that has a hint of the author's."""
        return [*self.mistakes.values(), *self.ruled_out.values(), *self.option_hints.values()]

    def mistake(self, id: str, credit: float = 0, **hint: str) -> Callable[[C], C]:
        """A typical wrong answer, its share of the points and its hint (`es=`, `en=`).

        Given an id that the exercise already has and nothing else, it adds a form of that mistake.
        """
        if id in self.mistakes and (hint or credit):
            raise ValueError(f"duplicate mistake id {id!r} in exercise {self.id!r}")
        if not 0 <= credit < 1:
            raise ValueError("a mistake's credit is a share of the points, from 0 to below 1")
        if id not in self.mistakes:
            self.mistakes[id] = Mistake(id, credit=credit, hint=hint, forms=[])

        def add(code: C) -> C:
            self.mistakes[id].forms.append(code)
            return code

        return add

    def check(self, code: C) -> C:
        """Replaces the comparison. It gets the answer first, and raises `Wrong` to refuse it."""
        self.custom_check = code
        return code

    def public_check(self, code: C) -> C:
        """A `check` that gives nothing away, so that students' self-check runs it too."""
        self.check_is_public = True
        return self.check(code)


MARKED: ContextVar[Mapping[str, Exercise]] = ContextVar("marked")  # while a suite is being loaded


def marked(id: str) -> Exercise:
    """The exercise that a mark of the assignment's solved notebook makes, to be decorated."""
    known = MARKED.get({})
    if id not in known:
        raise ValueError(f"the notebook marks no exercise {id!r}, but {', '.join(known) or 'none'}")
    return known[id]


def function(
    id: str,
    solution: Code,
    *,
    points: float,
    bonus: bool = False,
    name: str = "",
    by_part: bool = False,
) -> Exercise:
    """The student defines a function, named like `solution` unless `name` says otherwise."""
    names = (name or solution.__name__,)
    return Exercise(
        Kind.FUNCTION, id, points, names=names, bonus=bonus, solutions=[solution], by_part=by_part
    )


def variable(
    id: str,
    names: str | Sequence[str],
    solution: Code,
    *,
    points: float,
    bonus: bool = False,
    given: Given = dict,
    by_part: bool = False,
    typed: bool = False,
) -> Exercise:
    """The student defines one variable or several, which `solution` computes from `given`."""
    names = (names,) if isinstance(names, str) else tuple(names)
    return Exercise(
        Kind.VARIABLE,
        id,
        points,
        names=names,
        bonus=bonus,
        solutions=[solution],
        given=given,
        by_part=by_part,
        typed=typed,
    )


def choice(
    id: str,
    name: str,
    solution: Code | Picked,
    *,
    options: Sequence[str],
    points: float,
    bonus: bool = False,
    given: Given = dict,
    by_part: bool = False,
) -> Exercise:
    """The student picks an option, a set of options, or an option for each key of a dict."""
    return Exercise(
        Kind.CHOICE,
        id,
        points,
        names=(name,),
        bonus=bonus,
        solutions=[solution if callable(solution) else _constant(solution)],
        given=given,
        by_part=by_part,
        options=tuple(options),
    )


def _constant(picked: Picked) -> Code:
    def answer() -> Picked:
        return set(picked) if isinstance(picked, list | tuple) else picked

    return answer


def plot(
    id: str,
    solution: Code,
    *,
    points: float,
    bonus: bool = False,
    given: Given = dict,
    follows: Sequence[str] = (),
    labelled: bool = False,
) -> Exercise:
    """The student draws something. It must show the solution's data, unless it has a `check`."""
    return Exercise(
        Kind.PLOT,
        id,
        points,
        bonus=bonus,
        solutions=[solution],
        given=given,
        follows=tuple(follows),
        labelled=labelled,
    )


def written(
    id: str,
    *,
    points: float,
    bonus: bool = False,
    rubric: Sequence[RubricItem] = (),
    plots: Sequence[str] | None = None,
    **model_answer: str,
) -> Exercise:
    """The student writes, and a person grades with the model answer (`es=`, `en=`) at hand."""
    if not all(isinstance(each, RubricItem) for each in rubric):
        raise ValueError('a rubric is a list such as [item(1, en="Gives the units")]')
    if any(abs(each.points) > points for each in rubric):
        raise ValueError(f"an item of the rubric is worth more than the {points:g} of {id!r}")
    if isinstance(plots, str):
        plots = [plots]
    about = None if plots is None else tuple(plots)
    return Exercise(
        Kind.WRITTEN,
        id,
        points,
        bonus=bonus,
        model_answer=model_answer,
        rubric=tuple(rubric),
        plots=about,
    )


def item(points: float, **text: str) -> RubricItem:
    """A line of a rubric (`es=`, `en=`). If none gives points, they come off full marks."""
    if not math.isfinite(points) or not any(text.values()):
        raise ValueError("an item of a rubric needs its points and a text, `es=` or `en=`")
    return RubricItem(points, text)
