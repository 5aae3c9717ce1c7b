from functools import cache

import pytest

from residuo.judge.autograder import grade_one, open_autograder
from tests.courses import filled_notebook


@pytest.fixture(scope="session")
def graded(shared_course, launcher):
    """The result of a bundled assignment that is right but for these answers."""
    autograder = cache(lambda name: open_autograder(shared_course.with_timeout(2), name))

    def grade(name, **answers):
        answers = {id.replace("_", "-"): code for id, code in answers.items()}
        content = filled_notebook(shared_course, name, answers=answers)
        return grade_one(autograder(name), launcher, {"": content}, pictures=False)

    return grade
