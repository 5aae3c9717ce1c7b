"""The cell that is tagged `per-student`: as the teacher writes it, and as students return it."""

import pytest

from residuo.course.per_student import (
    PerStudent,
    asking_for_id,
    salt_in,
    tagged_name,
    variant_in,
    variants_used,
    with_number,
)
from residuo.course.solved.notebook import read_solution
from residuo.course.variant_numbers import Variant, number_for
from residuo.errors import Faults
from tests.solved.homework import document

SALT = "0a1b2c3d"
CELL = "# per-student: seed\nseed = 3  # any number\nsize = seed % 7"
ASKING = asking_for_id(CELL, SALT, "en")
DRAWS = "rng = default_rng(seed)"


def typed(id):
    return ASKING.replace('MY_ID = ""', f"MY_ID = {id}")


def faults_of(*cells):
    try:
        read_solution(document("\n---\n".join([*cells, "# exercise: a\na = 1"])), "hw", {})
    except Faults as faults:
        return str(faults)
    return ""


@pytest.mark.parametrize(
    "tag",
    ["# per-student: n", "\n#Per Student :n  # hers", "# POR-ESTUDIANTE: n", "# por alumno: n"],
)
def test_the_tag_has_several_spellings(tag):
    assert tagged_name(f"{tag}\nn = 1_000") == "n"
    assert not faults_of(f"{tag}\nn = 1_000")


@pytest.mark.parametrize(
    ("cells", "fault"),
    [
        (["# per-studnet: n\nn = 1"], "must read `# per-student: NAME`"),
        (["# per-student n\nn = 1"], "must read"),
        (["# per-student\nn = 1"], "must read"),
        (["# per-student: n, m\nn = m = 1"], "must read"),
        (["import math\n# per-student: n\nn = 1"], "must read"),
        (["n = 1  # per-student: n"], "must read"),
        (["# per-student: n\nn = 1.5"], "assign a whole number to `n`"),
        (["# per-student: n\nm = 1"], "assign a whole number to `n`"),
        (["# per-student: n\nn = 1\nn += 1"], "assign a whole number to `n` once"),
        (["# exercise: b\n# per-student: n\nn = 1"], "students do not get this cell"),
        ([CELL, CELL], "cell 2: cell 1 is tagged `per-student` already"),
    ],
)
def test_a_tag_that_cannot_work_is_refused(cells, fault):
    assert fault in faults_of(*cells)


def test_an_ordinary_comment_is_no_tag():
    assert not faults_of(
        "n = 3\n# per student, the mean of n\n# per-student means\nm = n  # students"
    )


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("id", ['"A 0123"', "'0042'", "42", '"Équipe ß"', '""'])
def test_a_typed_id_gives_its_number_when_it_is_run_and_when_it_is_read(id, language, capsys):
    cell = asking_for_id(CELL, SALT, language).replace('MY_ID = ""', f"MY_ID = {id}")
    exec(cell, names := {})
    text = id.strip("'\"")
    assert names["seed"] == number_for(SALT, text)
    assert names["size"] == names["seed"] % 7
    assert variant_in(cell, SALT) == Variant(SALT, names["seed"], typed_id=text)
    assert ("MY_ID" in capsys.readouterr().err) == (not text)


def test_either_form_takes_a_number():
    assert with_number(CELL, 88) == CELL.replace("= 3", "= 88")
    assert with_number(ASKING, 88).split() == CELL.replace("3  # any number", "88").split()
    assert (salt_in(ASKING), salt_in(CELL)) == (SALT, None)


def test_an_earlier_releases_cell_gives_the_number_that_it_computes():
    assert variant_in(typed(42), "ffff").number == number_for(SALT, "42")


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["seed = 88", DRAWS], [88]),
        (['seed = "088"', DRAWS], [88]),
        (['mine = "88"', "%matplotlib inline\nseed = int(mine)", DRAWS], [88]),
        ([*typed(42).split("\n\n"), DRAWS], [number_for(SALT, "42")]),
        ([ASKING, typed(42), DRAWS], [number_for(SALT, "42")]),
        (["seed = 1\nprint(seed)", "seed = 88", DRAWS], [88]),
        ([DRAWS, "seed = 88"], [88]),
        (["seed = 88", DRAWS, "seed = 42"], [88]),
        (["seed = 88", DRAWS, "seed = 42\nsample(seed)"], [88, 42]),
        (["seed = 88", DRAWS, "for seed in range(9): sample(seed)"], [88]),
        (["seed = 88", "seed += 1", DRAWS], [None]),
        (["seed = int(input())", DRAWS], [None]),
        (['seed = "A12"', DRAWS], [None]),
        ([typed("A12")], [None]),
        ([typed("0042")], [None]),
        ([typed(42).replace("16)", "17)")], [None]),
        ([DRAWS], [None]),
    ],
)
def test_the_number_is_the_one_that_the_code_works_with(cells, numbers):
    assert [each.number for each in variants_used(cells, "seed", SALT)] == numbers


def test_a_copy_may_have_any_number_or_id_and_no_other_change():
    cell = PerStudent("seed", CELL, SALT)
    copies = typed(42), with_number(CELL, 88), "seed = 88", "size = seed % 7"
    assert all(map(cell.is_copy, copies))
    assert not any(map(cell.is_copy, [CELL.replace("7", "8"), f"{CELL}\nx = 1", "# seed"]))
