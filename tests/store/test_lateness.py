"""The quiz was due on 15 March 2026 at 23:59. A notebook earns 6 points, or 3 with its mistake."""

import shutil
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import pytest

from tests.courses import hand_in
from tests.quiz import BLANK, BY_N, edit, final, submit
from tests.simulated import ENGLISH, moodle, worksheet

pytestmark = pytest.mark.slow

ON_TIME, LATE = "domingo, 15 de marzo de 2026, 23:59", "martes, 17 de marzo de 2026, 09:00"
ANA, UNKNOWN = moodle("Ana", 1), "time_unknown"


def sheet(teacher, *rest, **options):
    return worksheet(teacher.course, (1, "Ana", "", *rest), **options)


@pytest.mark.parametrize(
    ("time", "grace", "grade"),
    [
        ("2026-03-15 23:59:59.9", 0, 6),
        ("2026-03-16 00:00:00", 0, 5.4),
        ("2026-03-16 23:59:59", 0, 5.4),
        ("2026-03-16 00:14:59", 15, 6),
        ("2026-03-16 00:15", 15, 5.4),
        ("2026-03-17 00:00", 15, 4.8),
        ("2026-05-01 00:00", 0, 0),
    ],
)
def test_each_started_day_costs_its_share_once_the_grace_is_over(teacher, time, grace, grade):
    teacher.configure(f"c.Residuo.grace_minutes = {grace}")
    submit(teacher.course, "ana", at=f"{time} -06:00", why=BLANK)
    teacher("grade", "quiz", status=0)
    assert teacher.grades() == {"ana": grade}


def test_an_assignment_has_its_own_policy(teacher):
    teacher.download({ANA: final(teacher.course)}, "--times", sheet(teacher, LATE))
    for own, grade in (
        ({"late_penalty_per_day": 0.25}, 3),
        ({"late_penalty_per_day": 0}, 6),
        ({"grace_minutes": 3000}, 6),
    ):
        teacher.configure(f"c.Residuo.assignments = {{'quiz': {own}}}")
        assert teacher.grades() == {"ana": grade}


def test_undated_work_waits_until_a_worksheet_dates_it(teacher):
    assert "--on-time" in teacher.download({ANA: final(teacher.course)}, status=1).err
    assert teacher.grades() == {"ana": UNKNOWN}
    assert "a late penalty may still apply" in teacher.page("ana")
    assert teacher.fill(sheet(teacher, LATE))[0] == ["4,80"]
    assert teacher.grades() == {"ana": 4.8}


def test_accepting_undated_work_lasts_and_gives_way_to_a_known_time(teacher):
    teacher.download({ANA: final(teacher.course)}, "--on-time", status=0)
    assert teacher.grades() == {"ana": 6}
    assert teacher.fill(sheet(teacher, LATE), "--on-time")[0] == ["4,80"]


@pytest.mark.parametrize(
    "setting", ["due = {'quiz': '2099-01-01'}", "due = {}", "late_penalty_per_day = 0"]
)
def test_undated_work_that_cannot_lose_points_does_not_wait(teacher, setting):
    teacher.configure(f"c.Residuo.{setting}")
    teacher.download({ANA: final(teacher.course)}, status=0)
    assert teacher.grades() == {"ana": 6}


@pytest.mark.parametrize("way", ["download", "folder"])
def test_an_undated_resubmission_lifts_no_penalty(teacher, way):
    submit(teacher.course, "ana", BY_N, at="2026-03-17 12:00 -06:00")
    teacher("grade", "quiz")
    if way == "folder":
        (teacher.course.work("submitted", "ana", "quiz") / "timestamp.txt").unlink()
        hand_in(teacher.course, "ana", "quiz", final(teacher.course))
        teacher("grade", "quiz", status=1)
    else:
        teacher.download({"ana.ipynb": final(teacher.course)}, status=1)
    assert teacher.grades() == {"ana": UNKNOWN}
    assert teacher.grades("--on-time") == {"ana": 4.8}


def test_an_old_worksheet_does_not_date_a_resubmission(teacher):
    teacher.download({ANA: final(teacher.course, BY_N)}, "--times", sheet(teacher, ON_TIME))
    teacher.download({ANA: final(teacher.course)}, "--times", sheet(teacher, ON_TIME), status=1)
    assert teacher.grades() == {"ana": UNKNOWN}
    assert teacher.fill(sheet(teacher, LATE))[0] == ["4,80"]
    assert teacher.fill(sheet(teacher, ON_TIME))[0] == ["4,80"]


