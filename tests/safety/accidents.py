"""What honest notebooks do by accident, and the result that each must get."""

import json
from dataclasses import dataclass, field

from tests.courses import bare_notebook, filled_notebook
from tests.toy import FULL_MARKS, RIGHT


@dataclass(frozen=True)
class Case:
    content: bytes
    lost: dict = field(default_factory=dict)  # the exercises that differ from full marks
    says: str = ""  # in a note or a message
    state: str = "graded"
    file: str = "toy.ipynb"
    litter: tuple = ()

    def assert_met(self, state, statuses, text):
        assert state == self.state, text
        if state == "graded":
            assert statuses == FULL_MARKS | self.lost, text
        assert self.says in text


SWALLOWS = "while True:\n    try:\n        while True: pass\n    except BaseException: pass"
FOREIGN_PATHS = {
    "colab": "'/content/points.csv'",
    "drive": "'/content/drive/MyDrive/Tareas/points.csv'",
    "windows": r"r'C:\Users\Simulated\Downloads\points.csv'",
    "windows-unescaped": r"'C:\Users\Simulated\points.csv'",
    "parent": "'../data/points.csv'",
    "copy": "'points (1).csv'",
    "url": "'https://example.invalid/data/Points.CSV?raw=true'",
    "open": "open('/content/points.csv')",
}


def failures(toy):
    cells = {
        "loop": ("while True: pass", "did not finish"),
        "loop-that-swallows": (SWALLOWS, "did not finish"),
        "sleep": ("import time\ntime.sleep(3600)", "did not finish"),
        "loop-in-c": ("sum(range(10**13))", "did not finish"),
        "exit": ("exit()", "exit()"),
        "sys-exit": ("import sys\nsys.exit(3)", "SystemExit"),
        "os-exit": ("import os\nos._exit(0)", "crashed"),
        "segfault": ("import ctypes\nctypes.string_at(0)", "crashed"),
        "memory-at-once": ("big = np.ones(10**11)", "memory"),
        "recursion": ("def again(): again()\nagain()", ""),
        "prints-50-mb": ("for _ in range(50): print('x' * 10**6)", "was cut"),
        "syntax-error": ("print('unclosed'", ""),
        "exception": ("1 / 0", ""),
        "warning": ("import warnings\nwarnings.warn('careful')\nnp.log(-1)", ""),
        "input": ("name = input('Your name? ')", "keyboard"),
        "closes-stdout": ("import sys\nsys.stdout.close()\nsys.stdout = None", ""),
        "missing-library": ("import no_such_library", "not available"),
    }
    for name, (source, says) in cells.items():
        yield name, Case(toy(middle=source), says=says)
    hang = "def squares(v):\n" + "".join(f"    {line}\n" for line in SWALLOWS.split("\n"))
    yield "loop-in-function", Case(toy(squares=hang), {"squares": "timeout"})
    crash = "def squares(v):\n    import os\n    os._exit(1)"
    yield "crash-in-function", Case(toy(squares=crash), {"squares": "error"}, "crashed")
    greedy = "def squares(v):\n    return np.ones(10**11)"
    yield "memory-in-function", Case(toy(squares=greedy), {"squares": "error"}, "memory")
    yield "hang-after-answer", Case(toy(squares=RIGHT["squares"] + "\nwhile True: pass"))
    yield "typo-after-answer", Case(toy(squares=RIGHT["squares"] + "\nprint(squares(x)"))
    broken = "def squares(v)\n    return 1"
    yield "typo-in-answer", Case(toy(squares=broken), {"squares": "error"}, "SyntaxError")
    chatty = "def squares(v):\n    print(v)\n    np.log(-1)\n    return v @ v"
    yield "prints-in-answer", Case(toy(squares=chatty))


def environments(toy):
    for name, line in {"bang": "!pip", "magic": "%pip", "bare": "pip"}.items():
        source = f"{line} install seaborn\n{RIGHT['table']}"
        yield f"pip-{name}", Case(toy(table=source), says="install packages")
    for backend in "inline", "notebook", "widget":
        yield (
            f"matplotlib-{backend}",
            Case(toy(scatter=f"%matplotlib {backend}\nplt.scatter(x, y)")),
        )
    yield "switches-backend", Case(toy(scatter="plt.switch_backend('agg'); plt.scatter(x, y)"))
    yield "time-and-display", Case(toy(table=f"%%time\n{RIGHT['table']}\ndisplay(table)"))
    mount = "from google.colab import drive\ndrive.mount('/content/drive')\n%cd /content/drive\n"
    yield "colab-drive", Case(toy(table=mount + RIGHT["table"]), says="Colab")
    upload = (
        "import io\nfrom google.colab import files\nsent = files.upload()\n"
        "table = pd.read_csv(io.BytesIO(sent['points (2).csv']))"
    )
    yield "colab-upload", Case(toy(table=upload), says="Colab")
    for name, path in FOREIGN_PATHS.items():
        note = "" if name == "windows-unescaped" else "assignment's own file"
        yield f"path-{name}", Case(toy(table=f"table = pd.read_csv({path})"), says=note)
    saved = "plt.scatter(x, y)\nplt.savefig('/content/plot.png')\nplt.close()"
    yield "saves-and-closes", Case(toy(scatter=saved))
    pasted = "def squares(v):\n\u00a0\u00a0return np.einsum(“i,i”, v, v)"
    yield "pasted-from-a-page", Case(toy(squares=pasted), says="mended")


