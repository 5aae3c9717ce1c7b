"""The course's policies as the manual states them. It shares no code with the engine.

A time is a number of minutes, and a deadline is the last minute that is in time.
"""

import math
from dataclasses import dataclass, field
from fractions import Fraction

DAY = 24 * 60
PER_DAY = Fraction(1, 10)
STUDENTS = ["ana", "eva", "leo", "noa"]
PAIR = ["leo", "noa"]  # they work together in the lab
CLASS_DATES = {
    "exam": {"opens": 11 * DAY, "closes": 11 * DAY + 90},
    "homework": {"due": 10 * DAY},
    "lab": {"due": 12 * DAY, "closes": 15 * DAY},
}
POINTS = {"mean": 4, "variance": 2}


def rounded(number):
    return float(Fraction(math.floor(number * 100 + Fraction(1, 2)), 100))


@dataclass
class Model:
    slip_days: int = 0
    minutes: int = 60
    best: bool = True  # of the lab's attempts counts, and not the last
    bonus: set = field(default_factory=lambda: {"lab"})  # where `variance` is one
    section: dict = field(default_factory=lambda: dict.fromkeys(STUDENTS, "A"))
    dates_of_b: dict = field(default_factory=lambda: {name: {} for name in CLASS_DATES})
    factor: dict = field(default_factory=lambda: dict.fromkeys(STUDENTS, 1))
    days: dict = field(default_factory=lambda: dict.fromkeys(STUDENTS, 0))
    extra: dict = field(default_factory=lambda: dict.fromkeys(STUDENTS, 0))
    extended: dict = field(default_factory=dict)  # by assignment and student
    excused: set = field(default_factory=set)
    started: dict = field(default_factory=dict)
    attempts: dict = field(default_factory=dict)  # by assignment and team: times and points

    def team(self, name, student):
        return tuple(PAIR) if name == "lab" and student in PAIR else (student,)

    def section_dates(self, name, student):
        own = self.dates_of_b[name] if self.section[student] == "B" else {}
        return CLASS_DATES[name] | own

    def own_date(self, name, student, kind):
        dates = self.section_dates(name, student)
        if kind not in dates:
            return math.inf
        if name == "exam":
            return dates[kind] + self.time_limit(student) - self.minutes
        later = max(dates[kind], dates["due"]) + self.days[student] * DAY
        due = dates["due"] + self.days[student] * DAY
        extension = self.extended.get((name, student), 0)
        return max(later, extension) if extension > due else later

    def date(self, name, student, kind):
        return max(self.own_date(name, member, kind) for member in self.team(name, student))

    def time_limit(self, student):
        return self.minutes * self.factor[student] + self.extra[student]

    def last_minute(self, name, student):
        closes = self.date(name, student, "closes")
        if name == "exam" and student in self.started:
            return min(closes, self.started[student] + self.time_limit(student))
        return closes

    def is_open(self, name, student, now):
        opens = self.section_dates(name, student).get("opens", 0)
        return opens <= now <= self.last_minute(name, student)

    def maximum(self, name):
        return POINTS["mean"] + (0 if name in self.bonus else POINTS["variance"])

    def balance(self, name, student):
        """The slip days that the assignments due before this one have left."""
        order = sorted(CLASS_DATES, key=lambda other: (self.date(other, student, "due"), other))
        earlier = order[: order.index(name)]
        return self.slip_days - sum(self.slip_days_used(other, student) for other in earlier)

    def outcome(self, name, student, attempt, balance):
        """An attempt's grade, and the slip days that it uses."""
        time, points = attempt
        late = math.ceil(max(time - self.date(name, student, "due"), 0) / DAY)
        free = min(late, balance)
        return points * max(1 - (late - free) * PER_DAY, 0), free

    def counted(self, name, student):
        team = self.team(name, student)
        attempts = self.attempts.get((name, team))
        if not attempts or name != "lab" or not self.best:
            return attempts and attempts[-1]
        balance = min(self.balance(name, member) for member in team)

        def worth(attempt):
            grade, free = self.outcome(name, student, attempt, balance)
            return grade, -free, attempt[0]

        return max(attempts, key=worth)

    def slip_days_used(self, name, student):
        attempt = self.counted(name, student)
        if not attempt or (name, student) in self.excused:
            return 0
        return self.outcome(name, student, attempt, self.balance(name, student))[1]

    def grade(self, name, student):
        """None if she is excused, or has submitted nothing."""
        attempt = self.counted(name, student)
        if not attempt or (name, student) in self.excused:
            return None
        return rounded(self.outcome(name, student, attempt, self.balance(name, student))[0])
