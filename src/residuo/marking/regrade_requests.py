"""A student asks for a review of one exercise, and staff reply. A group asks together."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..errors import UsageError
from ..messages.staff import translate
from ..store.facts import ManualScore, Membership, RegradeRequest
from ..store.groups import Work, group_key
from ..store.people import Person
from ..store.records import AssignmentRecords
from .answers import Answer

MOST_ASKED, LONGEST = 3, 2000  # requests about one exercise, and characters in each
Thread = list[RegradeRequest]  # what one student asked about one exercise, and was told


@dataclass(frozen=True)
class Exchange:
    """One request, and the replies to it."""

    asker: Person
    request: RegradeRequest
    replies: Sequence[RegradeRequest]
    is_shared: bool  # with the group that the asker is in now
    changed_group: bool  # since asking


def threads(regrade_requests: Iterable[RegradeRequest]) -> list[Thread]:
    found = defaultdict(list)
    for regrade_request in regrade_requests:
        found[regrade_request.person, regrade_request.exercise].append(regrade_request)
    return list(found.values())


def is_open(thread: Thread) -> bool:
    return bool(thread) and not thread[-1].author


def thread_of(records: AssignmentRecords, person: Person, exercise: str) -> Thread:
    return [each for each in records.of(RegradeRequest, *person.ids) if each.exercise == exercise]


def exchanges(records: AssignmentRecords, work: Work) -> dict[str, list[Exchange]]:
    """Those that one student may see, their own and their group's, by exercise and in order."""
    visible = []
    for member in work.members:
        for thread in threads(records.of(RegradeRequest, *member.ids)):
            for messages in _by_request(thread):
                exchange = _exchange(records, member, work.group, messages)
                if exchange.is_shared or member.id == work.person.id:
                    visible.append(exchange)
    found = defaultdict(list)
    for exchange in sorted(visible, key=lambda each: each.request.id):
        found[exchange.request.exercise].append(exchange)
    return dict(found)


def _by_request(thread: Thread) -> list[Thread]:
    found: list[Thread] = []
    for message in thread:
        if message.author:
            found[-1].append(message)
        else:
            found.append([message])
    return found


def _exchange(records: AssignmentRecords, asker: Person, group: str, messages: Thread) -> Exchange:
    """It is the group's if it was asked for this group, unless it bears on one member's score."""
    request, *replies = messages
    memberships = records.of(Membership, *asker.ids)
    then = {each.source: each.group for each in memberships if each.recorded <= request.recorded}
    is_same_group = group_key(group) in map(group_key, then.values())
    is_regrouped = any(each.recorded > request.recorded for each in memberships)
    is_private = any(_had_own_score(records, asker, message) for message in messages)
    return Exchange(
        asker=asker,
        request=request,
        replies=replies,
        is_shared=bool(request.for_group) and is_same_group and not is_private,
        changed_group=is_regrouped and not is_same_group,
    )


def _had_own_score(records: AssignmentRecords, person: Person, message: RegradeRequest) -> bool:
    """Whether they were graded apart from their group on its exercise, when it was written."""
    own = [
        mark
        for mark in records.of(ManualScore, *person.ids)
        if mark.alone and mark.exercise == message.exercise and mark.recorded <= message.recorded
    ]
    return bool(own) and not own[-1].is_empty


def obstacle(seen: Sequence[Exchange], answer: Answer) -> str:
    """Why its student cannot ask about an answer now; empty if they can.

    A group's members share one limit. A member who was graded apart has another.
    """
    work = answer.student_grade.work
    assert work
    is_shared = bool(work.group) and not answer.alone
    alike = [each for each in seen if each.is_shared == is_shared]
    own = [each for each in seen if each.asker.id == work.person.id]
    if not all(each.replies for each in (*alike, *own)):
        return translate("group_request.open" if is_shared else "appeal.open")
    if len(alike) >= MOST_ASKED:
        return translate("group_request.enough" if is_shared else "appeal.enough", most=MOST_ASKED)
    return ""


def ask(records: AssignmentRecords, answer: Answer, text: str) -> None:
    """A request that is sent twice is recorded once."""
    work, exercise = answer.student_grade.work, answer.score.verdict.id
    assert work
    thread = thread_of(records, work.person, exercise)
    if not 0 < len(text) <= LONGEST:
        raise UsageError(translate("appeal.length", most=LONGEST))
    if is_open(thread) and thread[-1].text == text:
        return
    if reason := obstacle(exchanges(records, work).get(exercise, []), answer):
        raise UsageError(reason)
    request = RegradeRequest(
        person=thread[0].person if thread else work.person.id,
        exercise=exercise,
        author="",
        text=text,
        for_group=bool(work.group) and not answer.alone,
        new_score=answer.score.points,
    )
    records.add(request)


def add_reply(
    records: AssignmentRecords,
    thread: Thread,
    author: str,
    text: str,
    before: float | None,
    after: float | None,
) -> None:
    """Its old score is the one of the last message, since staff may have regraded elsewhere."""
    last = thread[-1]
    reply = RegradeRequest(
        person=last.person,
        exercise=last.exercise,
        author=author,
        text=text,
        old_score=before if last.new_score is None else last.new_score,
        new_score=after,
    )
    records.add(reply)
