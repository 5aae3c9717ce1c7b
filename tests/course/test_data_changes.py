import pytest

from residuo.course import data_changes
from residuo.course.data_changes import warnings_about

TABLE = "shop,units,price\na,3,1.5\nb,8,2.25\nc,4,3.5\nd,2,1.0\n"
SPANISH = TABLE.replace(",", ";").replace(".", ",")
TEXT = "In the new a.csv, the column {} has become text: row {} holds {!r}."
TOTALS = "In the new a.csv, row {} looks like a row of totals."


@pytest.mark.parametrize("rows_at_once", [2, 100])
@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (TABLE, TABLE + "e,,NA\n", []),
        (TABLE, TABLE + "e,1,inf\n", []),
        (TABLE, TABLE.replace("b,", "Total Wine,"), []),
        (TABLE, TABLE.replace("8", "n.d."), [TEXT.format("units", 3, "n.d.")]),
        (TABLE, TABLE.replace("3.5", '"3,5"'), [TEXT.format("price", 4, "3,5")]),
        (SPANISH, SPANISH.replace("3,5", "3,5 €"), [TEXT.format("price", 4, "3,5 €")]),
        (TABLE, TABLE + "\nTOTAL:,1,\n", [TOTALS.format(7)]),
        (TABLE, TABLE + ",17,8.25\n", [TOTALS.format(6)]),
        (SPANISH, SPANISH + "Todas;17;8,25\n", [TOTALS.format(6)]),
        (TABLE + "Total,17,8.25\n", TABLE + "Total,17,8.3\n", []),
    ],
)
def test_a_new_version_is_warned_about(monkeypatch, rows_at_once, old, new, expected):
    monkeypatch.setattr(data_changes, "ROWS_AT_ONCE", rows_at_once)
    warnings = warnings_about("a.csv", old.encode(), new.encode())
    assert [warning.partition(" It ")[0] for warning in warnings] == expected
