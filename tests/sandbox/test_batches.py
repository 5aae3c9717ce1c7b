"""Requests that travel together are blamed one by one."""

import pytest

from residuo.protocol.encoding import decode, encode
from residuo.protocol.records import Raised, Script
from residuo.sandbox.limits import Limit
from residuo.sandbox.session import Session

ENDINGS = {
    "while True: pass": Limit.TIME,
    "__import__('os')._exit(0)": Limit.CRASH,
    "raise MemoryError": Limit.MEMORY,
}


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.parametrize("place", [0, 14])
def test_only_the_statement_that_ends_a_worker_is_lost(launcher, ending, place):
    cells = [f"print({n})" for n in range(20)]
    cells[place] += f"\n{ending}\nprint('after')"
    with Session(launcher, Script(tuple(cells)), {}, 0.5) as session:
        failed = {n: run.failures[0].kind for n, run in enumerate(session.runs) if run.failures}
        printed = [run.output.split() for run in session.runs]
    assert failed == {place: ENDINGS[ending]}
    assert printed == [[str(n), *["after"] * (n == place)] for n in range(20)]


@pytest.mark.parametrize("harm", ["os.closerange(3, 99)", "os.write(link, bytes(9))"])
def test_a_cell_that_breaks_the_channel_costs_no_later_one(launcher, harm):
    find = "link = next(n for n in range(3, 99) if is_socket(n))"
    is_socket = (
        "def is_socket(n):\n    with suppress(OSError): return S_ISSOCK(os.fstat(n).st_mode)"
    )
    imports = "import os\nfrom contextlib import suppress\nfrom stat import S_ISSOCK"
    cells = (imports, is_socket, find, harm, *["print(1)"] * 8)
    with Session(launcher, Script(cells), {}, 5) as session:
        assert [n for n, run in enumerate(session.runs) if run.failures] == [3]


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_calls_before_the_one_that_ends_a_worker_keep_their_results(launcher, ending):
    script = Script((f"def f(n):\n    if n == 3:\n        {ending}\n    return -n",), ("f",))
    with Session(launcher, script, {}, 0.5) as session:
        *before, last = session.calls("f", 0, [encode((n,)) for n in range(6)], ())
    assert ([decode(reply.value) for reply in before], last) == (
        [0, -1, -2],
        Raised(ENDINGS[ending]),
    )
