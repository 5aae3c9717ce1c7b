"""Running a solved notebook, and keeping what each exercise's cell started from and left."""

import os
import sys
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from ...sandbox.inside.answers import copied, is_data
from ..bench import Ran, open_bench
from ..code import parsed
from .notebook import SolutionCell, SolutionNotebook
from .recording import Recorder


@dataclass(frozen=True)
class Step:
    cell: SolutionCell
    ran: Ran
    before: dict[str, Any] = field(default_factory=dict)  # the data that it or the suite names
    after: dict[str, Any] = field(default_factory=dict)  # what it names
    functions: dict[str, Recorder] = field(default_factory=dict)  # those that it defines
    typed: frozenset[str] = frozenset()


def play(
    notebook: SolutionNotebook,
    asked: Collection[str] = (),
    undone: Mapping[int, Collection[str]] = {},
    seed: int = 0,
    whole: bool = False,
    edit: Callable[[SolutionCell], str] = lambda cell: cell.source,
) -> list[Step]:
    """`asked` are more names to keep. `undone` are put back after the cell of that number.

    `whole` also keeps what the statement's cells define.
    """
    steps = []
    with open_bench(notebook.files, seed) as bench:
        held = bench.namespace
        for cell in notebook.code:
            if not cell.tag:
                ran = bench.run(cell.source, notebook.at(cell))
                made = held.keys() & parsed(cell.source).binds if whole else ()
                steps.append(Step(cell, ran, after={name: copied(held[name]) for name in made}))
                continue
            source, functions = parsed(cell.source), dict[str, Recorder]()
            named = {*source.needs, *source.changes(()), *cell.tag.answer}
            before = {
                n: copied(held[n]) for n in held.keys() & {*named, *asked} if is_data(held[n])
            }
            watch = partial(_record, held, notebook.at(cell), source.binds, functions)
            ran = bench.run(edit(cell), notebook.at(cell), watch)
            after = {name: copied(held[name]) for name in held.keys() & named}
            steps.append(Step(cell, ran, before, after, functions, frozenset(bench.origins.typed)))
            held.update({name: copied(before[name]) for name in undone.get(cell.number, ())})
    for recorder in (each for step in steps for each in step.functions.values()):
        recorder.stop()
    return steps


def files_read(notebook: SolutionNotebook) -> set[str]:
    """Those of its files that it opens to read, before it has written them."""
    first_use: dict[Path, int] = {}
    listening = [True]  # a hook cannot be removed

    def hook(event: str, details: tuple[Any, ...]) -> None:
        if listening and event == "open" and isinstance(details[0], str | Path):
            first_use.setdefault(Path(details[0]).absolute(), details[2])

    with open_bench(notebook.files) as bench:
        places = {name: Path(name).absolute() for name in notebook.files}
        sys.addaudithook(hook)
        try:
            for cell in notebook.code:
                bench.run(cell.source, notebook.at(cell))
        finally:
            listening.clear()
    return {n for n, place in places.items() if not first_use.get(place, os.O_WRONLY) & os.O_WRONLY}


def _record(
    held: dict[str, Any], file: str, names: Collection[str], functions: dict[str, Recorder]
) -> None:
    for name in names:
        function = held.get(name)
        if getattr(getattr(function, "__code__", None), "co_filename", None) == file:
            functions[name] = Recorder(held[name])
            held[name] = functions[name].stand_in
