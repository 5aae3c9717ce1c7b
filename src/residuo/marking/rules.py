"""Deciding once: making rules from answers, listing them and removing them."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..course.code import parsed
from ..errors import UsageError
from ..judge.results import Verdict
from ..messages.staff import translate
from ..store.facts import Rule, RuleRemoval
from ..store.records import AssignmentRecords
from ..store.rules import Sameness, basis_of, matches, traits_of
from ..store.student_grades import StudentGrade
from ..text.numbers import cents
from .answers import Answer, answer_of, in_order
from .own_names import imported, names_read

IDENTICAL = Sameness.FILE, Sameness.ANSWER, Sameness.CODE


@dataclass(frozen=True)
class ListedRule:
    """A rule in force, with what it does now."""

    number: int  # its place among all that the assignment has had, so it never changes
    rule: Rule
    exercise: Verdict | None  # the blank one, unless the assignment does not have it now
    matches: list[Sameness]
    answers: list[Answer]  # those that it reaches and that have no manual score

    @property
    def points(self) -> float | None:
        if self.rule.share is None or not self.exercise:
            return None
        return cents(self.rule.share * self.exercise.max_score)

    @property
    def reach(self) -> str:
        """In words, which answers it is for."""
        named = [each for each in self.matches if each is not Sameness.FILE]
        if Sameness.VALUES in named or Sameness.CODE in named:  # either takes in the same answer
            named = [each for each in named if each is not Sameness.ANSWER]
        if named:
            ways = {
                Sameness.MISTAKE: translate("rule.mistake", mistake=self.rule.mistake),
                Sameness.DIAGNOSIS: translate("rule.diagnosis"),
                Sameness.VALUES: translate("rule.values"),
                Sameness.ANSWER: translate("rule.answer"),
                Sameness.CODE: translate("rule.code"),
            }
            listed = translate("rule.or").join(ways[each] for each in named)
            return translate("rule.reaches", ways=listed)
        if not self.matches:
            return translate("rule.lapsed")
        has_changed = self.rule.traits.keys() != {Sameness.FILE}
        return translate("rule.lapsed_but_files" if has_changed else "rule.files")


@dataclass(frozen=True)
class Offer:
    """An answer that was credited by hand, while identical ones were not."""

    credited: Answer
    others: int


def listed_rules(
    records: AssignmentRecords, student_grades: Sequence[StudentGrade]
) -> list[ListedRule]:
    reached = _answers_reached(records, student_grades)
    grader, found = records.grader, []
    exercises = {verdict.id: verdict for verdict in grader.blank.exercises} if grader else {}
    has_own_data = bool(grader and grader.blank.variant)
    for number, rule in enumerate(records.every(Rule), 1):
        if rule not in records.rules:
            continue
        exercise = exercises.get(rule.exercise)
        # With no grader yet, the rule has come from an earlier term, which had another seed.
        now = basis_of(grader, rule.exercise) if grader else replace(rule.basis, seed="another")
        usable = matches(rule, now, has_own_data) if exercise or not grader else []
        answers = in_order(each for each in reached[rule] if each and each.is_open)
        found.append(ListedRule(number, rule, exercise, usable, list(answers.values())))
    return found


def _answers_reached(
    records: AssignmentRecords, student_grades: Sequence[StudentGrade]
) -> dict[Rule, list[Answer | None]]:
    reached = defaultdict(list)
    for grade in student_grades:
        for score in (each for each in grade.scores if each.rules and each.given is None):
            answer = answer_of(records, grade, score.verdict.id)
            for rule in score.rules:
                reached[rule].append(answer)
    return reached


def numbered_rule(rules: Sequence[ListedRule], number: int) -> ListedRule:
    if found := next((each for each in rules if each.number == number), None):
        return found
    raise UsageError(translate("rule.unknown", number=number))


def rules_of(answers: Iterable[Answer]) -> set[Rule]:
    return {rule for answer in answers for rule in answer.score.rules}


def make_rule(
    records: AssignmentRecords,
    answers: Sequence[Answer],
    points: float | None,
    hint: str,
    author: str,
    ways: Sequence[Sameness] = tuple(Sameness),
) -> None:
    """For answers like these. It takes the place of an earlier rule that is for no others."""
    assert records.grader
    score, traits = answers[0].score, _shared_traits(records, answers, ways)
    share = None if points is None else points / (score.maximum or 1)
    basis = basis_of(records.grader, score.verdict.id)
    for earlier in sorted(rules_of(answers), key=lambda rule: -rule.id):
        if _is_within(earlier, traits):
            share, hint = earlier.share if share is None else share, hint or earlier.hint
            for match, digests in earlier.traits.items():
                if match == Sameness.FILE or earlier.basis == basis:
                    traits[match] |= digests
            remove_rule(records, earlier, author)
    rule = Rule(
        exercise=score.verdict.id,
        author=author,
        share=share,
        hint=hint,
        mistake=score.verdict.mistake or "",
        traits=dict(traits),
        basis=basis,
        is_of_function=any(answer.score.verdict.example for answer in answers),
    )
    records.add(rule)


def remove_rule(records: AssignmentRecords, rule: Rule, author: str) -> None:
    records.add(RuleRemoval(rule=rule.id, author=author))


def offers(records: AssignmentRecords, answers: Sequence[Answer]) -> Iterator[Offer]:
    """Among the open answers to one exercise, the best credited first. None is in two offers."""
    credited = [each for each in answers if _is_credited_by_hand(each)]
    if not credited:
        return
    holders = defaultdict(set)
    for answer in answers:
        if answer.fault and answer.score.given is None:
            for trait in _identity(answer).values():
                holders[trait].add(answer)
    offered: set[Answer] = set()
    for answer in sorted(credited, key=lambda each: -(each.score.given or 0)):
        same = _identical_to(records, answer, holders) - offered
        others = {each for each in same if (each.score.automatic or 0) < (answer.score.given or 0)}
        if others:
            offered |= others
            yield Offer(answer, len(others))


def _identical_to(
    records: AssignmentRecords, answer: Answer, holders: Mapping[str, set[Answer]]
) -> set[Answer]:
    """Of the `holders` of each trait, those that a rule for identical answers would reach."""
    shared = {way: holders[trait] for way, trait in _identity(answer).items() if trait in holders}
    unsafe = _unsafe_matches(records, answer) if shared else set()
    return {each for way in shared.keys() - unsafe for each in shared[way]}


def _identity(answer: Answer) -> dict[Sameness, str]:
    """The traits of its file and of its code: with its values, unless those are its own data's."""
    verdict = answer.score.verdict
    ways = (Sameness.FILE, Sameness.ANSWER) if verdict.variant is None else IDENTICAL
    traits = traits_of(answer.attempt, verdict)
    return {each: traits[each] for each in ways if each in traits}


