"""The courses of an LMS that a teacher has linked, their students, and their columns of grades."""

from collections.abc import Iterable, Sequence

from sqlalchemy import delete, select

from ...integrations.lti.launching import Launch
from ...integrations.lti.matching import Recognised, recognise
from ...integrations.lti.members import Member
from ...store.database import Store
from ...store.facts import Role
from ...store.lms import Account, Context, LineItem, PlatformRegistration, SentScore
from ...term import Term


def classroom_of(store: Store, launch: Launch) -> Context | None:
    place = {"platform": launch.peer.id, "deployment": launch.deployment, "context": launch.context}
    return store.session.scalar(select(Context).filter_by(**place))


def link(store: Store, launch: Launch) -> Context:
    room = classroom_of(store, launch) or Context(
        platform=launch.peer.id, deployment=launch.deployment, context=launch.context, title=""
    )
    room.linked, platform = True, store.session.get_one(PlatformRegistration, launch.peer.id)
    platform.deployments = platform.deployments or [launch.deployment]
    store.session.add(room)
    store.session.flush()
    store.people_changed()
    return room


def note_launch(term: Term, room: Context, launch: Launch) -> None:
    """A launch says where its course's services are now."""
    room.title = launch.title
    room.members_url = launch.members_url or room.members_url
    room.columns_url = launch.columns_url or room.columns_url
    add_columns(term, room.id, [(launch.assignment, launch.column_url)] * bool(launch.column_url))


def add_columns(term: Term, room: int, found: Iterable[tuple[str, str]]) -> None:
    session = term.store.session
    for name, url in found:
        known = session.scalar(select(LineItem).filter_by(classroom=room, url=url))
        if name in term.course.every_assignment and not (known and known.assignment == name):
            if known:  # the teacher has pointed the activity at another assignment
                forget_column(term.store, known.id)
            session.add(LineItem(classroom=room, assignment=name, url=url))
    term.store.commit()


def forget_column(store: Store, id: int) -> None:
    store.session.execute(delete(SentScore).filter_by(column=id))
    store.session.execute(delete(LineItem).filter_by(id=id))


def account_of(store: Store, room: int, subject: str) -> Account | None:
    return store.session.scalar(select(Account).filter_by(classroom=room, subject=subject))


def arrive(term: Term, room: int, member: Member) -> str:
    """The id of a student who has launched, and so is in the course whatever its list says."""
    if not (account := account_of(term.store, room, member.subject)) or not account.active:
        enrol(term, room, [member], whole=False)
        account = account_of(term.store, room, member.subject)
    assert account
    return account.person


def enrol(term: Term, room: int, members: Sequence[Member], whole: bool) -> None:
    """With the `whole` class, those who have left it are enrolled no more. Their work stays."""
    session = term.store.session
    students = {m.subject: m for m in members if m.role is Role.STUDENT and m.subject}
    issuer = (
        select(PlatformRegistration.issuer)
        .join(Context)
        .filter(Context.id == room)
        .scalar_subquery()
    )
    theirs = (
        select(Account)
        .join(Context)
        .join(PlatformRegistration)
        .where(PlatformRegistration.issuer == issuer)
    )
    accounts = session.scalars(theirs.execution_options(populate_existing=True)).all()
    here = {account.subject: account for account in accounts if account.classroom == room}
    elsewhere = {account.subject: account for account in accounts}
    for subject, account in here.items():
        account.active = subject in students or (account.active and not whole)
    new = [member for subject, member in students.items() if subject not in here]
    known = [
        Recognised(member, other.person, other.label, tuple(other.doubts))
        for member in new
        if (other := elsewhere.get(member.subject))
    ]
    strangers = [member for member in new if member.subject not in elsewhere]
    claimed = [account.person for account in accounts]
    found = recognise(term.roster, strangers, claimed, list(students.values()) * whole)
    for member, person, label, doubts in (*known, *found):
        session.add(
            Account(
                classroom=room,
                person=person,
                label=label,
                doubts=[*doubts],
                subject=member.subject,
                name=member.name,
                email=member.email,
            )
        )
    term.store.people_changed()
    term.store.commit()


def settle_doubt(account: int, same_as: str, term: Term) -> None:
    """With nobody named, they are a student of their own. It needs the course's lock."""
    session = term.store.session
    found = session.get_one(Account, account)
    person, is_new = found.person, found.label
    if same_as:
        term.learn(term.roster.merging(*((person, same_as) if is_new else (same_as, person))))
    for each in session.scalars(select(Account).filter_by(person=person)):
        each.doubts = []
    term.store.people_changed()
