import pytest

from residuo.server import queue
from residuo.server.queue import Queue, Waiting


@pytest.fixture
def clock(monkeypatch):
    now = [100.0]
    monkeypatch.setattr(queue, "time", type("Clock", (), {"monotonic": lambda: now[0]}))
    return now


def runs(owners, fresh=True, start=0):
    return [Waiting(number, "quiz", owner, fresh) for number, owner in enumerate(owners, start)]


def drain(line, waiting):
    return "".join(each.owner for each in iter(lambda: line.take(waiting), None))


def test_one_who_floods_takes_turns_with_the_others(clock):
    line, waiting, order = Queue(1), runs("ffffab"), ""
    while chosen := line.take(waiting):
        clock[0] += 0.1
        waiting.remove(chosen)
        line.release(chosen.run)
        order += chosen.owner
    assert order == "fabfff"


def test_those_who_loop_leave_their_places_to_others(clock):
    line, waiting = Queue(2), runs("xxyyab")
    assert drain(line, waiting) == "xy"
    clock[0] += queue.SLOW
    assert drain(line, waiting) == "ab"


def test_known_loopers_never_fill_it(clock):
    line, loopers = Queue(1), runs("uvwxyz")
    for _ in range(2):
        while drain(line, loopers):
            clock[0] += queue.SLOW
        full = len(line.running)
        for run in list(line.running):
            line.release(run)
    assert full == line.most // 2


def test_a_student_goes_before_a_regrade_and_does_not_wait_for_it(clock):
    line, regrade = Queue(2), runs("pqrs", fresh=False)
    assert drain(line, regrade) == "pq"
    clock[0] += queue.SLOW
    assert drain(line, regrade + runs("a", start=9)) == "a"
