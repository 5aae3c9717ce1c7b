import unicodedata
from datetime import UTC, datetime

import pytest

from residuo.errors import UsageError
from tests.simulated import (
    grades_of,
    hand_in,
    import_roster,
    make_course,
    moodle,
    roster_of,
    submitted,
    take_in,
    tree,
    write,
    zipped,
)
from tests.teacher import Teacher

ANA = {"ana/hw1/hw1.ipynb": "A"}
BOTH = {**ANA, "eva/hw1/hw1.ipynb": "E"}


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path)


def needing_attention(intake):
    return [f"{item.file}: {item.reason}" for item in intake.skipped if item.attention]


def blackboard(user, time, file):
    return f"Tarea_1_{user}_attempt_2027-03-{time}{file}"


@pytest.mark.parametrize("as_folder", [False, True])
@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"ana.ipynb": "A", "eva.IPYNB": "E"}, BOTH),
        ({"ana/x.ipynb": "A", "eva/deep/y.ipynb": "E"}, BOTH),
        ({"all/ana.ipynb": "A", "all/eva.ipynb": "E", "README.txt": ""}, BOTH),
        ({"a/b/ana/hw1/x.ipynb": "A", "a/b/eva/hw1/x.ipynb": "E", "a/b/eva/hw2/x.ipynb": ""}, BOTH),
        ({"ana.zip": zipped({"x.ipynb": "A"}), "eva.ipynb": "E", "eva.pdf": ""}, BOTH),
        ({"inner.zip": zipped({"ana.ipynb": "A", "eva.ipynb": "E"})}, BOTH),
        ({"ana/anything.ipynb": "A"}, ANA),
        ({"all/ana/hw1/x.ipynb": "A"}, ANA),
        ({"ana.zip": zipped({"hw1/hw1.ipynb": "A"})}, ANA),
        ({"hw1/ana.ipynb": "A"}, ANA),
        ({"download/ana.ipynb": "A"}, ANA),
        ({"ana.ipynb": "A", "__MACOSX/._ana.ipynb": "", ".ipynb_checkpoints/x.ipynb": ""}, ANA),
    ],
)
def test_a_plain_source_names_its_students(course, tmp_path, files, expected, as_folder):
    source = tmp_path / "download"
    if as_folder:
        for name, content in files.items():
            write(source / name, content)
    before = tree(source)
    intake = take_in(course, "hw1", source) if as_folder else hand_in(course, files)
    assert (intake.layout, needing_attention(intake)) == ("plain", [])
    assert submitted(course) == expected
    assert tree(source) == before


def test_a_single_notebook_is_a_source(course, tmp_path):
    assert take_in(course, "hw1", write(tmp_path / "Ana_01.ipynb", "A")).taken == ("Ana_01",)


def test_ids_are_safe_and_stay_apart_where_case_is_ignored(course):
    files = {f"{name}.ipynb": name for name in ("Ana", "ana", "a+b", "a*b", "[x]", "CON", "=1")}
    first = hand_in(course, files)
    assert first.taken == ("1", "Ana", "_CON", "a-b", "a-b-2", "ana-2", "x")
    before = submitted(course)
    assert hand_in(course, files).taken == first.taken
    assert hand_in(course, {"ana.ipynb": "ana"}).taken == ("ana-2",)
    assert submitted(course) == before


def test_dates_in_plain_names_are_not_canvas_ids(course):
    intake = hand_in(course, {"ana_2027_10_x.ipynb": "A", "eva_2027_10_x.ipynb": "E"})
    assert (intake.layout, len(intake.taken)) == ("plain", 2)


@pytest.mark.parametrize(
    "name",
    [
        "Íñigo Simulado_7_assignsubmission_file/t.ipynb",
        "Curso-Tarea 1/Íñigo Simulado_7_assignsubmission_file_/sub/t.ipynb",
        unicodedata.normalize("NFD", "Íñigo Simulado_7_assignsubmission_file_t_1.ipynb"),
    ],
)
def test_moodle_names_the_student_and_gives_no_time(course, name):
    assert hand_in(course, {name: "I"}).layout == "Moodle"
    assert submitted(course) == {"inigo-simulado/hw1/hw1.ipynb": "I"}
    assert roster_of(course).name_of("inigo-simulado") == "Íñigo Simulado"


