"""The courses of an LMS that a teacher has linked, and their columns of grades."""

from collections.abc import Mapping

from sqlalchemy import delete, select

from ...integrations.lti.launching import Launch
from ...store.database import Store
from ...store.lms import Context, LineItem, SentScore


def linked_contexts(store: Store) -> list[Context]:
    return list(store.session.scalars(select(Context).where(Context.linked).order_by(Context.id)))


def context_of(store: Store, launch: Launch) -> Context | None:
    query = select(Context).filter_by(
        platform=launch.platform.id, deployment=launch.deployment, lti_id=launch.context
    )
    return store.session.scalar(query)


def link(store: Store, launch: Launch) -> Context:
    context = context_of(store, launch) or Context(
        platform=launch.platform.id, deployment=launch.deployment, lti_id=launch.context, title=""
    )
    context.linked = True
    store.session.add(context)
    store.session.flush()
    store.people_changed()
    return context


def note_services(context: Context, launch: Launch) -> None:
    """Records where a launch says that its course's services are now."""
    context.title = launch.title
    context.members_url = launch.members_url or context.members_url
    context.line_items_url = launch.line_items_url or context.line_items_url


def line_item_at(store: Store, context: int, url: str) -> LineItem | None:
    return store.session.scalar(select(LineItem).filter_by(context=context, url=url))


def note_opened(store: Store, context: int, url: str, assignment: str) -> None:
    """Records that an activity opened an assignment, whose grades its line item gets from now."""
    if known := line_item_at(store, context, url):
        known.assignment = assignment
    else:
        new = LineItem(context=context, url=url, assignment=assignment, resource_id=assignment)
        store.session.add(new)


def note_listed(store: Store, context: int, listed: Mapping[str, str]) -> None:
    """Records the LMS's list of line items, which gives each one's assignment by its address.

    A second item for an assignment gets no grades until someone opens it: it is most likely a
    duplicate that the teacher is about to point at another assignment.
    """
    items = []
    for url, resource_id in listed.items():
        item = line_item_at(store, context, url)
        if not item:
            item = LineItem(context=context, url=url, assignment="", resource_id=resource_id)
            store.session.add(item)
        elif item.resource_id != resource_id:  # the teacher has given the activity other content
            item.assignment = item.resource_id = resource_id
        items.append(item)
    for item in items:
        is_first = all(other.assignment != item.resource_id for other in items)
        if is_first and not item.assignment:
            item.assignment = item.resource_id


def forget_line_item(store: Store, id: int) -> None:
    store.session.execute(delete(SentScore).filter_by(line_item=id))
    store.session.execute(delete(LineItem).filter_by(id=id))
