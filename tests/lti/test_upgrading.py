import sqlite3
from contextlib import closing
from pathlib import Path

from alembic import command, config
from sqlalchemy import create_engine, select

from residuo.store import database
from residuo.store.lms import Account, Context, LineItem, SentScore

FORMAT_3 = """
insert into platforms values (1, 'https://lms.test', 'c', '', '', '', '', '["1"]');
insert into classrooms (id, platform, deployment, context, title, members_url, columns_url, fault,
    linked) values (1, 1, '1', '27', 'Statistics', '', 'https://lms.test/items', '', 1);
insert into accounts (id, classroom, subject, name, email, person, label, doubts, active) values
    (1, 1, '5', 'Ana', '', 'ana', '', '[]', 1),
    (2, 1, '6', 'Bea', '', 'bea-lms', 'Bea (LMS 0a)', '["bea"]', 1);
insert into grade_columns (id, classroom, assignment, url) values (1, 1, 'quiz', 'u');
insert into deliveries ("column", account, tried, error, score, maximum, confirmed, failures)
    values (1, 1, '"2026-03-16T00:00:00Z"', '', 6, 10, 1, 0);
"""


def test_a_linked_course_of_format_3_keeps_its_students_and_what_was_sent(tmp_path):
    file = tmp_path / "term.db"
    engine = create_engine(f"sqlite:///{file}")
    with engine.begin() as connection:
        settings = config.Config(attributes={"connection": connection})
        scripts = Path(database.__file__).with_name("migrations")
        settings.set_main_option("script_location", str(scripts))
        command.upgrade(settings, "3")
    engine.dispose()
    with closing(sqlite3.connect(file)) as old:
        old.executescript(FORMAT_3)

    with database.open_store(file) as store:
        accounts = store.session.execute(select(Account.person, Account.confirmed)).all()
        assert accounts == [("ana", True), ("bea-lms", False)]
        assert store.session.get(Context, 1).lti_id == "27"
        assert store.session.get(LineItem, 1).resource_id == "quiz"
        sent = store.session.get(SentScore, (1, 1))
        assert (sent.assignment, sent.score, sent.confirmed) == ("quiz", 6, True)
