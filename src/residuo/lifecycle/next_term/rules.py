"""The rules that go to the next term, with nothing in them that tells of a student."""

from dataclasses import dataclass, field, replace

from ...course.folder import Course
from ...marking.rules import listed_rules
from ...messages.staff import translate
from ...store.database import database_file, open_store
from ...store.facts import Rule, Source
from ...store.records import AssignmentRecords
from ...store.rules import Sameness, basis_of, matches
from ...term import Term
from .settings import private_words


@dataclass(frozen=True)
class CarriedRules:
    """Each by the number that it had, with its exercise and assignment."""

    kept: list[str] = field(default_factory=list)
    without_hint: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)


def carry_rules(term: Term, new: Course) -> CarriedRules:
    private, carried = private_words(term.course, term.roster.people), CarriedRules()
    for name in new.every_assignment:
        records = AssignmentRecords(term.store, name)
        for listed in listed_rules(records, ()):
            rule, label = (
                listed.rule,
                translate(
                    "terminal.next_term.rule",
                    number=listed.number,
                    exercise=listed.rule.exercise,
                    name=name,
                ),
            )
            hint = "" if private.search(rule.hint) else rule.hint
            traits = _lasting_traits(records, rule) if listed.matches else {}
            if not traits or (rule.share is None and not hint):
                carried.left.append(label)
                continue
            _add(new, name, rule, hint, traits)
            carried.kept.append(label)
            if hint != rule.hint:
                carried.without_hint.append(label)
    return carried


def _lasting_traits(records: AssignmentRecords, rule: Rule) -> dict[str, set[str]]:
    """Those that hold under a new seed. A file's is of one student's work."""
    now = basis_of(records.grader, rule.exercise) if records.grader else rule.basis
    usable = matches(rule, replace(now, seed="another"))
    return {each: rule.traits[each] for each in usable if each is not Sameness.FILE}


def _add(new: Course, name: str, rule: Rule, hint: str, traits: dict[str, set[str]]) -> None:
    copy = Rule(
        exercise=rule.exercise,
        author=Source.TEACHER,
        share=rule.share,
        hint=hint,
        mistake=rule.mistake,
        traits=traits,
        basis=rule.basis,
        is_of_function=rule.is_of_function,
    )
    with open_store(database_file(new)) as store:
        AssignmentRecords(store, name).add(copy)
