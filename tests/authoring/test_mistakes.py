"""An author's mistake is reported with its file and line."""

import pytest

from residuo.release.verify.proof import verify
from tests.toy import make_toy_course
from tests.verify.copies import edit

GRADER, STATEMENT = "graders/toy.py", "assignments/toy.md"
HOOK = "@scatter.check"
SIGNED = f"{HOOK}\ndef shows_the_data(panels, x, y"
MISTAKES = {
    "unknown reference": (GRADER, "toy.spread", "toy.sprad", "sprad"),
    "unknown exercise": (GRADER, "@spread.inputs", "@sprad.inputs", "sprad"),
    "unknown module": (GRADER, "datasets.points", "datasets.pints", "datasets.pints"),
    "unknown decorator": (GRADER, HOOK, "@scatter.chek", "chek"),
    "unknown name in inputs": (GRADER, "rng.normal", "random.normal", "random"),
    "unknown name in a mistake": (GRADER, "np.sum(v)", "numpy.sum(v)", "numpy"),
    "unknown name in a check": (GRADER, "any(same_points", "any(same_pints", "same_pints"),
    "unknown parameter of a check": (GRADER, SIGNED, SIGNED + ", z", "'z'"),
    "unknown parameter of a solution": ("reference/toy.py", "load(file)", "load(file, z)", "'z'"),
    "unknown function in a mistake": (GRADER, "np.sum(v)", "np.summ(v)", "summ"),
    "unknown option of a mistake": (GRADER, "credit=0.25", "credt=0.25", "credt"),
    "unknown option of a refusal": (GRADER, "Wrong(en=", "Wrong(credt=0.5, en=", "credt"),
    "unknown slot": (STATEMENT, 'exercise="trend"', 'exercise="trnd"', "'trnd' is not in"),
    "unknown language": (STATEMENT, "```python\n", '```python lang="eng"\n', "eng"),
    "unknown mistake": (GRADER, "Wrong(en=", 'Wrong(mistake="absent", en=', "absent"),
    "syntax": (GRADER, "def vectors(rng):", "def vectors(rng)", "SyntaxError"),
    "duplicate id": (GRADER, 'function("spread"', 'function("squares"', "duplicate id 'squares'"),
    "duplicate slot": (STATEMENT, 'exercise="doubt"', 'exercise="reason"', "appears twice"),
    "duplicate mistake": (GRADER, HOOK, '@squares.mistake("not-squared", en="…")', "duplicate"),
    "no hint": (GRADER, "credit=0.25, en=", "credit=0.25, es=", "lacks its translation, `en=`"),
    "credit in points": (GRADER, "credit=0.25", "credit=2", "share of the points"),
    "negative points": (GRADER, "points=2", "points=-2", "not negative"),
    "answer outside the options": (GRADER, '("up", "down")', '("rise", "fall")', "options"),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_located(tmp_path, launcher, mistake):
    course = make_toy_course(tmp_path / "course")
    *change, said = MISTAKES[mistake]
    where = edit(course, *change)
    faults = verify(course, "toy", launcher, jobs=1).faults
    assert any(f"{where}:" in fault and said in fault for fault in faults), faults