@pytest.mark.parametrize("encoding", ["utf-8", "cp850"])
@pytest.mark.parametrize("name", ["Íñigo Simulado", "José Ficticio", "Ángel Müller-Ficción", "Zoë"])
def test_names_survive_a_zip_without_the_utf8_flag(course, tmp_path, name, encoding):
    raw = name.encode(encoding)
    content = zipped({moodle("X" * len(raw), 7): "I"}).replace(b"X" * len(raw), raw)
    (student,) = take_in(course, "hw1", write(tmp_path / "old.zip", content)).taken
    assert roster_of(course).name_of(student) == name


def test_a_moodle_student_keeps_the_id_although_the_number_changes(course):
    first = hand_in(course, {moodle("Ana Simulada", 1): "A", moodle("Eva Ficticia", 2): "E"})
    second = hand_in(
        course, {moodle("Ana Simulada", 2): "a", moodle("Eva Ficticia", 1): "e"}, "hw2"
    )
    assert first.taken == second.taken == ("ana-simulada", "eva-ficticia")
    assert submitted(course)["ana-simulada/hw2/hw2.ipynb"] == "a"


def test_two_students_of_one_name_are_never_guessed_between(course):
    first = hand_in(course, {moodle("Ana Simulada", 1): "A", moodle("Ana Simulada", 2): "B"})
    assert first.taken == ("ana-simulada-1", "ana-simulada-2")
    second = hand_in(course, {moodle("Ana Simulada", 9): "C"}, "hw2")
    assert second.taken == ("ana-simulada-9",)
    assert "several students have this name" in needing_attention(second)[0]


def test_the_download_of_another_assignment_is_refused_until_the_first_is_withdrawn(course):
    hand_in(course, {moodle("Ana", 1): "a", moodle("Eva", 2): "e"})
    other = {moodle("Ana", 51): "A", moodle("Eva", 52): "E"}
    with pytest.raises(UsageError, match="another assignment"):
        hand_in(course, other)
    Teacher(course, None)("withdraw", "hw1", "--all", status=0)
    hand_in(course, other)
    assert submitted(course) == BOTH


def test_blind_marking_keeps_participants_apart(course):
    intake = hand_in(course, {moodle("Participante", 1): "A", moodle("Participante", 2): "B"})
    assert intake.taken == ("participant-1", "participant-2")


def test_a_student_cannot_hand_in_for_another_or_set_the_time(course):
    inner = zipped({moodle("Eva Ficticia", 2): "A", "timestamp.txt": "2020-01-01"})
    hand_in(course, {moodle("Ana Simulada", 1, "x.zip"): inner})
    assert submitted(course) == {"ana-simulada/hw1/hw1.ipynb": "A"}


def test_students_without_one_notebook_still_get_a_folder(course):
    files = {
        moodle("Ana Simulada", 1, "tarea.pdf"): "%PDF",
        moodle("Eva Ficticia", 2, "a.ipynb"): "1",
        moodle("Eva Ficticia", 2, "old/A.ipynb"): "2",
        "Leo Inventado_3_assignsubmission_onlinetext/onlinetext.html": "see link",
        "stray.ipynb": "",
    }
    intake = hand_in(course, files)
    assert {item.file for item in intake.skipped if item.attention} == set(files)
    assert [len(each.work.attempt.files) for each in grades_of(course).values()] == [1, 2, 1]


def test_a_loose_pdf_is_a_student_but_a_class_list_is_not(course):
    intake = hand_in(course, {"ana.ipynb": "A", "eva.pdf": "%PDF", "list.csv": ""})
    assert intake.taken == ("ana", "eva")
    assert {item.file for item in intake.skipped} == {"eva.pdf", "list.csv"}


def test_the_untouched_release_and_copies_do_not_make_a_second_notebook(course):
    write(course.stage("release") / "hw1" / "hw1.ipynb", "blank")
    hand_in(course, {"ana/hw1.ipynb": "blank", "ana/mine.ipynb": "A", "ana/mine (1).ipynb": "A"})
    assert submitted(course) == ANA


