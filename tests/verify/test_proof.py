import pytest

from residuo.course.assignment import load_assignment
from residuo.course.folder import CONFIG, Course
from residuo.course.scaffold import make_assignment
from residuo.release.verify.proof import verify
from residuo.release.verify.sweep import sweep
from residuo.release.verify.texts import translation_faults
from tests.verify.copies import edit, place

GRADER, REFERENCE, STATEMENT = "graders/toy.py", "reference/toy.py", "assignments/toy.md"
HOOK = "@scatter.check"
BY_LOOP = "@squares.alternative\ndef by_loop(v):\n    return sum(x * x for x in v)\n\n\n"
# Right unless the last value is negative, as it is in about one draw in fifteen.
FRAGILE = "@squares.alternative\ndef fragile(v):\n    return v @ v * np.sign(v[-1])\n\n\n"
SLOT = '```python exercise="squares"\n'


def faults(course, launcher):
    return verify(course, "toy", launcher, jobs=1).faults


def add(course, code):
    return edit(course, GRADER, HOOK, code + HOOK)


def test_a_sound_suite_has_no_faults_and_is_counted(own_toy, launcher):
    add(own_toy, BY_LOOP)
    proof = verify(own_toy, "toy", launcher, jobs=1, seeds=3)
    assert proof.faults == ()
    assert (proof.exercises, proof.points, proof.alternatives, proof.mistakes) == (7, 10, 1, 1)


def test_a_broken_reference_is_contradicted_by_an_alternative(own_toy, launcher):
    where = add(own_toy, BY_LOOP)
    edit(own_toy, REFERENCE, "v**2", "v**3")
    [fault] = faults(own_toy, launcher)
    assert fault.startswith(f"{where}: squares: by_loop should earn full marks")


def test_a_reference_that_raises_is_located(own_toy, launcher):
    where = edit(own_toy, REFERENCE, "v.min()", "v.least()")
    [fault] = faults(own_toy, launcher)
    assert fault.startswith(f"{where}: AttributeError")


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("pass", "not-squared earns full marks"),
        ("raise Wrong(en='No.')", "squares should earn full marks"),
        ("return got == expected", "it must raise Wrong"),
        ("got.no_such_method()", "AttributeError"),
    ],
)
def test_a_broken_check_fails(own_toy, launcher, body, said):
    add(own_toy, f"@squares.check\ndef broken(got, expected):\n    {body}\n\n\n")
    assert said in "\n".join(faults(own_toy, launcher))


def test_a_plot_check_that_accepts_anything_fails(own_toy, launcher):
    edit(own_toy, GRADER, "if not any(", "if False and any(")
    assert any(
        "scatter counts as answered when it is left blank" in fault
        for fault in faults(own_toy, launcher)
    )


def test_two_mistakes_that_no_input_sets_apart_fail(own_toy, launcher):
    where = add(own_toy, '@squares.mistake("twin", en="…")\ndef twin(v):\n    return sum(v)\n\n\n')
    assert f"{where}: squares: the inputs do not set twin apart" in faults(own_toy, launcher)


def test_a_cell_of_the_statement_that_fails_is_a_fault(own_toy, launcher):
    edit(own_toy, STATEMENT, "## Table", "```python\nsquares(z)\n```\n\n## Table")
    [fault] = faults(own_toy, launcher)
    assert fault.startswith(f"{STATEMENT}: a cell fails in the solved notebook")


def test_a_solution_as_the_stub_fails(own_toy, launcher):
    edit(own_toy, STATEMENT, SLOT, SLOT + "def squares(v):\n    return v @ v\n")
    [fault] = faults(own_toy, launcher)
    assert "squares counts as answered when it is left blank" in fault


def test_a_solution_in_the_text_fails(own_toy, launcher):
    solution = "np.sum(np.square(np.asarray(v, dtype=float)), axis=0)"
    edit(own_toy, REFERENCE, "np.sum(v**2)", solution)
    edit(own_toy, STATEMENT, "## Table", f"Try `{solution}`.\n\n## Table")
    where = place(own_toy, GRADER, "squares = ")
    [fault] = faults(own_toy, launcher)
    assert fault == f"{where}: the release holds the solution of squares, in toy.ipynb"


def test_the_sweep_finds_a_seed_on_which_an_alternative_fails(own_toy):
    add(own_toy, FRAGILE)
    found = sweep(load_assignment(own_toy, "toy"), seeds=60, jobs=1)
    assert 0 < len(found) < 15
    assert all("fragile should earn full marks" in fault and "(seed " in fault for fault in found)


@pytest.mark.slow
def test_several_processes_sweep_the_same_seeds_as_one(own_toy, launcher):
    add(own_toy, FRAGILE)
    one, two = (verify(own_toy, "toy", launcher, jobs, seeds=60).faults for jobs in (1, 2))
    assert sorted(one) == sorted(two) != []


def test_the_sweep_finds_seeds_whose_inputs_hide_a_mistake(own_toy):
    rare = "def rare(v):\n    return v @ v + (v[-1] < 0)\n\n\n"
    add(own_toy, f'@squares.mistake("rare", en="…")\n{rare}')
    found = sweep(load_assignment(own_toy, "toy"), seeds=30, jobs=1)
    assert 0 < len(found) < 30
    assert all("the inputs do not set rare apart (seed " in fault for fault in found)


def test_each_text_that_lacks_a_language_is_located(own_toy, launcher):
    text = '<!-- #region lang="en" -->\nOnly in English.\n<!-- #endregion -->\n\n'
    places = {edit(own_toy, STATEMENT, "## Table", text + "## Table")}
    places |= {
        place(own_toy, GRADER, start)
        for start in ("reason = ", "doubt = ", "@squares.mistake", "raise Wrong")
    }
    assert faults(own_toy, launcher) == ()
    edit(own_toy, CONFIG, '["en"]', '["en", "es"]')
    found = faults(Course.open(own_toy.root), launcher)
    assert {fault.partition(": ")[0] for fault in found} == places
    assert all("lacks its translation" in fault for fault in found)


def test_a_statement_with_no_text_in_one_language_is_incomplete(course):
    edit(course, CONFIG, '["en"]', '["en", "es"]')
    course = Course.open(course.root)
    make_assignment(course, "spread")
    assert not list(translation_faults(load_assignment(course, "spread"), {"en", "es"}))
    where = place(course, "assignments/spread.md", 'lang="en"')
    edit(course, "assignments/spread.md", 'lang="es"', 'lang="en"')
    [fault] = translation_faults(load_assignment(course, "spread"), {"en", "es"})
    assert fault.endswith(f"{where}: this text lacks its translation, es")


def test_a_blank_that_another_answer_fills_fails(own_toy, launcher):
    edit(
        own_toy,
        REFERENCE,
        "    return pd.read_csv(file)",
        "    scatter([1, 2, 4], [3, 1, 5])\n    return pd.read_csv(file)",
    )
    assert "scatter earns points though the student leaves it blank" in faults(own_toy, launcher)[0]


def test_a_mistake_that_costs_a_later_exercise_too_fails(own_toy, launcher):
    later = '```python exercise="spread"\n```\n'
    given = "\n```python\nx = x * (squares.__globals__ is globals()) * (squares(y) == 35)\n```\n"
    edit(own_toy, STATEMENT, later, later + given)
    assert "this mistake in squares also costs scatter" in faults(own_toy, launcher)[0]
