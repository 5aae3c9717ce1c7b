"""Who is who changes only when the teacher says so, and each change can be undone."""

import shutil

import pytest

from residuo.course.folder import Course
from residuo.sync.opening import current, open_term
from tests.simulated import hand_in, make_course, moodle, roster_of, rows_of, tree, write
from tests.teacher import Teacher

HEADER = "id,name,email\n"
ANA, EVA = "s1,Ana Simulada,ana@x.test\n", "s2,Eva Ficticia,eva@x.test\n"
LEO = "s3,Leo Inventado,leo@x.test\n"
WORK = {"Ana Simulada": ["A"], "Eva Ficticia": ["E"], "Leo Inventado": []}


@pytest.fixture(scope="module")
def begun_course(tmp_path_factory):
    teacher = Teacher(make_course(tmp_path_factory.mktemp("people")), None)
    teacher.enrol(HEADER + ANA + EVA + LEO)
    hand_in(teacher.course, {"s1.ipynb": "A", "s2.ipynb": "E"})
    return teacher.root


@pytest.fixture
def teacher(begun_course, tmp_path):
    """Ana and Eva have submitted, and Leo has not."""
    return Teacher(Course.open(shutil.copytree(begun_course, tmp_path / "course")), None)


def load(teacher, content, *options, status=0):
    return teacher("roster", write(teacher.home / "list.csv", content), *options, status=status)


def rows(teacher, assignment="hw1"):
    """The id, the name and the submissions on each row of the assignment's table."""
    with open_term(teacher.course) as term:
        return [
            (
                each.shown_id,
                each.name,
                [
                    term.store.files.find(digest).read_text()
                    for attempt in each.work.attempts
                    for digest in attempt.files.values()
                ],
            )
            for each in term.student_grades(current(term, assignment))
        ]


def work(teacher, assignment="hw1"):
    return {name: files for _, name, files in rows(teacher, assignment)}


def everything(teacher):
    people = {person.as_stored() for person in roster_of(teacher.course).people}
    return people, rows(teacher), sorted(rows_of(teacher.root / "roster.csv"))


DOUBTFUL = {
    "swapped ids": HEADER + ANA.replace("s1", "s2") + EVA.replace("s2", "s1") + LEO,
    "swapped ids in capitals": "id,name\nS2,Ana Simulada\nS1,Eva Ficticia\nS3,Leo Inventado\n",
    "swapped addresses": "name,email\nAna Simulada,EVA@x.test\nEva Ficticia,ana@x.test\n",
    "a newcomer in a student's place": HEADER + "s1,Noa Supuesta,noa@x.test\n" + EVA + LEO,
    "a newcomer with a student's address": HEADER + "s9,Noa Supuesta,ana@x.test\n" + EVA + LEO,
    "a corrected id": HEADER + ANA.replace("s1", "s10") + EVA + LEO,
    "a corrected id and no address": "id,name\ns10,Ana Simulada\ns2,Eva Ficticia\n",
    "a corrected name": HEADER + ANA.replace("Ana S", "Anna S") + EVA + LEO,
    "a corrected name and no id": "name\nAnna Simulada\nEva Ficticia\nLeo Inventado\n",
    "a corrected address and no id": "name,email\nAna Simulada,anna@x.test\n",
}


@pytest.mark.parametrize("content", DOUBTFUL.values(), ids=DOUBTFUL)
def test_a_doubtful_list_changes_nothing_from_a_file_or_on_disk(teacher, content):
    before, files = everything(teacher), tree(teacher.root)
    assert "--answer 2=" in load(teacher, content, status=1).out
    assert tree(teacher.root) == files
    write(teacher.root / "roster.csv", content)
    assert "has not been applied" in teacher("roster", status=1).err
    assert everything(teacher)[:2] == before[:2]


def test_a_list_says_what_changes(teacher):
    content = 'id,name,email,group\nS1,"SIMULADA, ANA",a@x.test,One\n' + EVA + "s4,Noa Supuesta\n"
    preview = load(teacher, content, "--preview").out
    assert work(teacher) == WORK
    for said in "Noa Supuesta (s4) joins", "leo@x.test) leaves", "address a@x.test", "group One":
        assert said in " ".join(preview.split())
    load(teacher, content)
    assert work(teacher) == {"SIMULADA, ANA": ["A"], "Eva Ficticia": ["E"], "Noa Supuesta": []}
    assert "Nothing changed." in load(teacher, content).out


