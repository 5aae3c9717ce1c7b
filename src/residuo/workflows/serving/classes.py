"""Reading a linked course's members from its LMS, while the site goes on."""

from ...lms.lti import services
from ...lms.lti.peers import LtiFault
from ...store.lms import Classroom
from ..lti.classrooms import enrol
from ..lti.platforms import peers
from .live import Live


def read_members(live: Live, id: int) -> str:
    """Returns the fault, if any, which the teacher's page shows too."""
    with live:
        store = live.term.store
        room = store.session.get_one(Classroom, id)
        url, peer = room.members_url, next(p for p in peers(store) if p.id == room.platform)
    members, fault = None, ""
    try:
        members = services.members(peer, url) if url else None
    except LtiFault as error:
        fault = str(error)
    with live:
        live.refresh()
        store.session.get_one(Classroom, id).fault = fault
        if members is not None:
            enrol(live.term, id, members, whole=True)
        store.commit()
    return fault
