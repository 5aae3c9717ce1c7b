"""Reading a linked course's members from its LMS, while the site goes on."""

from ...integrations.lti import services
from ...integrations.lti.platform import LtiFault
from ...store.lms import Context
from ..course_state import CourseState
from .contexts import enrol
from .platforms import peers


def read_members(course_state: CourseState, id: int) -> str:
    """Returns the fault, if any, which the teacher's page shows too."""
    with course_state:
        store = course_state.term.store
        room = store.session.get_one(Context, id)
        url, peer = room.members_url, next(p for p in peers(store) if p.id == room.platform)
    members, fault = None, ""
    try:
        members = services.members(peer, url) if url else None
    except LtiFault as error:
        fault = str(error)
    with course_state:
        course_state.refresh()
        store.session.get_one(Context, id).fault = fault
        if members is not None:
            enrol(course_state.term, id, members, whole=True)
        store.commit()
    return fault
