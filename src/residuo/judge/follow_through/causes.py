"""Which earlier answers may be the cause of a later one's failure, by the dependency graph."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from ...authoring.exercises import Kind
from ...course.code import parsed
from ...messages.phrases import say
from ...protocol.records import Replacement
from ...sandbox.dependencies import DependencyGraph, Place
from ...sandbox.inside.tracing import GLOBAL_GENERATOR
from ...sandbox.limits import Limit
from ...sandbox.session import Session
from ..answers import answer_cells, answer_statements
from ..questions import Judged, Question
from ..results import Status, Verdict


@dataclass(frozen=True)
class Answer:
    """One exercise's answer, placed in the graph."""

    question: Question
    first: Judged  # in the notebook as it was submitted
    verdict: Verdict  # after follow-through
    cells: frozenset[int]
    roots: frozenset[Place]  # the statements that make it

    @classmethod
    def of(cls, session: Session, question: Question, first: Judged) -> "Answer":
        return cls(
            question=question,
            first=first,
            verdict=first.verdict,
            cells=frozenset(answer_cells(question, first)),
            roots=frozenset(answer_statements(session, question, first)),
        )

    @property
    def id(self) -> str:
        return self.question.exercise.id

    @property
    def names(self) -> tuple[str, ...]:
        return self.question.exercise.names

    @property
    def is_charged(self) -> bool:
        """Whether it has lost points that no review will give back."""
        is_doubtful = self.first.overwritten or bool(self.first.private_doubt)
        return self.verdict.score not in (None, self.verdict.max_score) and not is_doubtful

    @property
    def is_undecided(self) -> bool:
        """Whether follow-through has sent it to review."""
        return self.verdict.status is Status.MANUAL and bool(self.verdict.follows_from)

    @property
    def is_right(self) -> bool:
        return self.verdict.status is Status.PASSED

    @property
    def is_random(self) -> bool:
        """Whether a right one may differ from the solution's by chance."""
        return self.question.solution.chance is not None

    @property
    def may_draw_anything(self) -> bool:
        """Whether its key has a spread, so that the state of the generators cannot spoil it."""
        chance = self.question.solution.chance
        return bool(chance and chance.draws)

    @property
    def is_function(self) -> bool:
        return self.question.exercise.kind is Kind.FUNCTION


class Flaw(Enum):
    """How an earlier answer can spoil a later one."""

    WRONG = auto()  # wrong, blank, or right only once its own causes are replaced
    FORM = auto()  # right, but rounded, in another order, or overwritten afterwards
    SIDE_EFFECT = auto()  # right, but it changed shared data or drew other random numbers


@dataclass(frozen=True)
class Cause:
    answer: Answer
    flaw: Flaw