@pytest.mark.parametrize(
    ("answers", "ana", "eva"), [(["2=s1", "3=s2"], "A", "E"), (["2=s2", "3=s1"], "E", "A")]
)
def test_swapped_ids_are_settled_either_way(teacher, answers, ana, eva):
    before, content = everything(teacher), DOUBTFUL["swapped ids"]
    load(teacher, content, "--answer", answers[0], "--answer", answers[1])
    expected = [("s2", "Ana Simulada", [ana]), ("s1", "Eva Ficticia", [eva])]
    assert all(row in rows(teacher) for row in expected)
    assert roster_of(teacher.course).find("s2").name == "Ana Simulada"
    assert "Nothing changed." in load(teacher, content).out
    teacher("people", "undo", status=0)
    assert everything(teacher) == before


@pytest.mark.slow
def test_ids_that_are_swapped_back_show_as_they_did(teacher):
    before = rows(teacher)
    load(teacher, DOUBTFUL["swapped ids"], "--answer", "2=s1", "--answer", "3=s2")
    load(teacher, HEADER + ANA + EVA + LEO, "--answer", "2=s2", "--answer", "3=s1")
    assert rows(teacher) == before


def test_an_old_download_gives_nobody_a_classmates_work_after_ids_are_swapped(teacher):
    load(teacher, DOUBTFUL["swapped ids"], "--answer", "2=s1", "--answer", "3=s2")
    before = rows(teacher)
    hand_in(teacher.course, {"s1.ipynb": "A", "s2.ipynb": "E"})
    assert rows(teacher) == before


def test_answering_all_at_once_gives_a_newcomer_nobodys_work(teacher):
    before = everything(teacher)
    load(teacher, HEADER + EVA + LEO + "s1,Noa Supuesta,\n", "--same", status=1)
    assert everything(teacher) == before


def test_two_rows_cannot_be_one_student(teacher):
    answers = "--answer", "2=s1", "--answer", "3=s1"
    assert "cannot both be" in load(teacher, DOUBTFUL["swapped ids"], *answers, status=2).err


@pytest.mark.parametrize("by_folder", [True, False])
@pytest.mark.slow
def test_a_newcomer_with_a_dropped_students_id_gets_only_her_own_work(teacher, by_folder):
    load(teacher, HEADER + EVA)
    content = HEADER + EVA + "s1,Noa Supuesta,\n"
    load(teacher, content, status=1)
    load(teacher, content, "--answer", "3=none")
    if by_folder:
        write(teacher.course.work("submitted", "s1", "hw2") / "hw2.ipynb", "N")
    else:
        hand_in(teacher.course, {"s1.ipynb": "N"}, "hw2")
    assert ("s1", "Noa Supuesta", []) in rows(teacher)
    assert work(teacher)["Ana Simulada"] == ["A"]
    assert work(teacher, "hw2") == {"Eva Ficticia": [], "Noa Supuesta": ["N"]}


@pytest.mark.slow
def test_work_that_was_withdrawn_does_not_follow_its_id_to_a_newcomer(teacher):
    teacher("withdraw", "hw1", "s1")
    load(teacher, HEADER + EVA + "s1,Noa Supuesta,\n", "--answer", "3=none")
    assert "withdrawn" in teacher.refused("withdraw", "hw1", "s1", "--undo")
    teacher("withdraw", "hw1", "Ana Simulada", "--undo")
    assert work(teacher) == {"Ana Simulada": ["A"], "Eva Ficticia": ["E"], "Noa Supuesta": []}


def test_the_first_ids_for_a_list_of_names_are_shown(tmp_path):
    teacher = Teacher(make_course(tmp_path), None)
    teacher.enrol("name\nAna Simulada\n")
    teacher.enrol(HEADER + ANA)
    assert rows(teacher) == [("s1", "Ana Simulada", [])]


@pytest.mark.slow
def test_a_corrected_id_shows_and_keeps_the_work(teacher):
    load(teacher, DOUBTFUL["a corrected id"], "--same")
    assert ("s10", "Ana Simulada", ["A"]) in rows(teacher)
    hand_in(teacher.course, {"s10.ipynb": "A again"})
    assert work(teacher) == WORK | {"Ana Simulada": ["A again"]}
    load(teacher, HEADER + ANA + EVA + LEO, "--same")
    assert ("s1", "Ana Simulada", ["A again"]) in rows(teacher)


@pytest.mark.parametrize("content", [None, "", HEADER, HEADER + EVA, "no header\n"])
def test_a_roster_file_that_is_missing_or_cut_short_drops_nobody(teacher, content):
    (teacher.root / "roster.csv").unlink()
    if content is not None:
        write(teacher.root / "roster.csv", content)
    assert len(roster_of(teacher.course).enrolled) == 3 and work(teacher) == WORK


