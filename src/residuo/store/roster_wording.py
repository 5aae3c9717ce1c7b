"""Telling the teacher what changes about people, and what they are being asked."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..messages.staff import translate
from .people import Person
from .roster_matching import Cause
from .roster_plan import Question


def described(person: Person) -> str:
    """A name with the id and the address, as far as they are known, such as `Ana Paz (s1)`."""
    id = person.shown_id if person.ids else "".join(person.values("id")[:1])
    first, *rest = dict.fromkeys(filter(None, (person.name, id, person.email))) or [""]
    return f"{first} ({', '.join(rest)})" if rest else first


def change_lines(before: Sequence[Person], after: Sequence[Person]) -> list[str]:
    """One sentence for each thing that differs between these records of the same people."""
    earlier = {id: person for person in before for id in person.ids}
    lines = []
    for person in after:
        records = list(dict.fromkeys(earlier[id] for id in person.ids if id in earlier))
        if not records:
            lines.append(_added(person))
            continue
        old = max(records, key=lambda record: record.was_listed)
        if not set(old.ids) <= set(person.ids):
            lines.append(translate("change.separated", who=described(person)))
            continue
        for other in records:
            if other is not old:
                lines.append(
                    translate("change.merged", other=described(other), who=described(person))
                )
        lines += _standing(old, person)
        if old.was_listed or not person.listed:
            lines += _details(old, person)
        lines += _section(old, person)
        lines += _given_work(records, person)
        for name in sorted(_doubled([person]) - _doubled(records)):
            lines.append(translate("change.two_submissions", who=described(person), name=name))
    return lines


def _added(new: Person) -> str:
    if new.section:
        return translate("sections.added", who=described(new), to=new.section)
    return translate("change.added", who=described(new))


def _section(old: Person, new: Person) -> Iterator[str]:
    if new.section != old.section:
        who, to = described(new), new.section
        yield translate("sections.changed" if to else "sections.removed", who=who, to=to)


def _standing(old: Person, new: Person) -> Iterator[str]:
    if new.listed and not old.listed:
        if old.was_listed:
            yield translate("change.returns", who=described(new))
        elif old.has_work:
            yield translate("change.added_with_work", who=described(new), owner=old.id)
        else:
            yield translate("change.added", who=described(new))
    elif old.listed and not new.listed:
        yield translate("change.left_in_lms" if new.in_lms else "change.left", who=described(old))


def _details(old: Person, new: Person) -> Iterator[str]:
    who = described(old)
    if new.name != old.name:
        yield translate("change.name", who=who, name=new.name)
    if new.shown_id != old.shown_id:
        yield translate("change.id", who=who, id=new.shown_id)
    if new.email != old.email:
        yield translate("change.email" if new.email else "change.no_email", who=who, to=new.email)
    if new.group != old.group and new.listed:
        yield translate("change.group" if new.group else "change.no_group", who=who, to=new.group)


def _given_work(records: Sequence[Person], new: Person) -> Iterator[str]:
    had = {each for record in records for each in record.identities if each.kind == "given"}
    has = {each for each in new.identities if each.kind == "given"}
    for given in sorted(had ^ has):
        if given.value not in new.ids:
            yield translate(
                "change.given" if given in has else "change.taken_back",
                who=described(new),
                name=given.scope,
                owner=given.value,
            )


def _doubled(people: Sequence[Person]) -> set[str]:
    """The assignments in which one of these people has work under several ids."""
    found: set[str] = set()
    for person in people:
        work = {each[1:] for each in person.identities if each.kind in ("folder", "given")}
        counts = Counter(assignment for assignment, _ in work)
        found.update(assignment for assignment, count in counts.items() if count > 1)
    return found


def question_text(question: Question) -> str:
    """What is odd about a row, and who it may be."""
    opening = translate("question.row", row=question.number, who=described(question.row))
    known = "; ".join(map(described, question.candidates))
    match question.cause:
        case Cause.NAME:
            doubt = translate("question.name", known=known)
        case Cause.ID:
            doubt = translate("question.id", known=known)
        case Cause.EMAIL:
            doubt = translate("question.email", known=known)
        case Cause.DROPPED:
            doubt = translate("question.dropped", known=known)
        case Cause.ALIKE:
            doubt = translate("question.alike", known=known)
        case Cause.WORK:
            doubt = translate("question.work", known=known)
        case Cause.SEVERAL:
            doubt = translate("question.several", known=known)
    return f"{opening} {doubt}"