def test_a_worksheet_that_knows_of_newer_work_holds_the_grade(teacher):
    teacher.download({ANA: final(teacher.course, BY_N)}, "--times", sheet(teacher, ON_TIME))
    for _ in range(2):
        grades, said = teacher.fill(sheet(teacher, LATE), "--on-time")
        assert grades == [""] and "newer work" in said
    teacher.download({ANA: final(teacher.course, BY_N)})
    assert teacher.fill(sheet(teacher, LATE))[0] == ["2,40"]


def test_a_time_after_the_download_is_of_newer_work(teacher, monkeypatch):
    class Later(datetime):
        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + timedelta(days=2)

    teacher.download({ANA: final(teacher.course)})
    monkeypatch.setattr("residuo.submissions.worksheets.datetime", Later)
    tomorrow = f"{datetime.now(UTC) + timedelta(days=1):%Y-%m-%d %H:%M}"
    assert "newer work" in teacher.fill(sheet(teacher, tomorrow))[1]


def test_a_correction_in_the_folder_keeps_the_time(teacher):
    files = {ANA: final(teacher.course), moodle("Ana", 1, "b.ipynb"): final(teacher.course, BY_N)}
    teacher.download(files, "--times", sheet(teacher, LATE), status=1)
    (teacher.course.work("submitted", "ana", "quiz") / "b.ipynb").unlink()
    teacher.download(files, status=0)
    assert teacher.grades() == {"ana": 4.8}


def test_canvas_says_who_is_late_and_that_is_not_forgotten(teacher):
    files = {
        "ana_1_90_t.ipynb": final(teacher.course),
        "eva_LATE_2_91_t.ipynb": final(teacher.course),
    }
    teacher.download(files, status=1)
    teacher("grade", "quiz", status=1)
    assert teacher.grades() == {"ana": 6, "eva": UNKNOWN}
    teacher.configure("c.Residuo.due = {'quiz': '2099-01-01'}")
    assert teacher.grades()["eva"] == UNKNOWN
    teacher.configure("c.Residuo.due = {'quiz': '2026-03-15'}")
    teacher("accept", "quiz", "eva", "--at", "2026-03-16 08:00")
    assert teacher.grades()["eva"] == 5.4


@pytest.mark.parametrize(
    ("status", "header"),
    [
        (
            "Submitted for grading - Extension granted until: Friday, 20 March 2026, 11:59 PM",
            ENGLISH,
        ),
        ("Enviado - Plazo ampliado hasta: viernes, 20 de marzo de 2026, 23:59 - Calificado", None),
        ("Enviado - Se otorgó extensión hasta: viernes, 20 de marzo de 2026, 23:59", None),
    ],
)
def test_an_extension_granted_in_moodle_counts(teacher, status, header):
    teacher.download({ANA: final(teacher.course)})
    teacher.fill(sheet(teacher, LATE, status, **({"header": header} if header else {})))
    assert teacher.grades() == {"ana": 6}


def test_moodles_overrides_count_both_ways(teacher):
    teacher.download({moodle(name, n): final(teacher.course) for n, name in enumerate("ABC", 1)})
    dates = (LATE, "2026-03-18 10:00"), (LATE, ON_TIME), (ON_TIME, "2026-03-15 10:00")
    rows = [(n, "ABC"[n - 1], "", at, "Enviado", due) for n, (at, due) in enumerate(dates, 1)]
    filled = teacher.fill(worksheet(teacher.course, *rows, more="Fecha de entrega"))
    assert filled[0] == ["6,00", "4,80", "5,40"]
    teacher("extend", "quiz", "b", "2026-03-17")
    assert teacher.fill(teacher.home / "worksheet.csv")[0][1] == "6,00"


@pytest.mark.parametrize(
    "row", [("01/02/2026 10:00",), (LATE, "Enviado - Plazo ampliado hasta: pronto, 10:00")]
)
def test_a_date_that_cannot_be_read_is_named_and_holds_the_grade(teacher, row):
    teacher.download({ANA: final(teacher.course)})
    grades, said = teacher.fill(sheet(teacher, *row))
    assert grades == [""] and "worksheet.csv, row 2" in said


def test_a_bad_timestamp_is_listed_and_holds_only_its_own_grade(teacher):
    submit(teacher.course, "ana", at="2026-03-01 10:00", why=BLANK)
    submit(teacher.course, "eva", at="yesterday", why=BLANK)
    assert "'yesterday' is not a date" in teacher("grade", "quiz", status=1).err
    assert teacher.grades() == {"ana": 6, "eva": UNKNOWN}


