import json
import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest

from residuo.authoring.exercises import Kind
from residuo.course.assignment import load_assignment
from residuo.course.notebooks import stub
from residuo.lifecycle.demo.essays import RIGHT, essay, phrasings
from residuo.lifecycle.demo.simulate import simulated_class
from residuo.messages import LANGUAGES


@pytest.fixture(scope="module")
def assignments(shared_course):
    return {name: load_assignment(shared_course, name) for name in shared_course.assignments}


@pytest.fixture(scope="module")
def written(assignments):
    return {
        (name, exercise.id): exercise
        for name, assignment in assignments.items()
        for exercise in assignment.exercises
        if exercise.kind is Kind.WRITTEN
    }


def interpretations(assignment, size):
    """What a simulated class writes, without the blanks."""
    cells = []
    for _, content in simulated_class(assignment, size):
        with suppress(ValueError):  # some notebooks are cut short
            cells += json.loads(content)["cells"]
    blank = stub(assignment.exercises[-1], assignment.language)
    return [c["source"] for c in cells if c["id"] == "interpretation" and c["source"] != blank]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_class_writes_many_distinct_answers_and_some_identical_ones(assignments, language):
    answers = Counter(interpretations(replace(assignments["least-squares"], language=language), 90))
    assert len(answers) > 50
    assert max(answers[stock] for stock in phrasings(language)["stock"]) > 1


def test_a_class_is_the_same_on_each_run(assignments):
    assert list(simulated_class(assignments["glm"], 8)) == list(
        simulated_class(assignments["glm"], 8)
    )


def test_a_teachers_own_exercise_gets_the_model_answer(assignments):
    own = replace(assignments["least-squares"], name="mine")
    assert set(interpretations(own, 20)) == {own.exercises[-1].model_answer["en"]}


@pytest.mark.parametrize("skill", [0, 1])
def test_skill_decides_between_right_and_wrong_phrasings(skill):
    text = "".join(essay("glm", "interpretation", "en", random.Random(n), skill) for n in range(60))
    for part in phrasings("en")["assignments"]["glm"]["interpretation"]:
        assert [way for way in part if way in text] == (part[:RIGHT] if skill else part[RIGHT:])


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_phrasings_cover_every_bundled_written_exercise(written, language):
    known = phrasings(language)["assignments"]
    assert {(name, id) for name in known for id in known[name]} == written.keys()
    for name, id in written:
        assert {len(set(part)) for part in known[name][id]} == {5}, (name, id)


def test_every_bundled_rubric_adds_up_to_its_points(written):
    totals = {key: sum(item.points for item in e.rubric) for key, e in written.items()}
    assert totals == {key: exercise.points for key, exercise in written.items()}
