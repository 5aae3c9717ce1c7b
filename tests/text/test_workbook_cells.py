import io

import pytest
from openpyxl import Workbook, load_workbook

from residuo.text.workbook_cells import cell_text, put_row


def saved(text):
    book = Workbook()
    put_row(book.active, 1, [text])
    book.save(content := io.BytesIO())
    return load_workbook(content).active["A1"]


def test_a_character_that_xml_refuses_is_replaced():
    refused = "\0\x07\x0b\x1f\ud83d\ufffe\uffff"
    assert saved(f"a{refused}\t\n😀").value == "a" + "\ufffd" * 7 + "\t\n😀"


def test_what_looks_like_an_escape_is_itself_escaped():
    cell = saved("_x0041_x0042_ x_1")
    assert (cell.value, cell_text(cell)) == ("_x005F_x0041_x005F_x0042_ x_1", "_x0041_x0042_ x_1")


@pytest.mark.parametrize("piece", ["a", "😀", "_x0041_"])
def test_a_long_text_is_cut_by_excels_own_count(piece):
    assert 32_750 < len(saved(piece * 40_000).value.encode("utf-16-le")) / 2 <= 32_767


def test_a_formula_stays_text_even_after_an_edit():
    cell = saved("=1+1")
    assert (cell.value, cell.data_type, cell.quotePrefix) == ("=1+1", "s", True)