def _is_credited_by_hand(answer: Answer) -> bool:
    score = answer.score
    is_raised = score.by_hand and (score.given or 0) > (score.automatic or 0)
    return is_raised and bool(answer.fault) and not answer.alone


def _is_within(rule: Rule, traits: dict[str, set[str]]) -> bool:
    """By the widest of its matches, which takes in the others."""
    widest = Sameness.MISTAKE, Sameness.DIAGNOSIS, Sameness.VALUES, Sameness.ANSWER, Sameness.FILE
    match = next((each for each in widest if rule.traits.get(each)), Sameness.CODE)
    return rule.traits[match] <= traits.get(match, set())


def _shared_traits(
    records: AssignmentRecords, answers: Sequence[Answer], ways: Sequence[Sameness]
) -> defaultdict[str, set[str]]:
    """Those that another answer may share with one of these and deserve the same."""
    found: defaultdict[str, set[str]] = defaultdict(set)
    for answer in answers:
        unsafe = _unsafe_matches(records, answer)
        for match, trait in traits_of(answer.attempt, answer.score.verdict).items():
            if match in ways and match not in unsafe:
                found[match].add(trait)
    return found


def _unsafe_matches(records: AssignmentRecords, answer: Answer) -> set[Sameness]:
    """Equal code says little if it uses a student's other cells, or only types a result."""
    assert records.grader
    verdict, code = answer.score.verdict, parsed(answer.score.verdict.answer)
    given, own = names_read(records.grader, code)
    if own:
        cells = records.with_cells(answer.attempt, answer.student_grade.result).cells
        own -= imported([parsed(cell.source) for cell in cells if cell.kind == "code"])
    if own:
        return {Sameness.CODE} if verdict.signature else {Sameness.CODE, Sameness.ANSWER}
    defines = any(isinstance(each, ast.FunctionDef | ast.ClassDef) for each in code.statements)
    return set() if given or defines else {Sameness.CODE}
