import unicodedata

import openpyxl
import pytest

from residuo.errors import UsageError
from tests.simulated import (
    hand_in,
    import_roster,
    make_course,
    moodle,
    roster_of,
    rows_of,
    tree,
    worksheet,
    write,
)

NAMESAKES = {moodle("Ana Simulada", 1): "1", moodle("Ana Simulada", 2): "2"}
ANAS = (1, "Ana Simulada", "a1@example.edu"), (2, "Ana Simulada", "a2@example.edu")


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path)


def missing(roster, taken):
    return [person.name for person in roster.enrolled if set(taken).isdisjoint(person.ids)]


def enrol(course, content):
    return import_roster(course, write(course.root.parent / "list.csv", content))


def test_a_course_starts_with_an_empty_roster(course):
    roster = roster_of(course)
    assert ([p.name for p in roster.enrolled], roster.name_of("ana")) == ([], "ana")


@pytest.mark.parametrize(
    "content",
    [
        "student,name\ns1,Íñigo Muñoz Simulado\n",
        "Grupo 3\n\nNo.;MATRÍCULA;Nombre(s);Apellido paterno;Apellido materno\n"
        "1; s1 ;Íñigo;Muñoz;Simulado\n;;;;\n".encode("cp1252"),
        "Last Name\tFirst Name\tUsername\r\nMuñoz Simulado\tÍñigo\ts1\r\n".encode("utf-16"),
        "\ufeffNombre,Apellido(s),Número de ID,Dirección de correo\n"
        "Íñigo,Muñoz Simulado,s1,i@example.edu\n",
        "Alumno,Número de cuenta\nÍñigo Muñoz Simulado,s1\nÍñigo Muñoz Simulado,s1\n",
        "Student,ID,SIS User ID,SIS Login ID,Section\n    Points Possible,,,,\n"
        'Íñigo Muñoz Simulado,7,s1,imunoz,A\n"Student, Test",8,,f00,A\n',
    ],
)
def test_a_roster_is_read_as_people_save_it(course, content):
    enrol(course, content)
    roster = roster_of(course)
    assert [(p.id, p.name) for p in roster.enrolled] == [("s1", "Íñigo Muñoz Simulado")]


@pytest.mark.parametrize("id", ["2,024,001", "2 024 001", "2.024.001,00", "2024001.0"])
def test_an_id_formatted_as_a_number_is_the_same_id(course, id):
    assert enrol(course, f"id;name\n{id};Ana Simulada\n").name_of("2024001") == "Ana Simulada"


def test_a_workbook_is_read_from_the_sheet_that_has_the_list(course, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Modelos lineales"])
    sheet = book.create_sheet()
    for row in [], [None, "Matrícula", "Nombre"], [None, 2024001, "Ana Simulada"]:
        sheet.append(row)
    book.save(tmp_path / "list.xlsx")
    assert import_roster(course, tmp_path / "list.xlsx").name_of("2024001") == "Ana Simulada"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("s1,Ana Simulada\n", "no header row"),
        ("id,name\n", "no students"),
        ("id,name\n2.02E+11,Ana Simulada\n", "row 2: a spreadsheet turned an id"),
        ("id,name\ns1,Ana Simulada\ns1,Eva Ficticia\n", "row 3: 's1' is also in row 2"),
        ("name\nAna Simulada\nAna Simulada\n", "also in row 2"),
        ('id,name\ns1,"Ana Simulada\ns2,Eva Ficticia\n', "quot"),
        (b"\xd0\xcf\x11\xe0\0\0\0", "neither CSV nor xlsx"),
        (b"PK\x03\x04cut", "not a readable xlsx"),
    ],
)
def test_a_bad_roster_is_refused_and_the_old_one_stays(course, content, cause):
    enrol(course, "id,name\ns9,Leo Inventado\n")
    before = tree(course.root)
    with pytest.raises(UsageError, match=cause):
        enrol(course, content)
    assert tree(course.root) == before


def test_who_has_not_submitted(course):
    enrol(course, "name,email\nAna Simulada,ana@example.edu\nEva Ficticia,eva@example.edu\n")
    taken = hand_in(course, {"ANA.ipynb": "A"}).taken
    assert missing(roster_of(course), taken) == ["Eva Ficticia"]


