"""A released quiz with three simulated students, and its site."""

from datetime import UTC, datetime, timedelta

from tests.quiz import BY_N, final, released

ATTEMPTS, OWN = "assignments/quiz/attempts", "/work/quiz"


def at(**delta):
    return f"{datetime.now(UTC) + timedelta(**delta):%Y-%m-%d %H:%M:%S} UTC"


class Week:
    def __init__(self, teacher, open_site):
        self.teacher, self.course = teacher, teacher.course
        teacher.enrol("id,name,group\nana,Ana S,\nbea,Bea S,\ncai,Cai S,\n")
        released(self.course, "quiz")
        self.open_site, self.site = open_site, open_site(teacher)
        self.ana, self.bea, self.cai = (
            self.site.invite(id, "student") for id in ("ana", "bea", "cai")
        )
        self.right, self.wrong = final(self.course), final(self.course, BY_N)

    def rules(self, due=None, **own):
        self.teacher.configure(
            f"c.Residuo.assignments = { ({'quiz': own})!r}",
            f"c.Residuo.due = { ({'quiz': due} if due else {})!r}",
            "c.Residuo.late_penalty_per_day = 0.1",
        )

    def variant(self, number):
        return final(self.course, mean=f"def mean(v):\n    return v.mean()  # {number}")
