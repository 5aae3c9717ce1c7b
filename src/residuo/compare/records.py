"""What the trusted side asks of a worker, and what it may answer."""

from __future__ import annotations

from dataclasses import dataclass

from .projections import Panel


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


@dataclass(frozen=True)
class Raised:
    """An exception in the student's code, or the limit that stopped it."""

    kind: str
    text: str = ""
    line: str = ""  # the student's own line at which it was raised
    inside: str = ""  # the student's function that holds that line
    binds: tuple[str, ...] = ()  # the names that the failed statement would have defined
    too_early: bool = False  # a NameError whose name the notebook defines further down


@dataclass(frozen=True)
class CellRun:
    output: str = ""
    value: str = ""  # the last expression, as Jupyter would show it
    failures: tuple[Raised, ...] = ()
    images: tuple[str, ...] = ()
    panels: tuple[Panel, ...] = ()
    notes: tuple[str, ...] = ()  # keys of the message catalogue


@dataclass(frozen=True)
class Version:
    """Something that a name stood for at some point of the notebook."""

    cell: int
    step: int  # counts statements through the whole notebook
    value: str = ""  # encoded; empty for a function, which stays in the worker
    reads: tuple[str, ...] = ()  # global data that a function uses besides its arguments
    empty: bool = False  # a function whose body does nothing


@dataclass(frozen=True)
class Returned:
    value: str  # encoded
    printed: bool = False
