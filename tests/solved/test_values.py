"""What the comparison can and cannot tell apart reaches the verdict of a real notebook."""

import pytest

from residuo.judge.disclosure import disclosed
from residuo.judge.results import Status
from tests.courses import by_id
from tests.solved.homework import Homework, course_with

NOTEBOOK = """\
import pandas as pd

df = pd.DataFrame({"sex": ["male", "female", "male"], "year": [2018, 2020, 2019]})
---
:Put the last year in `last`.
---
# exercise: last
last = df["year"].max()
---
:Count the rows of each sex in `counts`.
---
# exercise: counts
counts = df.groupby("sex").size()
---
:Which genotype is heterozygous? Put it in `genotype`.
---
# exercise: genotype options=AA,Aa,aa
genotype = "Aa"
---
:Which is robust to outliers? a) mean b) median c) range. Put the letter in `choice`.
---
# exercise: choice any_name
choice = "b"
"""


@pytest.fixture(scope="module")
def homework(tmp_path_factory, launcher):
    return Homework(course_with(tmp_path_factory.mktemp("values") / "course", NOTEBOOK), launcher)


def test_another_year_or_option_is_wrong_and_other_words_for_labels_need_review(homework):
    result = homework.grade(
        last="last = df['year'].iloc[-1]",
        counts="counts = df.groupby(df['sex'].str[0]).size()",
        genotype="genotype = 'aa'",
        choice="choice = 'B) median'",
    )
    scores = {id: verdict.score for id, verdict in by_id(result).items()}
    assert scores == {"last": 0, "counts": None, "genotype": 0, "choice": 1}
    assert by_id(disclosed(result))["choice"].status is Status.WITHHELD  # though it has no options=
