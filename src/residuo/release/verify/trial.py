"""Grading notebooks made from an assignment's own answers, to see that each gets its due."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest

from ...authoring.exercises import Kind
from ...course.assignment import Assignment
from ...course.cells import as_bytes
from ...course.notebooks import answer, notebook, reference_answers
from ...grading.pool import Pool
from ...judge.notebook_grader import NotebookGrader
from ...judge.results import Result, State, Status, Verdict
from ...messages.places import cell_place
from ...messages.staff import same_language, translate, worded
from ...protocol.records import Script
from ...sandbox.launcher import Launcher
from .reuse import automatic, reuses
from .unsound import Fault, Unsound
from .variants import Variant, untold_faults, variants


class TrialRun:
    """Tries the solutions, the blank, and each alternative and mistake, as students' work."""

    def __init__(
        self,
        notebook_grader: NotebookGrader,
        launcher: Launcher,
        jobs: int,
        on_number: Assignment | None = None,
    ) -> None:
        """`on_number` is the grader's assignment with a student's number, to make the work of."""
        self.notebook_grader, self.launcher, self.jobs = notebook_grader, launcher, jobs
        self.assignment = on_number or notebook_grader.assignment
        self.automatic = automatic(self.assignment)
        self.reference = reference_answers(self.assignment)

    def faults(self) -> Iterator[Fault]:
        for part in (part for exercise in self.automatic for part in exercise.judged_parts):
            yield from untold_faults(part, self.notebook_grader.key(part).untold)
        solved, blank = self._grade([self.reference, {}])
        yield from self._solved_faults(solved)
        yield from self._blank_faults(blank)
        yield from self._variant_faults(map(variants, self.automatic))

    def solution_faults(self) -> list[Fault]:
        """What keeps the solved notebook from full marks with no review."""
        [solved] = self._grade([self.reference])
        faults = list(self._solved_faults(solved))
        if not faults and solved.state is not State.GRADED:
            message = " ".join(map(worded, solved.notes))
            faults.append(f"{self.assignment.place}: {translate('numbers.held', message=message)}")
        return faults

    def alternative_faults(self, ids: Collection[str]) -> Iterator[str]:
        """Where another right answer to one of these exercises would lose points."""
        chosen = (variants(exercise) for exercise in self.automatic if exercise.id in ids)
        return self._variant_faults([v for v in each if not v.mistake] for each in chosen)

    def _variant_faults(self, by_exercise: Iterable[Sequence[Variant]]) -> Iterator[str]:
        # Many variants share a notebook. One that fails there is tried again among right
        # answers, since another's mistake may have spoilt its inputs.
        batches = [[variant for variant in batch if variant] for batch in zip_longest(*by_exercise)]
        suspects = [[variant] for variant, _ in self._try(batches, follow=False)]
        for _, fault in self._try(suspects):
            yield fault

    def follow_through_faults(self) -> Iterator[Fault]:
        """Where a right answer that builds on a mistake would be charged for it again."""
        made = notebook(self.assignment, reference_answers(self.assignment, reusing=True))
        code = {cell["id"]: cell["source"] for cell in made["cells"] if cell["cell_type"] == "code"}
        script = Script(tuple(code.values()), self.assignment.names(Kind.FUNCTION), pictures=False)
        with self.notebook_grader.session(self.launcher, script) as session:
            tried = list(reuses(self.assignment, dict(zip(code, session.runs, strict=True))))
        for reuse, result in zip(tried, self._grade(r.answers for r in tried), strict=True):
            yield from reuse.faults(result)

    def _solved_faults(self, solved: Result) -> Iterator[Fault]:
        verdicts = {verdict.id: verdict for verdict in solved.exercises}
        solutions = [Variant(exercise, exercise.solutions[0]) for exercise in self.automatic]
        for variant, fault in _faults(solutions, solved):
            if variant.exercise.cell:
                message = _said(verdicts[variant.exercise.id])
                yield Unsound.of(variant.exercise, "solution_fails", message=message)
            else:
                yield fault
        for made, cell in zip(notebook(self.assignment)["cells"], solved.cells, strict=True):
            if cell.errors:
                error = worded(cell.errors[0])
                yield translate("verify.cell_fails", place=self._place(made["id"]), error=error)

    def _blank_faults(self, blank: Result) -> Iterator[Fault]:
        solved = {exercise.id: exercise for exercise in self.automatic if exercise.cell}
        for verdict in blank.exercises:
            if verdict.status is Status.NOT_ATTEMPTED:
                continue
            if exercise := solved.get(verdict.id):
                cause = "blank_passes" if verdict.score else "blank_attempted"
                yield Unsound.of(exercise, cause, message=_said(verdict))
                continue
            said = translate("verify.given_answer") if verdict.score else _said(verdict)
            place = self._place(f"{verdict.id}-answer")
            yield translate("verify.blank", place=place, id=verdict.id, message=said)

    def _place(self, id: str) -> str:
        """Where the teacher wrote the released cell with that id."""
        for number, block in enumerate(self.assignment.blocks):
            if block.cell and id in (f"given-{number}", f"{block.exercise}-answer"):
                return cell_place(self.assignment.place, block.cell)
        return self.assignment.place

    def _try(
        self, batches: Sequence[Sequence[Variant]], follow: bool = True
    ) -> list[tuple[Variant, str]]:
        """Grades one notebook for each batch, and gives the variants that were misjudged."""
        results = self._grade(map(self._answers_with, batches), follow)
        misjudged: list[tuple[Variant, str]] = []
        for batch, result in zip(batches, results, strict=True):
            misjudged += _faults(batch, result)
        return misjudged

    def _answers_with(self, batch: Sequence[Variant]) -> dict[str, str]:
        return self.reference | {
            variant.exercise.id: answer(self.assignment, variant.exercise, variant.code)
            for variant in batch
        }

    def _grade(self, answer_sets: Iterable[Mapping[str, str]], follow: bool = True) -> list[Result]:
        def grade(answers: Mapping[str, str]) -> Result:
            content = as_bytes(notebook(self.assignment, answers))
            return self.notebook_grader.grade(self.launcher, content, pictures=False, follow=follow)

        pool = Pool(ThreadPoolExecutor(self.jobs, initializer=same_language()), grade, self.jobs)
        return pool.grade_in_order(list(answer_sets))


def _faults(tried: Sequence[Variant], result: Result) -> Iterator[tuple[Variant, str]]:
    verdicts = {verdict.id: verdict for verdict in result.exercises}
    for variant in tried:
        verdict = verdicts[variant.exercise.id]
        if fault := variant.fault(verdict.status is Status.PASSED, verdict.mistake, _said(verdict)):
            yield variant, fault


def _said(verdict: Verdict) -> str:
    return verdict.crash or worded(verdict.message)
