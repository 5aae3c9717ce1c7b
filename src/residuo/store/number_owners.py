"""Who has each number, in an assignment that gives every student their own data."""

from collections.abc import Iterable, Iterator

from ..course.variant_numbers import number_for
from .people import Person
from .roster import Roster

ID_KINDS = "id", "former", "email", "canvas", "moodle"


def ids_of(person: Person) -> list[str]:
    """All that they may take for their id, or once could."""
    ids = [*person.ids, person.roster_id]
    ids += (each.value for each in person.identities if each.kind in ID_KINDS)
    ids += (email.partition("@")[0] for email in person.values("email"))
    return [id for id in ids if id.strip()]


def numbers_of(ids: Iterable[str], salt: str) -> Iterator[int]:
    """The number that each id gives and, if it is all digits, the id itself."""
    for id in ids:
        yield number_for(salt, id)
        if id.isdecimal() and len(id) < 100:  # `int` refuses a very long one
            yield int(id)


class NumberOwners:
    """Finds whose a number is. It goes through the class once for each salt, when first asked."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._names: dict[str, dict[int, str]] = {}  # by salt and number

    def name_of(self, salt: str, number: int) -> str:
        """That of a student or of a group. Empty if it is nobody's."""
        if salt not in self._names:
            self._names[salt] = dict(self._numbered(salt))
        return self._names[salt].get(number, "")

    def _numbered(self, salt: str) -> Iterator[tuple[int, str]]:
        """Those who are enrolled come last, so that they keep an id which another once had."""
        for person in sorted(self._roster.people, key=lambda person: person.enrolled):
            if person.group:
                yield number_for(salt, person.group), person.group
            for number in numbers_of(ids_of(person), salt):
                yield number, person.name or person.shown_id
