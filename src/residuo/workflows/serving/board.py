"""One assignment's standings and answers, computed again only where a new fact bears on them."""

from ...store.facts import Appeal, Fact, Mark, Publication, Run, Timing
from ...store.groups import Work
from ...store.ledger import Ledger
from ...store.standings import Standing, standing
from ..answers import Answer, answer_of, in_order
from ..term import Term


class Board:
    def __init__(self, term: Term, name: str) -> None:
        self.term, self.name, self.ledger = term, name, Ledger(term.store, name)
        self._standings: dict[str, Standing] = {}
        self._works: dict[str, Work] = {}
        self._answers: dict[tuple[str, str], Answer | None] = {}  # by student and exercise
        self._ordered: dict[str, dict[str, Answer]] = {}
        self._heard, self._has_groups = 0, False
        self._under: tuple[object, object] = None, None  # the course and the roster

    @property
    def title(self) -> str:
        return self.ledger.grader.blank.title if self.ledger.grader else self.name

    @property
    def standings(self) -> list[Standing]:
        self._update()
        return list(self._standings.values())

    def standing_of(self, student: str) -> Standing | None:
        """By any of their ids."""
        self._update()
        ids = self.term.roster.person(student).ids
        return next(filter(None, map(self._standings.get, ids)), None)

    def own(self, student: str) -> Standing:
        """Even of someone who has a link, and is not in the roster."""
        person, ledger = self.term.roster.person(student), self.ledger
        absent = Work(person.id, person, (person,), ())
        return self.standing_of(student) or standing(ledger, self.term.policy(ledger), absent)

    def answers(self, exercise: str) -> dict[str, Answer]:
        self._update()
        if exercise not in self._ordered:
            found = (self._answer(each, exercise) for each in self._standings.values())
            self._ordered[exercise] = in_order(filter(None, found))
        return self._ordered[exercise]

    def _answer(self, found: Standing, exercise: str) -> Answer | None:
        known = self._answers.get((found.student, exercise))
        if not known or known.standing is not found:
            known = self._answers[found.student, exercise] = answer_of(self.ledger, found, exercise)
        return known

    def _update(self) -> None:
        term, news = self.term, self.ledger.news[self._heard :]
        same = self._under[0] is term.course and self._under[1] is term.roster
        if same and not news:
            return
        touched = {self._whose(fact) for fact in news if not isinstance(fact, Publication)}
        known = self._standings if same and None not in touched else {}
        before = self._works
        # A run bears on whose work is whose only where that is inferred from groups.
        idle = (Mark, Appeal) if self._has_groups else (Mark, Appeal, Run)
        if not known or not all(isinstance(fact, idle) for fact in news):
            allotment = term.allotment(self.ledger)
            self._works = {work.student: work for work in allotment.works()}
            self._has_groups = bool(allotment.groups.names)
        policy, fresh = term.policy(self.ledger), {}
        for student, work in self._works.items():
            if student in known and before[student] == work and touched.isdisjoint(work.owners):
                fresh[student] = known[student]
            else:
                fresh[student] = standing(self.ledger, policy, work)
        self._standings, self._ordered = fresh, {}
        self._heard, self._under = self._heard + len(news), (term.course, term.roster)

    def _whose(self, fact: Fact) -> str | None:
        """None if it bears on everyone."""
        if isinstance(fact, Run | Timing):
            return self.ledger.attempts[fact.attempt].owner
        return getattr(fact, "owner", None) or getattr(fact, "person", None) or None