class Causes:
    """The answers judged so far, and what each later one owes to them."""

    def __init__(
        self, session: Session, graph: DependencyGraph, own_cells: Collection[int]
    ) -> None:
        self.session, self.graph = session, graph
        self.earlier: list[Answer] = []
        given = [place for place in graph.statements if place.cell not in own_cells]
        self.answer_names = {*session.script.functions, *session.script.variables}
        # A given cell that the student has touched still gives its names.
        released = {name for cell in session.script.given for name in parsed(cell).binds}
        self.shared_names = graph.changes(given) | released | self.answer_names

    def relied_on(self, answer: Answer, among: Sequence[Answer]) -> list[Answer]:
        """Those of some earlier answers, right or wrong, on which this one's value depends."""
        behind = self._behind(answer)
        return [earlier for earlier in among if self._reaches(earlier, answer, behind)]

    def of(self, answer: Answer) -> list[Cause]:
        behind = self._behind(answer)
        causes = []
        for earlier in self.relied_on(answer, self.earlier):
            if not earlier.first.passed:
                causes.append(Cause(earlier, Flaw.WRONG))
            elif self._has_side_effect(earlier, behind):
                causes.append(Cause(earlier, Flaw.SIDE_EFFECT))
            elif earlier.first.inexact:
                causes.append(Cause(earlier, Flaw.FORM))
        return causes

    def disturbed_by(self, earlier: Answer) -> set[str]:
        """The names of the handout and of other answers that its cells changed."""
        changed = self.graph.changes(self.statements(earlier))
        return (changed & self.shared_names) - {*earlier.names, *self.session.script.functions}

    def reassigned_by(self, earlier: Answer) -> set[str]:
        """The names that its cells gave a wholly new value, as in `X = df[features]`."""
        statements = [self.graph.statements[place] for place in self.statements(earlier)]
        return {name for each in statements for name in each.writes if name not in each.reads}

    def replaced_statements(self, replacements: Sequence[Replacement]) -> set[Place]:
        """Those whose results do not survive in a second run."""
        replaced = set()
        for replacement in replacements:
            changers = self.graph.changers_of([*replacement.names, *replacement.others])
            replaced |= {place for place in changers if place.cell in replacement.cells}
        return replaced

    def is_reached_by_own_names(
        self, answer: Answer, causes: Sequence[Cause], second_run: Session
    ) -> bool:
        """Whether a wrong answer's working still reaches this one once that answer is replaced.

        It does so under a name of the student's own, which no solution has. Working that a right
        answer was computed from is taken to be right.
        """
        stopped = self.replaced_statements(second_run.script.replacements)
        stopped |= self.graph.changers_of(self.answer_names)
        roots = answer.roots - stopped if answer.is_function else answer.roots
        behind = second_run.graph.upstream(roots, without=stopped) - stopped
        for earlier in self.earlier:
            if earlier.first.passed:
                behind -= self.graph.upstream(earlier.roots)
        for cause in causes:
            working = self.graph.upstream(cause.answer.roots)
            if cause.flaw is Flaw.WRONG and behind & working & set(self.statements(cause.answer)):
                return True
        return False

    def statements(self, answer: Answer) -> list[Place]:
        """Those of its cells. An import is the same wherever it stands."""
        places = self.graph.in_cells(answer.cells)
        return [place for place in places if not self.graph.statements[place].is_import]

    def _behind(self, answer: Answer) -> set[Place]:
        ignored = GLOBAL_GENERATOR if answer.may_draw_anything else ""
        return self.graph.upstream(answer.roots, ignoring=ignored)

    def _reaches(self, earlier: Answer, answer: Answer, behind: set[Place]) -> bool:
        if answer.is_function and earlier.names == answer.names:
            return False
        if self.session.exhausted and earlier.verdict.message[:1] == say(Limit.TIME):
            return True  # it took the time in which this one would have been judged
        own_statements = set() if answer.is_function else answer.roots
        if (behind - own_statements).intersection(self.statements(earlier)):
            return True
        shares_generator = not answer.may_draw_anything and self._shares_generator(earlier, behind)
        return shares_generator or self._is_read(earlier, behind)

    def _is_read(self, earlier: Answer, behind: Collection[Place]) -> bool:
        """Whether what the exercise should have defined is read, defined by the student or not."""
        products = {*earlier.names, *earlier.question.solution.by_products}
        for place in behind:
            for name in products.intersection(self.graph.statements[place].reads):
                if not earlier.cells or (earlier.is_function and name in earlier.names):
                    return True
                source = self.graph.source_of(name, place)
                is_redefined_since = source is not None and source.cell > max(earlier.cells)
                if place.cell >= min(earlier.cells) and not is_redefined_since:
                    return True
        return False

    def _shares_generator(self, earlier: Answer, behind: Collection[Place]) -> bool:
        """Whether its solution draws random numbers before the later answer draws its own."""
        if earlier.is_function or not earlier.cells or not earlier.question.solution.draws_random:
            return False
        later = (place for place in behind if place.cell > max(earlier.cells))
        return any(self.graph.statements[place].is_random for place in later)

    def _has_side_effect(self, earlier: Answer, behind: set[Place]) -> bool:
        shared = self.shared_names.difference(earlier.names)
        for place in behind:
            statement = self.graph.statements[place]
            calls_it = earlier.is_function and earlier.names[0] in statement.reads
            if calls_it and statement.mutates:
                return True
            is_in_its_cells = place.cell in earlier.cells and not statement.is_import
            if is_in_its_cells and (statement.is_random or shared.intersection(statement.changes)):
                return True
        return self._shares_generator(earlier, behind)
