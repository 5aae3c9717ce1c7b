"""Random class lists and answers, played against rosters in memory."""

import random

import pytest

from residuo.store.people import Identity, Person
from residuo.store.people_history import PeopleChange, difference, reverted
from residuo.store.roster import Roster
from residuo.store.roster_plan import NOBODY, plan_roster

NAMES = ["Ana Paz", "Anna Paz", "Eva Ruiz", "Leo Soto", "Noa Vega", "Ana Ruiz"]
IDS = ["s1", "s2", "s3", "s4", "s5", "s6"]


def random_list(rng):
    size = rng.randint(1, 4)
    names, ids, mailboxes = (rng.sample(pool, size) for pool in (NAMES, IDS, "abcdef"))
    has_emails = rng.random() < 0.5
    rows = {}
    for number, (name, id, mailbox) in enumerate(zip(names, ids, mailboxes, strict=True), 2):
        identities = [Identity("id", "id", rng.choice([id, id, id.upper()]))]
        if has_emails:
            identities.append(Identity("email", "address", f"{mailbox}@x.test"))
        rows[number] = Person(name, tuple(identities))
    return rows


def random_answers(rng, questions):
    answers = {}
    for question in questions:
        free = [p.shown_id for p in question.candidates if p.shown_id not in answers.values()]
        answers[question.number] = rng.choice([*free, NOBODY])
    return answers


def stored(people):
    return [person.as_stored() for person in people]


@pytest.mark.parametrize("seed", range(5))
def test_no_list_joins_students_or_moves_work_and_each_is_undone(seed):
    rng = random.Random(seed)
    for _ in range(20):
        roster, work = Roster(), []
        for week in range(6):
            rows = random_list(rng)
            answers = random_answers(rng, plan_roster(roster, rows).questions)
            planned = plan_roster(roster, rows, answers).roster
            after = Roster.gather(stored(planned.people), work, work)

            ids = [id.casefold() for person in after.people for id in person.ids]
            assert len(ids) == len(set(ids))
            assert len({person.shown_id.casefold() for person in after.people}) == len(after.people)
            assert len({after.person(p.id).id for p in roster.people}) == len(roster.people)
            for person in roster.people:
                assert after.person(person.id).values("folder") == person.values("folder")
            for row in rows.values():
                student = after.find(row.values("id")[0])
                assert student.listed and student.name == row.name
                assert student.shown_id.casefold() == row.values("id")[0].casefold()
            assert not plan_roster(after, rows).questions

            old, new = difference(roster, planned)
            change = PeopleChange(before=stored(old), after=stored(new))
            undone = reverted(after, change, in_use={owner for _, owner in work})
            assert difference(roster, undone) == ([], [])

            work.append((f"hw{week}", rng.choice(after.listed).id))
            roster = Roster.gather(stored(after.people), work, work)