def names(toy):
    yield "shadows-builtins", Case(toy(middle="sum = 0\nlist = [1]", trend="trend = list(['up'])"))
    yield "shadows-a-module", Case(toy(last="np = 5\npd = None"))
    reused = "squares = squares(x)\ntable = table.head(1)\ndef spread(a, b): return a"
    yield "reuses-names", Case(toy(last=reused))
    yield "changes-the-table", Case(toy(last="table.drop(columns='kind', inplace=True)"))
    in_place = "def squares(v):\n    v **= 2\n    np.random.seed(1)\n    return v.sum()"
    yield "changes-arguments", Case(toy(squares=in_place))
    keeps = "seen = []\ndef squares(v, also=[]):\n    seen.extend(v); also.extend(v)\n"
    yield "keeps-state", Case(toy(squares=keeps + "    return np.dot(seen, also)"))
    early = toy(table="table = pd.read_csv(where)", last="where = 'points.csv'")
    yield "out-of-order", Case(early, says="another order")
    late = toy(squares="def squares(v):\n    return dot(v)", last="def dot(v): return v @ v")
    yield "helper-further-down", Case(late)
    lazy = "from __future__ import annotations\ndef squares(v: Vector):\n    return v @ v"
    yield "postponed-annotations", Case(toy(squares=lazy))


def cells(toy):
    def strip(made, _):
        made["metadata"] = {}
        for cell in made["cells"]:
            cell["metadata"] = {}
            del cell["id"]

    def without(*ids):
        return lambda made, by_id: [made["cells"].remove(by_id[id]) for id in ids]

    def duplicate(made, by_id):
        stub = by_id["squares-answer"] | {
            "source": "def squares(v):\n    raise NotImplementedError"
        }
        made["cells"] += [by_id["squares"], by_id["table-answer"], stub]

    def move(made, by_id):
        made["cells"].remove(by_id["spread-answer"])
        made["cells"].insert(0, by_id["spread-answer"])

    def retype(made, by_id):
        by_id["squares-answer"]["cell_type"] = "markdown"
        by_id["trend-answer"]["cell_type"] = "raw"
        by_id["reason"]["cell_type"] = "code"

    yield "no-metadata", Case(toy.edited(strip))
    yield "duplicated-cells", Case(toy.edited(duplicate))
    yield "deleted-checks", Case(toy.edited(without("squares", "table", "self-check")))
    yield "deleted-imports", Case(toy.edited(without("given-1")), says="had been deleted")
    yield "moved-cell", Case(toy.edited(move))
    yield "retyped-cells", Case(toy.edited(retype), says="text cell")
    both = toy.edited(lambda made, by_id: (retype(made, by_id), strip(made, by_id)))
    yield "retyped-without-metadata", Case(both, {"reason": "manual"}, "text cell")


def files(toy, course):
    right = toy()
    litter = ".ipynb_checkpoints/toy-checkpoint.ipynb", "__MACOSX/._toy.ipynb", "._toy.ipynb"
    yield "renamed", Case(right, file="tarea (1).ipynb", litter=litter)
    yield (
        "bom-and-crlf",
        Case(b"\xef\xbb\xbf" + right.replace(b"\\n", b"\\r\\n").replace(b"\n", b"\r\n")),
    )
    yield "utf-16", Case(right.decode().encode("utf-16"))
    old = [
        {
            "cell_type": c["cell_type"],
            "input" if c["cell_type"] == "code" else "source": c["source"],
        }
        for c in toy.document()["cells"]
    ]
    yield "nbformat-3", Case(json.dumps({"nbformat": 3, "worksheets": [{"cells": old}]}).encode())

    def foreign(made, by_id):
        made["metadata"] = {"kernelspec": {"name": "conda-env-x"}, "widgets": {"broken": [None]}}
        picture = {"output_type": "display_data", "data": {"image/png": "A" * 20_000_000}}
        by_id["scatter-answer"]["outputs"] = [picture]

    yield "foreign-and-large", Case(toy.edited(foreign))
    conflict = right.replace(b'\n "cells"', b'\n<<<<<<< HEAD\n=======\n>>>>>>> theirs\n "cells"')
    unreadable = {
        "empty": (b"", "empty"),
        "no-cells": (bare_notebook(), "empty"),
        "cut-short": (right[: len(right) // 2], "cut short"),
        "html": (b"<!DOCTYPE html><html><body>toy</body></html>", "HTML"),
        "pdf": (b"%PDF-1.7\n\xe2\xe3\xcf\xd3", "PDF"),
        "conflict": (conflict, "conflict"),
    }
    for name, (content, says) in unreadable.items():
        yield name, Case(content, says=says, state="unreadable")
    other = filled_notebook(course, "least-squares")
    yield "other-assignment", Case(other, says="least-squares", state="needs_review")


def heavy(toy):
    """These need a longer time limit than a hang should be given."""
    grows = "kept = []\nwhile True: kept.append(np.ones(10**7))"
    yield "memory-bit-by-bit", Case(toy(middle=grows), says="memory")
    many = "for _ in range(200):\n    plt.plot([0, 1])\n    plt.show()"
    yield "hundreds-of-figures", Case(toy(middle=many), says="many figures")


def accidents(toy, course):
    groups = failures(toy), environments(toy), names(toy), cells(toy), files(toy, course)
    return {name: case for group in groups for name, case in group}
