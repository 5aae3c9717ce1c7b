from functools import cache

import pytest

from residuo.judge.paper import grade_one, open_paper
from tests.courses import filled_notebook


@pytest.fixture(scope="session")
def graded(shared_course, launcher):
    """The result of a bundled assignment that is right but for these answers."""
    paper = cache(lambda name: open_paper(shared_course.with_timeout(2), name))

    def grade(name, **answers):
        answers = {id.replace("_", "-"): code for id, code in answers.items()}
        content = filled_notebook(shared_course, name, answers=answers)
        return grade_one(paper(name), launcher, {"": content}, pictures=False)

    return grade