@pytest.mark.parametrize(
    "command",
    [
        "people edit s1 --name Anna --id s10 --email a@x.test --group One",
        "people edit s3 --drop",
        "people edit tarea --enrol",
        "people merge s1 s3",
        "people merge s1 s2",
        "give hw1 tarea s3",
        "give hw1 leonardo-i s3",
    ],
)
@pytest.mark.slow
def test_each_change_is_undone_exactly(teacher, command):
    hand_in(teacher.course, {"tarea.ipynb": "T"})
    hand_in(teacher.course, {moodle("Leonardo I", 7): "L"})
    before = everything(teacher)
    teacher(*command.split(), status=0)
    assert everything(teacher) != before
    teacher("people", "undo", status=0)
    assert everything(teacher) == before


@pytest.mark.slow
def test_undoing_a_roster_takes_back_its_groups_and_keeps_later_work(teacher):
    hand_in(teacher.course, {"Pair.ipynb": "P"}, "hw2")
    load(teacher, "id,name,group\ns1,Ana Simulada,Pair\ns2,Eva Ficticia,Pair\ns4,Noa Supuesta,\n")
    assert work(teacher, "hw2")["Eva Ficticia"] == ["P"]
    hand_in(teacher.course, {"s4.ipynb": "N"})
    teacher("people", "undo", status=0)
    assert work(teacher, "hw2") == {name: [] for name in WORK} | {"Pair": ["P"]}
    assert work(teacher) == WORK | {"Noa Supuesta": ["N"]}


@pytest.mark.parametrize("id", ["s1", "s2"])
def test_merged_people_are_separated_later(teacher, id):
    before = rows(teacher)
    teacher("people", "merge", "s1", "s2", status=0)
    assert work(teacher)["Eva Ficticia"] == ["A", "E"]
    teacher("people", "edit", "s3", "--email", "l@x.test", status=0)
    teacher("people", "separate", id, status=0)
    assert rows(teacher) == before
    roster = roster_of(teacher.course)
    assert [roster.find(email).id for email in ("ana@x.test", "eva@x.test")] == ["s1", "s2"]
    assert len(roster.enrolled) == 3


@pytest.mark.slow
def test_an_id_that_has_changed_hands_is_separated_under_a_new_one(teacher):
    load(teacher, DOUBTFUL["swapped ids"], "--answer", "2=s1", "--answer", "3=s2")
    teacher("people", "separate", "s1", status=0)
    found = {id: files for id, _, files in rows(teacher)}
    assert found == {"s1": ["E"], "s2": [], "s3": [], "s1-2": ["A"]}


def test_an_edit_cannot_take_a_classmates_id_or_address(teacher):
    assert "belongs to Eva" in teacher.refused("people", "edit", "s1", "--id", "S2")
    assert "belongs to Eva" in teacher.refused("people", "edit", "s1", "--email", "Eva@x.test")


@pytest.mark.slow
def test_a_stray_is_given_in_one_assignment_and_taken_back(teacher):
    for assignment in "hw1", "hw2":
        hand_in(teacher.course, {"tarea.ipynb": assignment}, assignment)
    assert "residuo give hw1 tarea" in " ".join(teacher("roster").err.split())
    teacher("give", "hw1", "tarea", "leo@x.test", status=0)
    hand_in(teacher.course, {"tarea.ipynb": "hw1"})
    assert work(teacher) == WORK | {"Leo Inventado": ["hw1"]}
    assert ("s3", "Leo Inventado", ["hw1"]) in rows(teacher)
    assert work(teacher, "hw2")["Leo Inventado"] == []
    teacher("give", "hw1", "tarea", "--undo", status=0)
    assert work(teacher) == WORK | {"tarea": ["hw1"]}
    assert "no unmatched submission" in teacher.refused("give", "hw1", "s1", "s3")


@pytest.mark.parametrize(("name", "has_roster"), [("tarea", True), ("Untitled", False)])
@pytest.mark.slow
def test_two_files_with_one_name_are_two_submissions(tmp_path, name, has_roster):
    teacher = Teacher(make_course(tmp_path), None)
    if has_roster:
        teacher.enrol(HEADER + ANA)
    for content in "first", "second", "first":
        hand_in(teacher.course, {f"{name}.ipynb": content})
    assert work(teacher).items() >= {name: ["first"], f"{name}-2": ["second"]}.items()
    assert len(work(teacher)) == 2 + has_roster


def test_a_download_never_joins_two_people_with_work_by_a_name(tmp_path):
    teacher = Teacher(make_course(tmp_path), None)
    write(teacher.course.work("submitted", "s1", "hw2") / "hw2.ipynb", "B")
    hand_in(teacher.course, {moodle("Ana Simulada", 1): "A"})
    teacher("people", "edit", "s1", "--name", "Ana Simulada", status=0)
    hand_in(teacher.course, {moodle("Ana Simulada", 1): "A"})
    assert sorted(p.ids for p in roster_of(teacher.course).people) == [("ana-simulada",), ("s1",)]
