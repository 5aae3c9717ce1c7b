import tracemalloc

import openpyxl
import pytest
from openpyxl.styles import PatternFill

from residuo.errors import UsageError
from residuo.integrations.class_lists import read_roster
from residuo.text import tables
from residuo.text.names import Namer, safe_name
from tests.simulated import write


@pytest.mark.slow
def test_a_coloured_cell_in_the_last_row_costs_no_grid(tmp_path):
    book = openpyxl.Workbook()
    for row in ["id", "name"], ["s1", "Ana Simulada"]:
        book.active.append(row)
    book.active["XFD1048576"].fill = PatternFill("solid", "FF0000")
    book.save(tmp_path / "list.xlsx")
    tracemalloc.start()
    try:
        [person] = read_roster(tmp_path / "list.xlsx").values()
        assert person.name == "Ana Simulada"
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


def test_a_table_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "MAX_MB", 0.001)
    with pytest.raises(UsageError, match="holds more than"):
        read_roster(write(tmp_path / "list.csv", "name\n" + "Ana\n" * 1000))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_table_is_written_back_as_it_was_saved(tmp_path, encoding):
    content = "nombre;nota\r\nÍñigo Muñoz;4,00\r\n".encode(encoding)
    table = tables.read_table(write(tmp_path / "t.csv", content), lambda row: "nota" in row)
    assert (table.rows[1], table.content()) == (["Íñigo Muñoz", "4,00"], content)


def test_each_of_many_equal_names_is_numbered_at_the_first_try():
    names, tried = Namer([]), []
    given = {names.claim("a", lambda n: tried.append(n) or f"a{n}") for _ in range(3000)}
    assert (len(given), len(tried)) == (3000, 2999)


@pytest.mark.parametrize(
    ("name", "safe"), [("a?.txt", "a_.txt"), ("NUL.txt", "_NUL.txt"), ("..", "_")]
)
def test_a_name_is_made_safe_for_any_system(name, safe):
    assert safe_name(name) == safe
