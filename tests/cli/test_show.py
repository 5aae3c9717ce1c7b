from rich.text import Text

from residuo.cli import show


def test_a_long_table_has_every_row_in_line_and_no_escape_code(capsys):
    rows = [(f"s{number}", Text("Ana"), number) for number in range(show.MOST_DRAWN_ROWS)]
    show.table(["rule", "name", "points"], [*rows, ("last", "王\x1b[2J[b]", 0.5)], "Quiz")
    lines = capsys.readouterr().out.splitlines()
    assert lines[:3] == ["Quiz", "Rule  Name       Points", "s0    Ana        0"]
    assert lines[-1] == "last  王 [2J[b]  0.5"
    assert len(lines) == len(rows) + 3
