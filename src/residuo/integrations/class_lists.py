"""Tables with a row per student: a roster, a Moodle worksheet or a Canvas gradebook."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Self

from ..errors import UsageError
from ..messages.staff import translate
from ..store.people import Identity, Person, canvas_user, participant
from ..text.names import plain
from ..text.numbers import read_number
from ..text.sections import joined
from ..text.tables import Row, Table, read_table


class Column(Enum):
    """The titles of each column, without case, accents or punctuation."""

    FULL_NAME = (
        "(full|student|display) ?name|nombre (completo|del? (la )?(alumn[oa]|estudiante))( a)?"
        "|nombres? (s )?(y )?apellidos?( s)?|apellidos? (s )?(y )?nombres?( s)?"
        "|first name (last name|surname)"
    )
    GIVEN_NAME = "(first|given) ?names?|first|names?|nombres?( s)?|(primer|segundo) nombre"
    SURNAME = (
        "(last|family|sur) ?names?|last|apellidos?( s| ?[12])?|(primer|segundo) apellido"
        "|((apellido|ap|a) )?[pm]aterno"
    )
    STUDENT = "students?|alumn[oa]s?( a)?|estudiantes?"
    EMAIL = "(direccion (de )?)?(correo|(e ?)?mail)( address| e| electronico)?( institucional)?"
    ID = (
        "user ?name|login( id)?|(nombre de )?usuario"
        "|((student|user|sis user|sis login|canvas user) ?)?id"
        "|id (number|del? (estudiante|alumno|usuario))|student number"
        "|((numero|num|no|n) (de )?)?(id|cuenta|control|matricula|expediente)"
        "|codigo|clave|carnet?|boleta|legajo|dni|rut"
    )
    PARTICIPANT = "identifier|identificador"
    GRADE = "grade|calificacion"
    MAXIMUM = "maximum grade|calificacion maxima"
    CHANGEABLE = "grade can be changed|(la )?calificacion (se )?puede (ser cambiada|cambiar)"
    SUBMITTED = "last modified submission|ultima modificacion (entrega|envio)"
    GRADED_ES = "ultima modificacion calificacion"
    STATUS = "status|estado|estatus"
    DUE = "due date|fecha de entrega"
    WORKFLOW = "marking workflow state|estado del? (workflow|flujo).*"
    TEAM = "teams?( name)?|(nombre del )?equipo"
    GROUP = "group( name)?|(nombre del )?grupo"
    SECTION = (
        "((class|course|lab|lecture|discussion|tutorial) )?(sections?|sect?)( s| name| number| no)?"
        "|((nombre|numero|num|nro|no|n) (de )?(la )?)?(seccion(es)?|paralelos?|comision(es)?)"
    )

    def within(self, row: Row) -> list[int]:
        return [
            i for i, title in enumerate(row) if title and re.fullmatch(self.value, plain(title))
        ]


_NAMING = (Column.FULL_NAME, Column.GIVEN_NAME, Column.SURNAME, Column.STUDENT)
_IDENTIFYING = (*_NAMING, Column.EMAIL, Column.ID, Column.PARTICIPANT)
_CANVAS_TEST_STUDENT = re.compile(
    "student test|test student|estudiante de prueba|de prueba estudiante"
)
_NO_GROUP = re.compile(
    "|n a|na|nan|none|no group|sin (grupo|equipo)|ninguno"
    "|.*(member of (any|more than one) group|(miembro de|pertenece a) (ningun|mas de un) grupo).*"
)
_NO_SECTION = re.compile("|n a|nan|none|no section|sin (seccion|paralelo|comision)|ningun[oa]")
_MANGLED = re.compile(r"\d([.,]\d+)?E[+-]\d+|#.+[!?]", re.IGNORECASE)  # by a spreadsheet
_PARTICIPANT = re.compile(r"participante? ?(\d*)")


def moodle_name(name: str) -> str:
    """Blind marking puts a placeholder where the name would be."""
    return "" if _PARTICIPANT.fullmatch(plain(name)) else name


@dataclass(frozen=True)
class ClassList:
    """A table with a row for each student, and which of its columns says what."""

    table: Table

    @classmethod
    def read(cls, path: Path) -> Self:
        table = read_table(path, lambda row: sum(len(c.within(row)) for c in _IDENTIFYING))
        if table is None:
            raise UsageError(translate("roster.no_header", file=path.name))
        return cls(table)

    @property
    def titles(self) -> Row:
        return self.table.rows[self.table.header]

    @cached_property
    def columns(self) -> dict[Column, list[int]]:
        return {column: column.within(self.titles) for column in Column}

    @cached_property
    def is_moodle(self) -> bool:
        return any(self._participant(row) for row in self.table.body)

    @cached_property
    def is_canvas(self) -> bool:
        titles = set(map(plain, self.titles))
        named = bool(titles & {"student", "lastname"})
        return (
            named and "id" in titles and bool(titles & {"sis login id", "sis user id", "section"})
        )

    def cell(self, row: int, column: Column) -> str:
        return self.table.cell(row, next(iter(self.columns[column]), None))

    def students(self, assignment: str = "") -> dict[int, Person]:
        """What each row says about its student, by the row's place in the table."""
        found = {}
        for row in self.table.body:
            cells = self.table.rows[row]
            person = Person(
                self.name(row), self._identities(row, assignment), group=self._group(row)
            )
            if self.is_canvas:
                wanted = bool(person.values("canvas"))
                wanted &= not _CANVAS_TEST_STUDENT.fullmatch(plain(person.name))
            elif self.is_moodle:
                wanted = bool(person.values("moodle"))
            else:
                wanted = bool(person.name or person.identities) and cells != self.titles
            if wanted:
                found[row] = person
        return found

    def _group(self, row: int) -> str:
        name = self.cell(row, Column.TEAM if self.columns[Column.TEAM] else Column.GROUP)
        return "" if _NO_GROUP.fullmatch(plain(name)) else name

    def section(self, row: int) -> str:
        """Beside a team, a group is a section of the class."""
        columns = self.columns[Column.SECTION]
        if not columns and self.columns[Column.TEAM]:
            columns = self.columns[Column.GROUP]
        # A table of numbers with a gap in it is often saved with 2.0 for 2.
        cells = [re.sub(r"^(\d+)[.,]0+$", r"\1", self.table.cell(row, i)) for i in columns]
        if mangled := next(filter(_MANGLED.fullmatch, cells), None):
            where = self.table.where(row)
            raise UsageError(translate("sections.mangled", where=where, text=repr(mangled)))
        return joined(cell for cell in cells if not _NO_SECTION.fullmatch(plain(cell)))

    def _participant(self, row: int) -> str:
        match = _PARTICIPANT.fullmatch(plain(self.cell(row, Column.PARTICIPANT)))
        return match[1] if match else ""

    def name(self, row: int) -> str:
        full, given, surname, student = (self.columns[column] for column in _NAMING)
        parts = full[:1] or (given + surname if given else student[:1] + surname)
        return moodle_name(" ".join(filter(None, (self.table.cell(row, part) for part in parts))))

    def _identities(self, row: int, assignment: str) -> tuple[Identity, ...]:
        ids = list(self.columns[Column.ID])
        if self.columns[Column.FULL_NAME] or self.columns[Column.GIVEN_NAME]:
            ids = self.columns[Column.STUDENT] + ids
        if not self.is_moodle:
            ids += self.columns[Column.PARTICIPANT]
        keys = [participant(assignment, self._participant(row))]
        for index in ids:
            title, value = plain(self.titles[index]), self.id(row, index)
            is_user = title == "canvas user id" or (self.is_canvas and title == "id")
            # A short number may be a row number, which changes with the list.
            scope = "" if value.isdigit() and len(value) < 4 else title
            keys.append(canvas_user(value) if is_user else Identity("id", scope, value))
        emails = (self.table.cell(row, index).lower() for index in self.columns[Column.EMAIL])
        keys += [Identity("email", "address", email) for email in emails if "@" in email]
        return tuple(key for key in keys if plain(key.value) not in ("", "n a", "na", "nan"))

    def id(self, row: int, column: int) -> str:
        """Spreadsheets take an id for a number, and format it as one."""
        text = self.table.cell(row, column)
        if _MANGLED.fullmatch(text):
            raise UsageError(
                translate("roster.mangled_id", where=self.table.where(row), text=repr(text))
            )
        with suppress(ValueError):
            if (
                re.fullmatch(r"[1-9]\d*[., ][\d., ]+", text)
                and not (number := read_number(text, "thousands")) % 1
            ):
                return str(int(number))
        return text


def read_roster(file: Path) -> dict[int, Person]:
    """The students of a class list, by the number of their row. A repeated row counts once.

    Only here are sections read, so that no worksheet moves a student to another.
    """
    sheet = ClassList.read(file)
    students = sheet.students()
    first_rows: dict[Identity, int] = {}
    for row, person in students.items():
        own = [each for each in person.identities if each.kind != "email"] or person.identities
        key = own[0] if own else Identity("name", "", plain(person.name))
        first = first_rows.setdefault(key, row)
        same_name = plain(students[first].name) == plain(person.name)
        is_copy = bool(own) and same_name and students[first].group == person.group
        if first != row and not is_copy:
            where = sheet.table.where(row)
            raise UsageError(
                translate("roster.repeated", where=where, text=repr(key.value), row=first + 1)
            )
        section = joined([students[first].section, sheet.section(row)])
        students[first] = replace(students[first], section=section)
    return {row + 1: students[row] for row in first_rows.values()}
