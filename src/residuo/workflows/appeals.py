"""A student asks for a review of one exercise, and staff reply."""

from collections import defaultdict
from collections.abc import Iterable

from ..errors import UsageError
from ..messages.staff import told
from ..store.facts import Appeal
from ..store.ledger import Ledger
from ..store.people import Person

MOST_ASKED, LONGEST = 3, 2000  # requests about one exercise, and characters in each
Thread = list[Appeal]  # about one student's exercise, the oldest first


def threads(appeals: Iterable[Appeal]) -> list[Thread]:
    found = defaultdict(list)
    for appeal in appeals:
        found[appeal.person, appeal.exercise].append(appeal)
    return list(found.values())


def is_open(thread: Thread) -> bool:
    return bool(thread) and not thread[-1].author


def thread_of(ledger: Ledger, person: Person, exercise: str) -> Thread:
    return [appeal for appeal in ledger.of(Appeal, *person.ids) if appeal.exercise == exercise]


def ask(ledger: Ledger, person: Person, exercise: str, text: str) -> None:
    thread = thread_of(ledger, person, exercise)
    if not 0 < len(text) <= LONGEST:
        raise UsageError(told("appeal.length", most=LONGEST))
    if is_open(thread) and thread[-1].text == text:
        return
    if is_open(thread):
        raise UsageError(told("appeal.open"))
    if sum(not appeal.author for appeal in thread) >= MOST_ASKED:
        raise UsageError(told("appeal.enough", most=MOST_ASKED))
    whose = thread[0].person if thread else person.id
    ledger.add(Appeal(person=whose, exercise=exercise, author="", text=text))
