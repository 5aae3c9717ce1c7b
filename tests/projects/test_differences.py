import pytest

from residuo.judge.projects.differences import differs
from residuo.judge.projects.saved import saved_outputs
from residuo.protocol.records import CellRun, Statement
from tests.pages.simulated import png
from tests.projects.simulated import SCRIPT, TABLE, code, displayed, notebook_of, printed

SUMMARY = "Date:   {}   Prob (F-statistic):   {}\nTime:   {}   Log-Likelihood:   -12.5"


def saved(*outputs):
    [found] = saved_outputs(notebook_of(code("x", *outputs)).encode())
    return found


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("<Fit object at 0x7f01>", "<Fit object at 0x55aa>"),
        ("<AxesSubplot:xlabel='a'>", "<Axes: xlabel='a'>"),
        ("Wall time: 12 ms\n3", "Wall time: 1.5 s\n3"),
        (
            SUMMARY.format("Mon, 01 Mar 2021", "0.003", "10:01:02"),
            SUMMARY.format("Tue, 02 Feb 2027", "0.003", "23:59:00"),
        ),
        ("0.30000000000000004", "np.float64(0.3)"),
        ("2.1e-17", "-4e-16"),
        ("a    2\nName: kind, dtype: int64", "kind\na    2\nName: count, dtype: int64"),
        ("{'a', 'b', 3, 4}", "{4, 'b', 'a', 3}"),
    ],
)
def test_what_changes_with_each_run_or_version_is_no_difference(theirs, ours):
    assert not differs(saved(printed(theirs)), CellRun(output=ours))


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("p = 0.049", "p = 0.051"),
        ("p = 0.0499", "p = 0.0500"),
        ("n = 1000001", "n = 1000002"),
        ("slope -0.5", "slope 0.5"),
        ("a 1\nb 2", "a 2\nb 1"),
        ("We reject it", "We do not reject it"),
        ("True", "False"),
        ("3", ""),
        ("Mean time: 12.5 seconds", "Mean time: 14.5 seconds"),
        (
            SUMMARY.format("Mon, 01 Mar 2021", "0.003", "10:01:02"),
            SUMMARY.format("Mon, 01 Mar 2021", "0.300", "10:01:02"),
        ),
    ],
)
def test_another_number_or_word_is_one(theirs, ours):
    assert differs(saved(printed(theirs)), CellRun(output=ours))


def test_a_timing_does_not_count_in_a_cell_that_reads_the_clock():
    run = CellRun(output="Took 0.4 s. R2 0.5", statements=(Statement(reads=("time",)),))
    assert not differs(saved(printed("Took 1.25 s. R2 0.5")), run)
    assert differs(saved(printed("Took 1.25 s. R2 0.9")), run)


def test_warnings_and_pixels_do_not_count_but_a_lost_figure_or_error_does():
    warning = printed("FutureWarning: 3") | {"name": "stderr"}
    assert not differs(saved(warning, printed("1"), printed("2\n")), CellRun(output="12"))
    assert not differs(saved(printed("12")), CellRun(output="50%|## \n12", notes=("stderr",)))
    figure = saved(displayed("<Figure size 6x4>", image_png=png()))
    assert not differs(figure, CellRun(images=(png(9),)))
    assert differs(figure, CellRun())
    assert differs(saved({"output_type": "error", "ename": "KeyError"}), CellRun())
    assert not differs(saved(), CellRun(output="never saved"))


def test_saved_outputs_keep_no_html_and_survive_any_damage():
    table, page, chart, *_ = saved(
        displayed("", text_html=TABLE),
        displayed("<IPython.core.display.HTML object>", text_html=f"<b>Hello</b>{SCRIPT}"),
        displayed("", application_javascript="alert(1)"),
        {"output_type": "stream", "text": 7},
        displayed([1, None], image_png='"><script>', text_html={}),
        None,
    )
    assert [[cell.text for cell in row] for row in table.rows] == [["", "price"], ["0", "1"]]
    assert (page.shown, chart.kind) == ("Hello", "interactive")
    [summary] = saved(displayed("<class 'Summary'>\nR2 0.5", text_html=TABLE * 2, text_latex="x"))
    assert (summary.kind, summary.shown) == ("text", "")
    assert saved(*[displayed("1")] * 500)[-1].kind == "cut"