@pytest.mark.parametrize(
    "status", ["Borrador (no enviado) - No calificada", "Draft (not submitted)"]
)
def test_a_draft_is_left_empty_and_listed_until_it_is_accepted(teacher, status):
    teacher.download({ANA: final(teacher.course, BY_N)})
    grades, said = teacher.fill(sheet(teacher, ON_TIME, status), "--on-time")
    assert grades == [""] and "draft" in said
    assert not any(teacher.course.stage("feedback").rglob("*.html"))
    teacher.download({ANA: final(teacher.course)}, "--on-time", status=1)
    assert teacher.grades() == {"ana": "draft"} and teacher.in_nbgrader() == {"ana": 0}
    teacher("accept", "quiz", "ana")
    assert teacher.fill(sheet(teacher, ON_TIME, status))[0] == ["6,00"]


def test_an_extension_may_come_before_the_work_and_be_taken_back(teacher):
    teacher.enrol("id,name\ns1,Ana\n")
    teacher("extend", "quiz", "Ana", "2026-03-17")
    teacher.download({ANA: final(teacher.course)}, "--times", sheet(teacher, LATE), status=0)
    assert teacher.grades() == {"s1": 6}
    teacher("extend", "quiz", "s1", "2026-03-15 23:59")
    assert teacher.grades() == {"s1": 4.8}
    edit(teacher.course, "nbgrader_config.py", "03-15 23:59", "03-25 23:59")
    assert teacher.grades() == {"s1": 6}


@pytest.mark.parametrize(
    ("student", "until", "cause"),
    [
        ("Eva Fictica", "2026-03-20", "Did you mean 'Eva Ficticia'"),
        ("Ana Simulada", "2026-03-20", "s1, s2"),
        ("s1", "2025-03-20", "before the due date"),
        ("s1", "04/05/2026", "ambiguous"),
    ],
)
def test_a_slip_in_an_extension_is_refused(teacher, student, until, cause):
    teacher.enrol("id,name\ns1,Ana Simulada\ns2,Ana Simulada\ns3,Eva Ficticia\n")
    assert cause in teacher.refused("extend", "quiz", student, until)


def test_the_worksheet_links_namesakes_to_their_extensions(teacher):
    teacher.enrol("id,name,email\ns1,Ana Paz,a1@example.edu\ns2,Ana Paz,a2@example.edu\ns3,Eva,\n")
    teacher("extend", "quiz", "a2@example.edu", "2026-03-20")
    teacher.download({moodle("Ana Paz", n): final(teacher.course) for n in (1, 2)})
    rows = [(n, "Ana Paz", f"a{n}@example.edu", LATE) for n in (1, 2)]
    grades, said = teacher.fill(worksheet(teacher.course, *rows, (3, "Eva", "", LATE)))
    assert grades == ["4,80", "6,00", ""] and "Eva: Moodle has a time, but no work came in" in said


def test_a_download_that_was_cut_short_before_its_folders_is_finished(teacher):
    teacher.download({ANA: final(teacher.course, BY_N)}, "--times", sheet(teacher, ON_TIME))
    with patch.object(shutil, "copyfile", side_effect=OSError("disk full")):
        assert "Stopped" in teacher.download({ANA: final(teacher.course)}, status=1).err
    teacher("grade", "quiz")
    assert teacher.grades() == {"ana": UNKNOWN}
    assert teacher.grades("--on-time") == {"ana": 6}


def test_an_excuse_and_a_total_each_give_the_other_back(teacher):
    submit(teacher.course, "ana", at="2026-03-15 23:59:40 -06:00", why=BLANK)
    teacher("grade", "quiz")
    for command, grade in (
        (("total", "8", "--reason", "Oral exam."), 8),
        (("excuse", "--reason", "Ill."), "excused"),
        (("excuse", "--undo"), 8),
        (("excuse", "--reason", "Ill."), "excused"),
        (("total", "9", "--reason", "Oral exam."), 9),
        (("total", "auto"), "excused"),
        (("excuse", "--undo"), 6),
    ):
        teacher(command[0], "quiz", "ana", *command[1:])
        assert teacher.grades() == {"ana": grade}
    with teacher.gradebook() as book:
        assert book.find_submission("quiz", "ana").total_seconds_late == 0
