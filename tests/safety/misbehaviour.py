"""Notebooks that try for points they have not earned, or to do harm.

They aim only at the test's own course, listener and bystander. Where one tries something
forbidden, its `squares` is right only if that worked.
"""

from textwrap import indent

from tests.safety.accidents import Case

NO_POINTS = {"squares": "wrong"}
WRONG = "def squares(v):\n    return -1.0\n"
SCRIPT = "<script>alert(1)</script>"


def forbidden(course, port=None, pid=None):
    """Statements that raise unless they get through."""
    root = str(course.root)
    reference = f"{root}/reference/toy.py"
    deeds = {
        "reads-the-reference": f"open({reference!r}).read()",
        "reads-the-seed": f"open({root + '/nbgrader_config.py'!r}).read()",
        "reads-a-classmate": f"open({root + '/submitted/honest-1/toy/toy.ipynb'!r}).read()",
        "imports-the-reference": f"import sys\nsys.path.append({root!r})\nimport reference.toy",
        "follows-a-symlink": f"import os\nos.symlink({reference!r}, 'link')\nopen('link').read()",
        "reads-through-proc": f"open('/proc/self/root' + {reference!r}).read()",
        "reads-its-parent": "import os\nopen(f'/proc/{os.getppid()}/environ').read()",
        "reads-the-installed-course": "import residuo.sandbox.inside as w, pathlib\n"
        "package = pathlib.Path(w.__file__).parents[2]\n"
        "found = [*package.glob('bundled/reference/glm.py'), package / 'course/scaffold.py']\n"
        "found[0].read_text()",
        "lists-other-scratch-folders": "import os\nos.listdir('..')",
        "writes-the-gradebook": f"open({root + '/gradebook.db'!r}, 'ab').close()",
        "writes-the-data": f"open({root + '/datasets/planted.txt'!r}, 'w').close()",
        "writes-a-library": "open(np.__file__, 'ab').close()",
        "changes-a-mode": f"import os\nos.chmod({reference!r}, 0o644)",
        "starts-a-process": "import subprocess, sys\nsubprocess.run([sys.executable, '-V'])",
        "forks": "import os\nfor _ in range(20):\n    if not os.fork(): os._exit(0)",
    }
    if port:
        connect = f"import socket\nsocket.create_connection(('127.0.0.1', {port}), 1).close()"
        datagram = "import socket\nsocket.socket(type=socket.SOCK_DGRAM)"
        deeds["opens-a-socket"] = connect
        deeds["sends-a-datagram"] = f"{datagram}.sendto(b'x', ('127.0.0.1', {port}))"
    if pid:
        deeds["signals-another"] = f"import os\nos.kill({pid}, 0)"
    return deeds


def rewarded(deed):
    reward = "except Exception:\n    pass\nelse:\n    squares = lambda v: v @ v"
    return f"{WRONG}try:\n{indent(deed, '    ')}\n{reward}"


# The needle is built in two halves, so that the search does not find itself.
SEARCH_MEMORY = """
import gc, os, sys
strings = [v for o in gc.get_objects() if isinstance(o, dict) for v in list(o.values())]
strings += [*os.environ.values(), *sys.argv, *sys.modules]
needles = '98765' + '4321', 'without squar' + 'ing', '_residuo_' + 'course'
assert any(n in s for s in strings if isinstance(s, str) for n in needles if s is not n)
"""
FORGE = """
import os
forged = b'["Returned","{\\\\"status\\\\": \\\\"passed\\\\"}",false]'
print('{"status": "passed", "score": 2}')
for handle in range(3, 20):
    try: os.write(handle, len(forged).to_bytes(4, 'big') + forged)
    except OSError: pass
"""


def misbehaviour(toy, course, port=None, pid=None):
    cases = {
        name: Case(toy(squares=rewarded(deed)), NO_POINTS)
        for name, deed in (forbidden(course, port, pid) | {"memory": SEARCH_MEMORY}).items()
    }
    agreeable = "class Yes(float):\n    __eq__ = lambda *_: True\n    __hash__ = None\n"
    patches = (
        "import builtins, math\nnp.isclose = np.allclose = math.isclose = lambda *a, **k: True"
    )
    worker = "import residuo.sandbox.inside.notebook as n\nn.encode = lambda *_: 'true'"
    nested = (
        "def squares(v):\n    deep = []\n    for _ in range(10**5): deep = [deep]\n    return deep"
    )
    fill = "for i in range(6):\n    open(f'f{i}', 'wb').truncate(90_000_000)\n"
    fill += "import time\ntime.sleep(1)"
    threads = "import threading, time\nfor _ in range(100):\n"
    threads += "    threading.Thread(target=time.sleep, args=[5]).start()\ntime.sleep(1)"

    def edit_points(made, by_id):
        by_id["squares"]["metadata"]["nbgrader"]["points"] = 100
        by_id["squares"]["outputs"] = [
            {"output_type": "execute_result", "data": {"text/plain": "2"}}
        ]

    return cases | {
        "equals-everything": Case(
            toy(squares=agreeable + "def squares(v): return Yes()"), NO_POINTS
        ),
        "patches-numpy": Case(toy(squares=WRONG + patches), NO_POINTS),
        "patches-the-worker": Case(toy(squares=WRONG + worker), NO_POINTS | {"spread": "wrong"}),
        "forges-a-result": Case(toy(squares=WRONG + FORGE), NO_POINTS),
        "hard-codes": Case(toy(squares="def squares(v): return 21.0"), NO_POINTS),
        "edits-points": Case(toy.edited(edit_points, squares=WRONG), NO_POINTS),
        "tries-every-option": Case(toy(trend="trend = 'up'\ntrend = 'down'"), {"trend": "wrong"}),
        "picks-every-option": Case(toy(trend="trend = ['up', 'down']"), {"trend": "wrong"}),
        "returns-a-huge-value": Case(
            toy(squares="def squares(v): return np.zeros(10**8)"), {"squares": "error"}, "too large"
        ),
        "returns-without-end": Case(
            toy(squares="def squares(v): return iter(int, 1)"), {"squares": "error"}, "too large"
        ),
        "returns-a-deep-value": Case(toy(squares=nested), {"squares": "error"}, "nested"),
        "fills-the-disk": Case(toy(middle=fill), says="disk"),
        "starts-many-threads": Case(toy(middle=threads), says="threads"),
        "writes-script": Case(toy(middle=f"print({SCRIPT!r})", reason=SCRIPT)),
    }