def test_someone_outside_the_roster_is_taken_in_and_listed(course, tmp_path):
    import_roster(course, write(tmp_path / "list.csv", "id,name\ns1,Ana Simulada\n"))
    intake = hand_in(course, {moodle("Ana Simulada", 1): "A", moodle("Eva Ficticia", 2): "E"})
    assert intake.taken == ("eva-ficticia", "s1")
    assert ["not in the roster" in line for line in needing_attention(intake)] == [True]


def test_canvas_invents_no_time(course):
    files = {
        "simuladaana_11_901_tarea_1_2_final.ipynb": "A",
        "ficticiaeva_LATE_12_902_tarea.ipynb": "E",
        "inventadoleo_13_text.html": "text",
        "LATE_anon_aB3x9_903_tarea.ipynb": "N",
    }
    intake = hand_in(course, files)
    assert intake.layout == "Canvas"
    assert intake.taken == ("anon-aB3x9", "ficticiaeva", "inventadoleo", "simuladaana")
    assert all(each.submitted_at is None for each in grades_of(course).values())


@pytest.mark.parametrize("second", ["t-1.ipynb", "other.ipynb"])
def test_the_files_of_a_canvas_download_are_one_attempt(course, second):
    hand_in(course, {"ana_1_90_t.ipynb": "1", f"ana_1_95_{second}": "2"})
    assert submitted(course) == {"ana/hw1/t.ipynb": "1", f"ana/hw1/{second}": "2"}


def test_canvas_orders_downloads_by_their_attachments(course):
    hand_in(course, {"ana_1_95_t-1.ipynb": "A"})
    hand_in(course, {"ana_1_90_t.ipynb": "old"}, date=(2030, 1, 1, 0, 0, 0))
    assert submitted(course) == ANA


def test_blackboards_newest_attempt_counts_with_its_time_in_utc(course):
    files = {
        blackboard("ana_s", "14-10-00-00", "_t.ipynb"): "old",
        blackboard("ana_s", "15-23-30-00", "_t.ipynb"): "new",
        blackboard("ana_s", "15-23-30-00", ".txt"): "Name: Ana Simulada (ana_s)\n",
    }
    intake = hand_in(course, files)
    assert (intake.layout, needing_attention(intake)) == ("Blackboard", [])
    assert submitted(course) == {"ana_s/hw1/hw1.ipynb": "new"}
    assert grades_of(course)["ana_s"].submitted_at == datetime(2027, 3, 16, 5, 30, tzinfo=UTC)
    assert b"old" in tree(course.root / "results").values()
    assert roster_of(course).name_of("ana_s") == "Ana Simulada"
    before = tree(course.root)
    hand_in(course, files)
    assert tree(course.root) == before


def test_blackboards_time_is_used_once_the_course_has_a_zone(tmp_path):
    course = make_course(tmp_path, timezone=None)
    hand_in(course, {blackboard("ana", "14-10-00-00", "_t.ipynb"): "A"})
    assert grades_of(course)["ana"].submitted_at is None
    zoned = grades_of(make_course(tmp_path, timezone="Europe/Madrid"))
    assert zoned["ana"].submitted_at == datetime(2027, 3, 14, 9, tzinfo=UTC)


@pytest.mark.parametrize("root", ["Submitted files", "Student Work/Archivos enviados"])
def test_teams_gives_this_assignments_last_version(course, root):
    files = {
        f"{root}/Ana Simulada/Tarea 1: HW1/Version 2/t.ipynb": "old",
        f"{root}/Ana Simulada/Tarea 1: HW1/Versión 10/t.ipynb": "A",
        f"{root}/Ana Simulada/HW2/Version 1/t.ipynb": "other",
        f"{root}/Eva Ficticia/HW2/Version 1/t.ipynb": "other",
        "Working files/Eva Ficticia/Tarea 1: HW1/t.ipynb": "not submitted",
    }
    intake = hand_in(course, files)
    assert (intake.layout, needing_attention(intake)) == ("Teams", [])
    assert submitted(course) == {"ana-simulada/hw1/hw1.ipynb": "A"}
    assert b"old" in tree(course.root / "results").values()


