"""The cells of a Python 2 notebook, translated."""

import pytest

from residuo.judge.python_2 import in_python_3


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("print 'a', x  # note", "print('a', x)"),
        ("if x: print", "if x: print()"),
        ("print ('%d') % x", "print('%d' % x)"),
        ("print '%d %d' % (x,\n    y)\nz = 1", "print('%d %d' % (x, y))\n\nz = 1"),
        ("for k, v in d.iteritems(): xrange(v)", "for k, v in d.items(): range(v)"),
    ],
)
def test_old_spellings_are_translated(old, new):
    assert in_python_3(old) == new


@pytest.mark.parametrize("code", ["print(x, end='')", "printed = 1", "print 'unclosed"])
def test_all_else_is_left_as_it_is(code):
    assert in_python_3(code) == code
