"""Before format 4, who was enrolled and what was group work were worked out on each opening."""

import sqlite3
from contextlib import closing

import pytest

from residuo.store.database import database_file
from tests.simulated import grades_of, hand_in, import_roster, make_course, roster_of, write

ROSTER = "id,name,group\nana,Ana S,One\neva,Eva S,One\nleo,Leo S,Two\nnoa,Noa S,Two\n"
AS_THE_TABLES_ARE_MIGRATED = """
    update people set listed = 0, was_listed = 0, "group" = '';
    delete from people_changes;
    delete from memos where key = 'roster.csv';
    insert into memos values ('format 3', 'yes');
"""


@pytest.mark.parametrize(
    ("submitters", "noa_has"), [(["ana", "leo"], ["leo"]), (["ana", "eva", "leo"], [])]
)
def test_what_was_inferred_from_counts_is_recorded_once(tmp_path, submitters, noa_has):
    course = make_course(tmp_path)
    import_roster(course, write(tmp_path / "list.csv", ROSTER))
    hand_in(course, {f"{id}.ipynb": id for id in submitters})
    with closing(sqlite3.connect(database_file(course))) as database:
        database.executescript(AS_THE_TABLES_ARE_MIGRATED)
    assert len(roster_of(course).enrolled) == 4
    hand_in(course, {"eva.ipynb": "eva"})
    noa = grades_of(course)["noa"].work
    assert [attempt.owner for attempt in noa.attempts] == noa_has and not noa.unsure
