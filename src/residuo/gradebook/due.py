"""One due date, out of the course's settings and the gradebook's own."""

from dataclasses import replace

from ..course.folder import Course
from ..term.deadlines import Deadlines
from ..term.store import lms_folder, load_items, save_items
from .book import Book


def settle_due(course: Course, book: Book) -> Deadlines:
    """The settings win. Without them, dates and extensions entered through nbgrader count."""
    deadlines, name = Deadlines.load(course), book.name
    due, file = deadlines.due(name), lms_folder(course) / "dated.json"
    # A date that came from the settings must leave the gradebook when it leaves them.
    dated = load_items(file, str)
    if due or name in dated:
        book.set_due(due)
    if bool(due) != (name in dated):
        save_items(file, sorted(set(dated) ^ {name}))
    if not (due := book.due):
        return deadlines
    entries = book.entries().items()
    granted = {(name, id): due + entry.extension for id, entry in entries if entry.extension}
    return replace(deadlines, dates={name: due}, extensions={**granted, **deadlines.extensions})
