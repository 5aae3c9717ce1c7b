"""What the trusted side asks of a worker, and what it may answer."""

from __future__ import annotations

from dataclasses import dataclass

from .projections import Panel


@dataclass(frozen=True)
class Replacement:
    """A right answer to one exercise, which a second run uses in place of the student's.

    The values come from running `solution`, or else from `values`.
    """

    names: tuple[str, ...]
    cells: tuple[int, ...] = ()  # after which it sets variables; a function holds throughout
    solution: tuple[str, ...] = ()  # cells of the solved notebook, ending with the exercise's own
    values: str = ""  # an encoded dict
    keeps_form: bool = False  # the values go in the student's own kind of container
    whole_state: bool = False  # also generators, the student's copies of the value, and `others`
    others: tuple[str, ...] = ()  # more names that take the solution's values


@dataclass(frozen=True)
class Script:
    """The first request: the notebook's code, and what to watch while it runs."""

    cells: tuple[str, ...]
    functions: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()
    given: tuple[str, ...] = ()  # released cells, to stand in for those that the student deleted
    data: tuple[str, ...] = ()  # files in the scratch folder that foreign paths are led to
    may_guess_files: bool = False  # an unknown file's name may stand for one of those
    pictures: bool = True
    like_jupyter: bool = False  # a cell ends at its first error
    tests: tuple[int, ...] = ()  # the cells that an instructor wrote to test answers
    answers: tuple[int, ...] = ()  # the cells that those test
    replacements: tuple[Replacement, ...] = ()
    ruled_out: tuple[str, ...] = ()  # library calls that some variable may not come from
    stop: int = -1  # the first cell that is not run, so that its edits can be
    older_libraries: bool = False  # pandas 2 is imitated
    result_cells: tuple[int, ...] = ()  # those that report the values that they show and assign
    prefix: tuple[str, ...] = ()  # the teacher's leading cells, which may be run once for a class


@dataclass(frozen=True)
class Obstacle:
    """A sign that code may have worked on the student's machine, though it does not here."""

    kind: str  # a key of the message catalogue, after "obstacle."
    line: str = ""  # the student's own
    library: str = ""  # whose version matters


@dataclass(frozen=True)
class Raised:
    """An exception in the student's code, or the limit that stopped it."""

    kind: str
    text: str = ""
    line: str = ""  # the student's own line at which it was raised
    inside: str = ""  # the student's function that holds that line
    binds: tuple[str, ...] = ()  # the names that the failed statement would have defined
    too_early: bool = False  # a NameError whose name the notebook defines further down
    library: str = ""  # the package in which it was raised
    missing: str = ""  # a name that was needed here, and that this earlier failure left undefined
    obstacles: tuple[Obstacle, ...] = ()


@dataclass(frozen=True)
class Statement:
    """One entry of the trace: what a top-level statement did with the notebook's global names.

    One that failed is listed with what it would have done.
    """

    lines: tuple[int, ...] = ()  # its first and its last, from 1
    reads: tuple[str, ...] = ()  # itself, or through the notebook's functions
    writes: tuple[str, ...] = ()
    mutates: tuple[str, ...] = ()  # changes in place; drawing from a generator is such a change
    is_import: bool = False
    is_random: bool = False  # it seeded a random generator, or drew from one
    failure: int = -1  # its place in the cell's failures, if it failed
    obstacles: tuple[Obstacle, ...] = ()
    ruled_out: tuple[str, ...] = ()  # the calls that it made, of those that the script names

    @property
    def changes(self) -> tuple[str, ...]:
        return self.writes + self.mutates


class How:
    """The ways in which a cell gives a value."""

    DISPLAYED = "displayed"
    PRINTED = "printed"  # an object that is neither a text nor a number
    TEXT = "text"  # all the rest of what one statement printed
    PREVIEWED = "previewed"  # a variable, by a method such as `head`
    ASSIGNED = "assigned"
    COMPUTED = "computed"  # by an expression whose value was dropped


@dataclass(frozen=True)
class Shown:
    """A value that a statement displayed, printed or assigned."""

    step: int  # the statement of its cell
    value: str  # encoded
    how: str  # one of `How`
    name: str = ""  # of the variable
    label: str = ""  # the words that were printed before it
    rows: int = 0  # of a long table that `value` summarises; -1 if it holds its first rows


@dataclass(frozen=True)
class CellRun:
    """What running one cell showed, printed and drew, with the trace of its statements."""

    output: str = ""
    value: str = ""  # the last expression, as Jupyter would show it
    failures: tuple[Raised, ...] = ()
    images: tuple[str, ...] = ()
    panels: tuple[Panel, ...] = ()
    notes: tuple[str, ...] = ()  # keys of the message catalogue
    statements: tuple[Statement, ...] = ()
    shown: tuple[Shown, ...] = ()

    @property
    def binds(self) -> set[str]:
        """The global names that it defines or changes, other than by importing."""
        acting = (statement for statement in self.statements if not statement.is_import)
        return {name for statement in acting for name in statement.changes}

    @property
    def needs(self) -> set[str]:
        return {name for statement in self.statements for name in statement.reads}


@dataclass(frozen=True)
class Version:
    """Something that a name stood for at some point of the notebook."""

    cell: int
    step: int  # the statement of that cell
    value: str = ""  # encoded; empty for a function, which stays in the worker
    reads: tuple[str, ...] = ()  # global data that a function uses besides its arguments
    empty: bool = False  # a function whose body does nothing
    uses: tuple[str, ...] = ()  # a function's global names
    returns: bool = False  # a function that has a `return` with a value
    typed: bool = False  # a variable whose value no code computed


@dataclass(frozen=True)
class Probe:
    """The teacher's code, which uses an answer in a way that no single call can.

    It comes first in a case. The values that follow it there are its inputs.
    """

    name: str  # by which the code knows the answer
    code: str
    inputs: tuple[str, ...] = ()  # the names of those values
    borrowed: tuple[str, ...] = ()  # the student's earlier answers, which it uses too


@dataclass(frozen=True)
class Returned:
    value: str  # encoded
    printed: bool = False
    ruled_out: tuple[str, ...] = ()  # the calls that it made, of those that we asked about
    obstacles: tuple[Obstacle, ...] = ()


@dataclass(frozen=True)
class Trial:
    """One small edit of the student's code, and what the code gave with it."""

    number: int
    kind: str
    line: str
    values: tuple[str, ...]  # encoded, one for each input
    change: str = ""  # the code before and after; for the teacher only
    subject: str = ""  # the student's word or operator that the edit touches
