"""Finding the table in a file of scores, and which of its columns says what."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ...errors import UsageError
from ...integrations.class_lists import ClassList, Column
from ...messages.staff import translate
from ...text.names import plain
from ...text.tables import Row, Table, read_table

# The titles of each column, without case, accents or punctuation.
TITLES = {
    "exercise": "(exercise|question|problem)s?( id)?|(ejercicio|pregunta|problema)s?",
    "score": "scores?|points|grade|marks?|puntos|puntaje|puntuacion|calificacion|nota",
    "comment": "comments?|feedback|comentarios?|retroalimentacion",
}
IDS = Column.STUDENT, Column.ID, Column.EMAIL
NAMES = Column.FULL_NAME, Column.GIVEN_NAME, Column.SURNAME


@dataclass(frozen=True)
class ScoreFile:
    """A table of scores, with the places of its columns."""

    table: Table
    students: ClassList  # the same table, for the columns that name a student
    exercise: int
    score: int
    comment: int | None

    @classmethod
    def read(cls, path: Path) -> Self:
        table = read_table(path, _count_needed_columns)
        if not table or _count_needed_columns(table.rows[table.header]) < 3:
            raise UsageError(translate("score_file.no_header", file=path.name))
        if table.similar_sheets:
            sheets = ", ".join([table.sheet, *table.similar_sheets])
            raise UsageError(translate("score_file.several_sheets", file=path.name, sheets=sheets))
        exercise, score, comment = (_only_column(table, name) for name in TITLES)
        assert exercise is not None and score is not None
        return cls(table, ClassList(table), exercise, score, comment)

    @property
    def rows(self) -> list[int]:
        """Those under the header that hold anything, unless they repeat it."""
        return [row for row in self.table.body if self.table.rows[row] != self.students.titles]

    @property
    def unread_titles(self) -> list[str]:
        read = {self.exercise, self.score, self.comment}
        read.update(place for kind in (*IDS, *NAMES) for place in self.students.columns[kind])
        titles = enumerate(self.students.titles)
        return [title for place, title in titles if title.strip() and place not in read]

    def student_labels(self, row: int) -> list[str]:
        """Each way in which the row names its student, with the column `student` first."""
        places = [place for kind in IDS for place in self.students.columns[kind]]
        labels = [*(self.students.id(row, place) for place in places), self.students.name(row)]
        return [label for label in dict.fromkeys(labels) if label]

    def is_split(self, row: int) -> bool:
        """Whether a separator with no quotation marks may have cut a value in two, as in 1,5."""
        if self.table.sheet:
            return False
        surplus = self.table.rows[row][len(self.students.titles) :]
        if any(cell.strip() for cell in surplus):
            return True
        whole, decimals = (self.table.cell(row, self.score + step) for step in (0, 1))
        looks_decimal = self.table.delimiter == "," and whole.isdigit() and decimals.isdigit()
        return looks_decimal and (bool(surplus) or self.comment == self.score + 1)


def _places(titles: Row, name: str) -> list[int]:
    return [place for place, text in enumerate(titles) if re.fullmatch(TITLES[name], plain(text))]


def _count_needed_columns(titles: Row) -> int:
    has_student = any(kind.within(titles) for kind in (*IDS, *NAMES))
    return has_student + bool(_places(titles, "exercise")) + bool(_places(titles, "score"))


def _only_column(table: Table, name: str) -> int | None:
    """The one with the documented title or, failing that, with another title for the same."""
    titles = table.rows[table.header]
    places = _places(titles, name)
    places = [place for place in places if plain(titles[place]) == name] or places
    if len(places) > 1:
        rivals = ", ".join(titles[place] for place in places)
        where = table.where(table.header)
        raise UsageError(translate("score_file.rivals", where=where, titles=rivals, name=name))
    return places[0] if places else None
