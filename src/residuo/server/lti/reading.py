"""Reading a linked course from its LMS. The term is not held while the LMS answers."""

from datetime import UTC, datetime

from sqlalchemy import update

from ...integrations.lti import services
from ...integrations.lti.platform import LtiFault
from ...store.lms import Context, LineItem
from ..course_state import CourseState
from .accounts import note_members
from .contexts import note_listed
from .platforms import platform_of


def read_members(course_state: CourseState, context_id: int) -> str:
    """Brings a course's accounts up to date. Returns the fault, if any, which is also recorded."""
    store = course_state.term.store
    with course_state:
        context = store.session.get_one(Context, context_id)
        platform, url = platform_of(store, context), context.members_url
    if not url:
        return ""
    members, fault = None, ""
    try:
        members = services.members(platform, url)
    except LtiFault as error:
        fault = str(error)
    with course_state:
        store.session.get_one(Context, context_id).fault = fault
        if members is not None:
            note_members(store, context_id, members)
        store.commit()
    return fault


def read_line_items(course_state: CourseState, context_id: int) -> bool:
    """Learns which assignment each column of a course is for. Returns whether the LMS is up."""
    store = course_state.term.store
    with course_state:
        context = store.session.get_one(Context, context_id)
        platform, url = platform_of(store, context), context.line_items_url
    listed, outage = {}, ""
    try:
        listed = services.line_items(platform, url) if url else {}
    except LtiFault as fault:
        # If it only refuses, launches still tell us of the columns.
        outage = str(fault) if fault.is_outage else ""
    with course_state:
        store.session.get_one(Context, context_id).outage = outage
        note_listed(store, context_id, listed)
        store.commit()
    return not outage


def read_results(course_state: CourseState, line_item_id: int) -> None:
    """Records the grades that a column holds now, or why they cannot be read."""
    store = course_state.term.store
    with course_state:
        line_item = store.session.get(LineItem, line_item_id)
        if not line_item:  # the teacher has just had it forgotten
            return
        url = line_item.url
        platform = platform_of(store, store.session.get_one(Context, line_item.context))
    change = update(LineItem).filter_by(id=line_item_id)
    try:
        results = services.results(platform, url)
        change = change.values(results=results, read_at=datetime.now(UTC), fault="")
    except LtiFault as fault:
        change = change.values(fault=str(fault))
    with course_state:
        store.session.execute(change)
        store.commit()
