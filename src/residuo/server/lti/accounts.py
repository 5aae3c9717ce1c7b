"""The learners of a linked course, and the person under whom each of them works.

Students can edit how an LMS describes them, so nothing here gives an account to a known student.
Only a teacher does that, in `confirming`.
"""

from collections.abc import Sequence

from sqlalchemy import Select, select

from ...integrations.lti.matching import Matcher, marked_name, new_id
from ...integrations.lti.members import Member
from ...store.database import Store
from ...store.facts import Role
from ...store.lms import Account, Context, PlatformRegistration, StaffMember
from ...term import Term
from ...text.names import Namer
from ...text.sections import joined


def present_accounts(store: Store) -> list[Account]:
    """Those that are in a linked course now."""
    query = select(Account).join(Context).where(Context.linked, Account.active)
    return _fresh(store, query.order_by(Account.name, Account.id))


def account_of(store: Store, context: int, subject: str) -> Account | None:
    found = _fresh(store, select(Account).filter_by(context=context, subject=subject))
    return found[0] if found else None


def accounts_of_user(store: Store, context: int, subject: str) -> list[Account]:
    """One user's accounts in all the courses of a context's LMS. They stand for one person."""
    with_platform = Context.__table__.join(PlatformRegistration.__table__)
    issuer = select(PlatformRegistration.issuer).select_from(with_platform)
    own_issuer = store.session.scalar(issuer.where(Context.id == context))
    query = select(Account).join(Context).join(PlatformRegistration)
    same_user = PlatformRegistration.issuer == own_issuer, Account.subject == subject
    return _fresh(store, query.where(*same_user).order_by(Account.id))


def _fresh(store: Store, query: Select[Account]) -> list[Account]:
    """Accounts as they are in the store now, since another process confirms them."""
    return list(store.session.scalars(query.execution_options(populate_existing=True)))


def as_member(account: Account) -> Member:
    return Member(
        subject=account.subject,
        name=account.name,
        email=account.email,
        id_number=account.id_number,
        username=account.username,
        canvas_id=account.canvas_id,
    )


def note_members(store: Store, context: int, members: Sequence[Member]) -> None:
    """Records a course's whole list of members. Those who have left keep their work."""
    platform = store.session.get_one(Context, context).platform
    staff = set(store.session.scalars(select(StaffMember.subject).filter_by(platform=platform)))
    learners = {}
    for member in members:
        is_student = member.role is Role.STUDENT and not member.is_test_student
        if is_student and member.subject and member.subject not in staff:
            learners[member.subject] = member
    for account in _fresh(store, select(Account).filter_by(context=context)):
        listed = learners.pop(account.subject, None)
        account.active = listed is not None
        if listed:
            _note_sections(account, listed)
    for member in learners.values():
        _open_account(store, context, member)
    store.people_changed()


def _note_sections(account: Account, member: Member) -> None:
    """A known student's section follows only when a teacher asks, since it can move grades."""
    account.section = joined(member.sections) or account.section


def _open_account(store: Store, context: int, member: Member) -> Account:
    """Adds an account. Who it is stays as first described, whatever its user later edits."""
    account = Account(
        context=context,
        subject=member.subject,
        name=member.name,
        email=member.email,
        id_number=member.id_number,
        username=member.username,
        canvas_id=member.canvas_id,
    )
    _note_sections(account, member)
    if in_other_courses := accounts_of_user(store, context, member.subject):
        other = in_other_courses[0]
        account.person, account.label = other.person, other.label
        account.confirmed, account.doubts = other.confirmed, other.doubts
    store.session.add(account)
    return account


def admit_student(term: Term, context: int, member: Member) -> str:
    """The id under which a learner works. One who launches is in the course, listed or not."""
    store = term.store
    account = account_of(store, context, member.subject)
    if account and account.active and account.person:
        _note_sections(account, member)
        return account.person
    store.reserve()  # a teacher may be confirming this account right now
    account = account_of(store, context, member.subject) or _open_account(store, context, member)
    account.active = True
    account.canvas_id = member.canvas_id  # only a launch has it
    _note_sections(account, member)
    if not account.person:
        _give_provisional_person(term, account)
    store.people_changed()
    store.commit()
    return account.person


def _give_provisional_person(term: Term, account: Account) -> None:
    """Lets someone submit, apart from every known student, until the teacher says who they are."""
    member = as_member(account)
    label = marked_name(member)
    person = new_id(label, id_namer(term))
    doubts = matcher_for(term).resemblance(member).candidates
    for each in accounts_of_user(term.store, account.context, account.subject):
        each.person, each.label, each.confirmed, each.doubts = person, label, False, doubts


def id_namer(term: Term) -> Namer:
    """Gives out ids that no person and no account has."""
    of_accounts = term.store.session.scalars(select(Account.person))
    return Namer([*of_accounts, *(id for person in term.roster.people for id in person.ids)])


def matcher_for(term: Term) -> Matcher:
    """Compares members with everyone except those who only stand in for an account."""
    unconfirmed = term.store.session.scalars(select(Account.person).filter_by(confirmed=False))
    provisional = {id for id in unconfirmed if len(term.roster.person(id).ids) == 1}
    return Matcher(term.roster, provisional)