@pytest.mark.parametrize(
    "file",
    [moodle("Ana Paz Simulada", 1), "pazsimuladaana_5_90_t.ipynb", "S1.ipynb", "apaz.ipynb"],
)
def test_a_later_roster_neither_splits_nor_orphans_a_student(course, file):
    first = hand_in(course, {file: "A"}).taken
    roster = enrol(course, 'id,name,email\ns1,"PAZ SIMULADA, ANA",apaz@example.edu\n')
    assert missing(roster, first) == []
    assert hand_in(course, {moodle("Ana Paz Simulada", 8): "B"}, "hw2").taken == first


def test_a_name_joins_work_that_came_in_under_two_ids_only_if_the_teacher_agrees(course):
    write(course.work("submitted", "s1", "hw2") / "hw2.ipynb", "from the exchange")
    hand_in(course, {moodle("Ana Simulada", 1): "A"})
    assert len(enrol(course, "id,name\ns1,Ana Simulada\n").people) == 2
    roster = import_roster(course, course.root.parent / "list.csv", {2: "ana-simulada"})
    assert [set(person.ids) for person in roster.people] == [{"s1", "ana-simulada"}]


def test_swapped_surnames_are_another_person(course):
    roster = enrol(course, "id,name\ns1,Ana Simulada Ficticia\n")
    assert missing(roster, hand_in(course, {moodle("Ana Ficticia Simulada", 1): "A"}).taken)


@pytest.mark.parametrize("roster_first", [True, False])
def test_a_worksheet_as_roster_tells_namesakes_apart(course, roster_first):
    if not roster_first:
        hand_in(course, NAMESAKES)
    import_roster(course, worksheet(course, *ANAS))
    taken = hand_in(course, NAMESAKES).taken
    roster = roster_of(course)
    assert (len(roster.people), missing(roster, taken)) == (2, [])
    folder = course.work("submitted", roster.find("a2@example.edu").id, "hw1")
    assert (folder / "hw1.ipynb").read_text() == "2"


def test_one_name_in_the_roster_is_not_given_to_either_of_two_namesakes(course):
    enrol(course, "id,name\ns1,Ana Simulada\n")
    assert "s1" not in hand_in(course, NAMESAKES).taken
    assert "s1" not in hand_in(course, {moodle("Ana Simulada", 1): "1"}).taken


def test_row_numbers_that_shift_do_not_swap_students(course):
    enrol(course, "ID,name\n1,Eva Ficticia\n")
    (eva,) = hand_in(course, {moodle("Eva Ficticia", 1): "E"}).taken
    roster = enrol(course, "ID,name\n1,Ana Simulada\n2,Eva Ficticia\n")
    assert (roster.name_of(eva), missing(roster, [eva])) == ("Eva Ficticia", ["Ana Simulada"])


def test_a_new_list_drops_those_who_left_but_remembers_their_names(course):
    enrol(course, "id,name\ns1,Ana Simulada\ns2,Eva Ficticia\n")
    enrol(course, "id,name\ns2,Eva Ficticia\n")
    roster = roster_of(course)
    assert ([p.name for p in roster.enrolled], roster.name_of("s1")) == (
        ["Eva Ficticia"],
        "Ana Simulada",
    )


def test_roster_csv_can_be_edited_and_holds_no_formula(course):
    enrol(course, "id,name\ns1,=1+1\n")
    assert rows_of(course.root / "roster.csv")[1] == ["s1", "'=1+1", ""]
    assert roster_of(course).name_of("s1") == "=1+1"
    write(course.root / "roster.csv", "student,name,email\ns2,Ana Simulada,\n")
    assert roster_of(course).name_of("s2") == "Ana Simulada"


def test_importing_the_instructors_own_roster_csv_keeps_a_copy(course):
    own = b"id,name,group\ns1,Ana Simulada,B\n"
    import_roster(course, write(course.root / "roster.csv", own))
    assert own in tree(course.root / "results").values()


@pytest.mark.parametrize("name", ["Zoë 𠮷田", "Nguyễn Thị Ḃ", "Ōʻo ☃ Ǆ", "Þór\u00ad"])
def test_valid_utf8_is_never_taken_for_another_encoding(course, name):
    assert enrol(course, f"id,name\ns1,{name}\n").name_of("s1") == unicodedata.normalize(
        "NFKC", name
    )
