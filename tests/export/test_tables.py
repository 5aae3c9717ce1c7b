import openpyxl
import pytest

from residuo.errors import UsageError
from residuo.export.tables import write_scores, write_term
from residuo.results import State
from residuo.term.roster import import_roster
from tests.term.simulated import hand_in, make_course, moodle, rows_of, standing, write


def test_scores_that_wait_are_empty_and_never_zero(tmp_path):
    standings = [
        standing("ana", 10, 5, late_share=0.1),
        standing("eva", 0, None),
        standing("leo", None, None, status=State.UNREADABLE),
    ]
    write_scores(tmp_path / "out.csv", standings, ["Noa Simulada"])
    assert [",".join(row) for row in rows_of(tmp_path / "out.csv")] == [
        "student,name,status,q1,q2,points,late_penalty,score,max_score,waiting",
        "ana,ana,graded,10,5,15,1.5,13.5,20,",
        "eva,eva,needs_review,0,,0,0,,20,q2",
        "leo,leo,unreadable,,,,,,20,q1 q2",
        ",Noa Simulada,not_submitted,,,,,,,",
    ]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1+1", "@SUM(1)", "\t=1"])
def test_a_name_never_becomes_a_formula(tmp_path, name):
    for file in ("out.csv", "out.XLSX"):
        write_scores(tmp_path / file, [standing("ana", 7.5, name=name)])
    assert rows_of(tmp_path / "out.csv")[1][1] == f"'{name}"
    sheet = openpyxl.load_workbook(tmp_path / "out.XLSX").active
    assert (sheet["B2"].value, sheet["B2"].data_type, sheet["D2"].value) == (name, "s", 7.5)


def test_the_term_has_a_row_for_each_person_whatever_their_ids(tmp_path):
    course = make_course(tmp_path)
    hand_in(course, {moodle("Ana Simulada", 1): "A"})
    hand_in(course, {"s1.ipynb": "A"}, "hw2")
    people = "id,name\ns1,Ana Simulada\ns2,Eva Ficticia\ns3,Leo Inventado\ns4,Noa Supuesta\n"
    roster = import_roster(course, write(tmp_path / "list.csv", people))
    term = {
        "hw1": [standing("ana-simulada", 8), standing("s2", 5), standing("s3", 4)],
        "hw2": [standing("s1", 9), standing("s2", None)],
    }
    write_term(tmp_path / "term.csv", term, roster)
    assert [",".join(row[1:]) for row in rows_of(tmp_path / "term.csv")] == [
        "name,hw1,hw2,total,max_total,waiting,not_submitted",
        "Ana Simulada,8,9,17,20,,",
        "Eva Ficticia,5,,,20,hw2,",
        "Leo Inventado,4,,4,20,,hw2",
        "Noa Supuesta,,,,20,,hw1 hw2",
    ]


@pytest.mark.parametrize(("name", "cause"), [("out.pdf", "xlsx"), ("folder.csv", "Cannot write")])
def test_a_file_that_cannot_be_written_is_refused(tmp_path, name, cause):
    (tmp_path / "folder.csv").mkdir()
    with pytest.raises(UsageError, match=cause):
        write_scores(tmp_path / name, [])
