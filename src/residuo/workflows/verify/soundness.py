"""What in a solved notebook cannot be graded fairly, each with its cell."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from ...authoring import Exercise
from ...authoring.exercises import Kind
from ...compare.matching import assess
from ...course.code import parsed, words_of
from ...course.keys import outcomes
from ...course.solved.answers import result_of
from ...course.solved.notebook import SolutionCell, SolutionNotebook
from ...course.solved.playing import Step, play
from ...judge.notebook_grader import NotebookGrader
from ...sandbox.inside.rescue import reseed
from .leaks import leaking

OTHER_SEEDS = 3
SEED = re.compile(
    r"(\b(?:random_state|seed|rng)\s*=\s*|\b(?:seed|default_rng|RandomState)\(\s*)(\d+)"
)
PROSE = 5  # words


class Soundness:
    def __init__(
        self, notebook_grader: NotebookGrader, solution_notebook: SolutionNotebook
    ) -> None:
        self.notebook_grader, self.notebook = notebook_grader, solution_notebook
        cells = {cell.tag.id: cell for cell in solution_notebook.code if cell.tag}
        self.marked = [(cells[e.id], e) for e in notebook_grader.assignment.exercises if e.cell]

    def faults(self) -> list[str]:
        found = [*self._given_away(), *self._left_undefined(), *self._guessable()]
        return found + (list(self._unseeded()) or list(self._secret_seeds()))

    def remarks(self) -> Iterator[str]:
        """What is fair only if the task's text makes it so."""
        figures = re.findall(r"\d+\.\d+|\d{4,}", self.notebook.handout)
        for cell, exercise in self.marked:
            if exercise.kind is not Kind.PLOT and re.search(r"random\.|\brng\.", cell.source):
                yield (
                    f"{self.notebook.at(cell)}: its result depends on which random draws are made, "
                    "and in what order. Give them in the task, or make them in an unmarked cell"
                )
            for name in self._ungraded(cell, exercise):
                yield (
                    f"{self.notebook.at(cell)}: it also changes `{name}`, which is not graded "
                    "here. If the task asks for that, add it to `answer=`"
                )
            if exercise.compare_options.clusters and self._depends(
                cell, {m[2] for m in SEED.finditer(cell.source)}
            ):
                yield (
                    f"{self.notebook.at(cell)}: other starts give other clusters, so give every "
                    "option in the task exactly, `n_init` too"
                )
            value = exercise.cell.results[0] if exercise.cell and exercise.cell.results else None
            if isinstance(value, float) and not exercise.typed:
                for figure in (f for f in figures if np.isclose(float(f), value, 5e-4, 0)):
                    yield f"{self.notebook.at(cell)}: the text gives its answer, {figure}"

    def _ungraded(self, cell: SolutionCell, exercise: Exercise) -> list[str]:
        """The students' tables whose rows it changes on its way."""
        [step] = (step for step in self._steps if step.cell is cell)
        statement = (parsed(each.source).binds for each in self.notebook.code if not each.tag)
        theirs = (
            set(self.notebook_grader.assignment.whole.names())
            .union(*statement)
            .difference(exercise.names)
        )
        tables = (
            n
            for n in sorted(theirs & step.after.keys())
            if isinstance(step.before.get(n), pd.DataFrame)
        )
        return [n for n in tables if np.shape(step.after[n])[:1] != step.before[n].shape[:1]]

    @cached_property
    def _steps(self) -> list[Step]:
        return play(self.notebook, whole=True)

    def _unseeded(self) -> Iterator[str]:
        for seed in range(1, OTHER_SEEDS + 1):
            steps = play(self.notebook, seed=seed)
            for cell in self._changed(steps, seed)[:1]:
                drew = [s.cell for s in steps if s.ran.drew_lots and s.cell.number <= cell.number]
                source = next(
                    (each for each in drew[::-1] if not _draws_figures(each, steps)), cell
                )
                cause = "draws random numbers with no seed" if drew else "is not repeatable"
                yield (
                    f"{self.notebook.at(source)}: it {cause}, so the answer in cell {cell.number} "
                    "changes from run to run. Set a seed or `random_state`, and give it in the task"
                )
                return
            if not any(step.ran.drew_lots for step in steps):
                return

    def _secret_seeds(self) -> Iterator[str]:
        """A seed that only a solution has, and on which an answer depends."""
        told = {
            seed
            for line in self.notebook.handout.split("\n")
            if re.search(r"(?i)seed|random|semilla|rng", line)
            for seed in re.findall(r"\d+", line)
        }
        for cell, _ in self.marked:
            secret = {found[2] for found in SEED.finditer(cell.source)} - told
            if self._depends(cell, secret):
                yield (
                    f"{self.notebook.at(cell)}: its answer depends on the random seed "
                    f"{min(secret)}, which students are not told. Give it in the task"
                )

    def _depends(self, cell: SolutionCell, seeds: set[str]) -> bool:
        edits = (_reseeding(cell, seeds, shift) for shift in range(1, OTHER_SEEDS + 1) if seeds)
        return any(cell in self._changed(play(self.notebook, edit=edit), 0) for edit in edits)

    def _changed(self, steps: Sequence[Step], seed: int) -> list[SolutionCell]:
        """The cells whose answers, in this run, would not pass."""
        by_cell = {step.cell.number: step for step in steps}
        return [c for c, e in self.marked if not self._passes(e, by_cell[c.number], seed)]

    def _passes(self, exercise: Exercise, step: Step, seed: int) -> bool:
        key = self.notebook_grader.key(exercise)
        if exercise.kind is not Kind.FUNCTION:
            return not assess(key, [result_of(step, exercise.kind, exercise.names)]).refusals
        with self.notebook_grader.assignment.code.running():
            reseed(seed)
            results = outcomes(step.functions[exercise.names[0]].function, key.arguments)
        return not assess(key, results).refusals

    def _given_away(self) -> Iterator[str]:
        for cell, exercise in self.marked:
            for other in leaking(self.notebook, self._steps, cell, exercise):
                yield (
                    f"{self.notebook.at(other)}: it holds the solution of {exercise.id} (cell "
                    f"{cell.number}), and students get it. Delete it, or change it"
                )

    def _left_undefined(self) -> Iterator[str]:
        """What the statement uses, and only a solution defines on its way."""
        private: dict[str, SolutionCell] = {}
        theirs = set(self.notebook_grader.assignment.whole.names())
        for cell in self.notebook.code:
            source = parsed(cell.source)
            if cell.tag:
                told = words_of(*re.findall(r"`[^`]+`", self.notebook.task(cell)))
                private |= dict.fromkeys(source.binds - theirs - told, cell)
                continue
            theirs |= source.binds
            for name in sorted(source.needs & private.keys() - theirs):
                yield (
                    f"{self.notebook.at(cell)}: it uses `{name}`, which only the solution in cell "
                    f"{private[name].number} defines. Add it to that cell's `answer=`, or define "
                    "it in an unmarked cell"
                )

    def _guessable(self) -> Iterator[str]:
        for cell, exercise in self.marked:
            key = self.notebook_grader.key(exercise)
            right = key.rights[0]
            if exercise.kind is Kind.FUNCTION and not assess(key, [right[0]] * len(right)).refusals:
                yield (
                    f"{self.notebook.at(cell)}: a constant would pass for `{exercise.names[0]}`. "
                    "Call it on an example that gives another result"
                )
            is_text = (
                exercise.kind is Kind.VARIABLE and exercise.typed and isinstance(right[0], str)
            )
            if is_text and len(right[0].split()) >= PROSE:
                yield (
                    f"{self.notebook.at(cell)}: its answer is a sentence, which no student would "
                    "match word for word. Give it `options=`, or make it a marked text cell"
                )


def _draws_figures(cell: SolutionCell, steps: Sequence[Step]) -> bool:
    """Plots draw lots for their jitter and their bands, which seldom reach an answer."""
    return any(step.cell is cell and step.ran.panels for step in steps)


def _reseeding(cell: SolutionCell, seeds: set[str], shift: int) -> Callable[[SolutionCell], str]:
    edited = SEED.sub(lambda m: f"{m[1]}{int(m[2]) + shift * (m[2] in seeds)}", cell.source)
    return lambda each: edited if each is cell else each.source
