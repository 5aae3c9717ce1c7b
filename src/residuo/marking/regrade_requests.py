"""A student asks for a review of one exercise, and staff reply."""

from collections import defaultdict
from collections.abc import Iterable

from ..errors import UsageError
from ..messages.staff import translate
from ..store.facts import RegradeRequest
from ..store.people import Person
from ..store.records import AssignmentRecords

MOST_ASKED, LONGEST = 3, 2000  # requests about one exercise, and characters in each
Thread = list[RegradeRequest]  # about one student's exercise, the oldest first


def threads(regrade_requests: Iterable[RegradeRequest]) -> list[Thread]:
    found = defaultdict(list)
    for regrade_request in regrade_requests:
        found[regrade_request.person, regrade_request.exercise].append(regrade_request)
    return list(found.values())


def is_open(thread: Thread) -> bool:
    return bool(thread) and not thread[-1].author


def thread_of(records: AssignmentRecords, person: Person, exercise: str) -> Thread:
    return [
        regrade_request
        for regrade_request in records.of(RegradeRequest, *person.ids)
        if regrade_request.exercise == exercise
    ]


def ask(records: AssignmentRecords, person: Person, exercise: str, text: str) -> None:
    thread = thread_of(records, person, exercise)
    if not 0 < len(text) <= LONGEST:
        raise UsageError(translate("appeal.length", most=LONGEST))
    if is_open(thread) and thread[-1].text == text:
        return
    if is_open(thread):
        raise UsageError(translate("appeal.open"))
    if sum(not regrade_request.author for regrade_request in thread) >= MOST_ASKED:
        raise UsageError(translate("appeal.enough", most=MOST_ASKED))
    whose = thread[0].person if thread else person.id
    records.add(RegradeRequest(person=whose, exercise=exercise, author="", text=text))
