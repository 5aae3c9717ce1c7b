from datetime import UTC, datetime, timedelta

import pytest

from residuo.errors import UsageError
from residuo.intake.download import take_in
from residuo.intake.submitted import submissions
from residuo.term.deadlines import Deadlines, grant_extension, record_times
from residuo.term.roster import Roster, import_roster
from tests.term.simulated import ENGLISH, hand_in, make_course, moodle, worksheet, write, zipped

DUE = datetime(2027, 3, 16, 5, 59, tzinfo=UTC)


@pytest.fixture
def course(tmp_path):
    course = make_course(tmp_path, due={"hw1": "2027-03-15 23:59"}, late_penalty_per_day=0.3)
    people = "s1,Ana Simulada,a1@example.edu\ns2,Ana Simulada,a2@example.edu\ns3,Eva Ficticia,\n"
    import_roster(course, write(tmp_path / "list.csv", "id,name,email\n" + people))
    return course


def due(tmp_path, text, **settings):
    return Deadlines.load(make_course(tmp_path, due={"hw1": text}, **settings)).due("hw1")


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-15 23:59",
        "15/03/2027 23:59",
        "3/15/2027 11:59 PM",
        "Monday, 15 March 2027, 11:59 PM",
        "lunes, 15 de marzo de 2027, 23:59",
        "15 de marzo de 2027 a las 11:59 p. m.",
        "15-mar-2027 23:59",
        "2027-03-16T05:59Z",
        "2027-03-15 23:59 UTC-6",
        "2027-03-16 06:59 Europe/Madrid",
    ],
)
def test_a_due_date_is_read_as_people_write_it(tmp_path, text):
    assert due(tmp_path, text) == DUE


def test_a_bare_date_means_its_end(tmp_path):
    assert due(tmp_path, "2027-02-01") == datetime(2027, 2, 2, 5, 59, 59, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "zone", "cause"),
    [
        ("01/02/2027", "UTC", "2027-02-01 or 2027-01-02"),
        ("2027-10-31 02:30", "Europe/Madrid", "happens twice"),
        ("2027-03-28 02:30", "Europe/Madrid", "does not exist"),
        ("2027-03-15 23:59", None, "no time zone"),
        ("2027-03-15 23:59 CST", "UTC", "several zones"),
        ("March 15", "UTC", "four-digit year"),
        ("15/03/27", "UTC", "four-digit year"),
        ("2027-02-30", "UTC", "not a date"),
        ("2027-13-02", "UTC", "not a date"),
        ("2027-03-15", "Mexico City", "not a time zone"),
    ],
)
def test_an_unclear_date_is_refused_with_the_cause(tmp_path, text, zone, cause):
    with pytest.raises(UsageError, match=cause):
        due(tmp_path, text, timezone=zone)


def test_a_due_date_of_a_misspelt_assignment_is_refused(tmp_path):
    with pytest.raises(UsageError, match=r"no assignment 'hw11'. Did you mean hw1"):
        Deadlines.load(make_course(tmp_path, due={"hw11": "2027-03-15"}))


@pytest.mark.parametrize(
    ("hours", "expected"),
    [(-30, (0, 0)), (0, (0, 0)), (0.01, (1, 0.3)), (24, (1, 0.3)), (49, (3, 0.9)), (99, (5, 1))],
)
def test_each_started_day_costs_its_share(course, hours, expected):
    assert Deadlines.load(course).lateness("hw1", "s1", DUE + timedelta(hours=hours)) == expected


def test_nothing_is_late_without_a_time_or_a_due_date(course):
    deadlines = Deadlines.load(course)
    assert deadlines.lateness("hw1", "s1", None) == deadlines.lateness("hw2", "s1", DUE) == (0, 0)


@pytest.mark.parametrize("student", ["s3", "S3", "eva ficticia", "Ficticia, Eva"])
def test_an_extension_granted_before_submission_is_that_students_alone(course, student):
    grant_extension(course, "hw1", student, "2027-03-30")
    until = grant_extension(course, "hw1", student, "2027-03-20")
    (eva,) = hand_in(course, {moodle("Eva Ficticia", 3): "E"}).taken
    deadlines = Deadlines.load(course)
    assert (deadlines.due("hw1", eva), deadlines.due("hw1", "s1")) == (until, DUE)


@pytest.mark.parametrize(
    ("assignment", "student", "until", "cause"),
    [
        ("hw1", "Eva Fictica", "2027-03-20", "Did you mean 'Eva Ficticia'"),
        ("hw1", "Ana Simulada", "2027-03-20", "s1, s2"),
        ("hw1", "s1", "2026-03-20", "before the due date"),
        ("hw1", "s1", "04/05/2027", "ambiguous"),
        ("hw2", "s1", "2027-03-20", "no due date"),
        ("hw", "s1", "2027-03-20", "no assignment"),
    ],
)
def test_a_slip_in_an_extension_is_refused(course, assignment, student, until, cause):
    with pytest.raises(UsageError, match=cause):
        grant_extension(course, assignment, student, until)


def test_a_worksheet_dates_the_work_and_links_namesakes_to_their_extensions(course):
    grant_extension(course, "hw1", "a2@example.edu", "2027-03-20")
    hand_in(course, {moodle("Ana Simulada", 1): "1", moodle("Ana Simulada", 2): "2"})
    late = "martes, 16 de marzo de 2027, 08:00"
    anas = [(n, "Ana Simulada", f"a{n}@example.edu", late) for n in (1, 2)]
    assert record_times(course, "hw1", worksheet(course, *anas, (3, "Eva Ficticia", ""))) == []
    deadlines, found = Deadlines.load(course), submissions(course, "hw1")
    assert [deadlines.lateness("hw1", s.student, s.submitted_at)[0] for s in found] == [1, 0]
    assert Roster.load(course).missing(s.student for s in found) == ["Eva Ficticia"]


def test_with_the_worksheet_at_hand_namesakes_come_in_under_their_own_ids(course, tmp_path):
    source = write(tmp_path / "d.zip", zipped({moodle("Ana Simulada", 7): "2"}))
    sheet = worksheet(course, (7, "Ana Simulada", "a2@example.edu"))
    intake = take_in(course, "hw1", source, worksheet=sheet)
    assert (intake.taken, intake.skipped) == (("s2",), ())


def test_work_that_the_worksheet_cannot_date_is_listed(course):
    hand_in(course, {moodle(name, n): name for n, name in enumerate(["Eva", "Leo", "Max"], 1)})
    time = "Monday, 15 March 2027, 11:59 PM"
    rows = (1, "Eva", "", time), (2, "Leo", "", "01/02/2027 10:00"), (4, "Noa", "", time)
    lines = record_times(course, "hw1", worksheet(course, *rows, header=ENGLISH))
    assert [line.split(":")[0] for line in lines] == ["Leo", "Noa", "Max"]
    assert [s.submitted_at for s in submissions(course, "hw1")] == [DUE, None, None]


def test_the_worksheet_of_another_assignment_is_refused(course):
    hand_in(course, {moodle("Eva Ficticia", 3): "E"})
    with pytest.raises(UsageError, match="another assignment"):
        record_times(course, "hw1", worksheet(course, (53, "Eva Ficticia", "", "2027-04-20 10:00")))