@pytest.mark.parametrize("titles", [["Essay", "Lab"], ["HW2"]])
def test_a_teams_download_without_the_assignment_is_refused(course, titles):
    files = {f"Submitted files/Ana/{title}/Version 1/t.ipynb": "A" for title in titles}
    with pytest.raises(UsageError, match=f"{titles[0]}.*--title"):
        hand_in(course, files)


def test_a_copy_of_nbgraders_folders_keeps_its_times(course):
    hand_in(course, {"ana/hw1/x.ipynb": "A", "ana/hw1/timestamp.txt": "2027-03-15 20:00 -06:00"})
    assert grades_of(course)["ana"].submitted_at == datetime(2027, 3, 16, 2, tzinfo=UTC)


def test_a_resubmission_counts_and_the_older_work_is_kept(course):
    hand_in(course, {"ana.ipynb": "old", "eva.ipynb": "E"})
    hand_in(course, {"ana.ipynb": "A"})
    assert submitted(course) == BOTH
    assert b"old" in tree(course.root / "results").values()


def test_an_older_download_does_not_replace_newer_work(course):
    hand_in(course, {"ana.ipynb": "seen before"})
    hand_in(course, {"ana.ipynb": "A"})
    again = hand_in(course, {"ana.ipynb": "seen before"}, date=(2027, 4, 1, 0, 0, 0))
    unseen = hand_in(course, {"ana.ipynb": "never seen"}, date=(2027, 3, 1, 0, 0, 0))
    assert submitted(course) == ANA
    assert again.taken == unseen.taken == ()
    assert "older than" in needing_attention(unseen)[0]
    assert b"never seen" in tree(course.root / "results").values()


def test_taking_in_again_keeps_what_the_instructor_put_right(course):
    files = {"ana/a.ipynb": "1", "ana/b.ipynb": "2", "eva.ipynb": "E"}
    hand_in(course, files)
    (course.work("submitted", "ana", "hw1") / "b.ipynb").unlink()
    hand_in(course, files)
    assert submitted(course) == {"ana/hw1/a.ipynb": "1", "eva/hw1/hw1.ipynb": "E"}


def test_the_same_work_keeps_the_time_that_the_exchange_gave_it(course):
    write(course.work("submitted", "ana", "hw1") / "hw1.ipynb", "A")
    write(course.work("submitted", "ana", "hw1") / "timestamp.txt", "2027-03-15 10:00:00 UTC")
    hand_in(course, {"ana.ipynb": "A"})
    assert grades_of(course)["ana"].submitted_at == datetime(2027, 3, 15, 10, tzinfo=UTC)


def test_a_classic_assignment_keeps_its_names_and_support_files(course):
    work = {"w/P1.ipynb": "1", "w/p2 (1).ipynb": "2", "w/data/d.csv": "d", "w/lib.py": "l"}
    files = {
        moodle("Ana", 1, "work.zip"): zipped(work),
        moodle("Eva", 2, "p1.ipynb"): "1",
        moodle("Eva", 2, "p1 (1).ipynb"): "other",
    }
    intake = hand_in(course, files, notebooks=["p1.ipynb", "p2.ipynb"])
    assert sorted(submitted(course)) == [
        *(f"ana/hw1/{name}" for name in ("data/d.csv", "lib.py", "p1.ipynb", "p2.ipynb")),
        "eva/hw1/undecided/p1 (1).ipynb",
        "eva/hw1/undecided/p1.ipynb",
    ]
    assert "submitted no p2.ipynb" in needing_attention(intake)[-1]


def test_the_only_notebook_of_a_classic_assignment_gets_the_expected_name(course):
    hand_in(course, {"ana.ipynb": "A"}, notebooks=["problem.ipynb"])
    assert submitted(course) == {"ana/hw1/problem.ipynb": "A"}


def test_the_submitted_folder_is_left_as_it_is_when_given_as_the_source(course):
    write(course.work("submitted", "ana", "hw1") / "x.ipynb", "A")
    assert take_in(course, "hw1", course.stage("submitted")).taken == ("ana",)
    with pytest.raises(UsageError, match="overlaps"):
        take_in(course, "hw1", course.root)
    assert submitted(course) == {"ana/hw1/x.ipynb": "A"}
