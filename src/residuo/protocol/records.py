"""What the trusted side asks of a worker, and what it may answer."""

from __future__ import annotations

from dataclasses import dataclass

from .projections import Panel


@dataclass(frozen=True)
class Repair:
    """Right code for an exercise, to stand in for the student's."""

    names: tuple[str, ...]
    code: str
    cells: tuple[int, ...] = ()  # after which it sets variables; a function holds throughout
    given: str = ""  # encoded: the statement's data that the student changed, to put back there
    solved: int = 0  # in place of those: how many of the script's solved cells compute it
    others: tuple[str, ...] = ()  # more names that take their values from there
    keeps_form: bool = False  # the right values go in the student's own kind of container


@dataclass(frozen=True)
class Script:
    """The first request: the notebook's code, and what to watch while it runs."""

    cells: tuple[str, ...]
    functions: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()
    given: tuple[str, ...] = ()  # released cells, to stand in for those that the student deleted
    data: tuple[str, ...] = ()  # files in the scratch folder that foreign paths are led to
    pictures: bool = True
    like_jupyter: bool = False  # a cell ends at its first error
    tests: tuple[int, ...] = ()  # the cells that an instructor wrote to test answers
    answers: tuple[int, ...] = ()  # the cells that those test
    repairs: tuple[Repair, ...] = ()
    ruled_out: tuple[str, ...] = ()  # library calls that some variable may not come from
    solved: tuple[str, ...] = ()  # the first cells of the teacher's own notebook, for repairs
    stop: int = -1  # the first cell that is not run, so that its edits can be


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


@dataclass(frozen=True)
class CellRun:
    output: str = ""
    value: str = ""  # the last expression, as Jupyter would show it
    failures: tuple[Raised, ...] = ()
    images: tuple[str, ...] = ()
    panels: tuple[Panel, ...] = ()
    notes: tuple[str, ...] = ()  # keys of the message catalogue
    binds: tuple[str, ...] = ()  # the global names that it defines, or may change
    needs: tuple[str, ...] = ()  # those that it reads
    inputs: tuple[str, ...] = ()  # of those, the ones that it does not first define itself
    lent: tuple[str, ...] = ()  # what it passed to answers, and got back unchanged


@dataclass(frozen=True)
class Version:
    """Something that a name stood for at some point of the notebook."""

    cell: int
    step: int  # counts statements through the whole notebook
    value: str = ""  # encoded; empty for a function, which stays in the worker
    reads: tuple[str, ...] = ()  # global data that a function uses besides its arguments
    empty: bool = False  # a function whose body does nothing
    uses: tuple[str, ...] = ()  # a function's global names; a variable's ruled-out calls
    returns: bool = False  # a function that has a `return` with a value
    typed: bool = False  # a variable whose value no code computed


@dataclass(frozen=True)
class Returned:
    value: str  # encoded
    printed: bool = False
    ruled_out: tuple[str, ...] = ()  # the calls that it made, of those that we asked about


@dataclass(frozen=True)
class Trial:
    """One small edit of the student's code, and what the code gave with it."""

    number: int
    kind: str
    line: str
    values: tuple[str, ...]  # encoded, one for each input
    change: str = ""  # the code before and after; for the teacher only
    subject: str = ""  # the student's word or operator that the edit touches
