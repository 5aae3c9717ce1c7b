"""For every kind of value, a change of form passes and a change of meaning fails."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import statsmodels.api as sm
from hypothesis import given, settings
from hypothesis import strategies as st

from residuo.authoring import same
from residuo.protocol.encoding import decode, encode

few = settings(max_examples=30)
signs = st.sampled_from([-1, 1])
digits = st.floats(1.0001, 9.999)
numbers = st.builds(lambda s, d, power: s * d * 10.0**power, signs, digits, st.integers(-3, 3))
words = st.text("bcdeghlmnorsu", min_size=2, max_size=6)
names = st.lists(words, min_size=2, max_size=5, unique=True)
seeds = st.integers(0, 2**32 - 1)


def holds(expected, forms, others):
    """Every value crosses the wire first, as it does in grading."""
    wanted = decode(encode(expected))
    for form in expected, *forms:
        assert same(decode(encode(form)), wanted), form
    for other in others:
        assert not same(decode(encode(other)), wanted), other


def four_digits(number):
    return float(f"{number:.4g}")


def respelt(word):
    return f" {word.upper().replace('E', 'É')} "


@given(numbers)
def test_a_number(number):
    forms = [four_digits(number), np.float32(number), Decimal(number), np.array([[number]])]
    holds(number, forms, [-number, 0, number * 1.4, number * 100, [number, number], str(number)])


@given(signs, seeds, st.integers(-12, -5))
def test_a_small_number(sign, seed, power):
    number = sign * np.random.default_rng(seed).uniform(1, 9) * 10.0**power
    forms = [four_digits(number), float(f"{number:.2e}"), number * (1 + 1e-9)]
    holds(number, forms, [0, -number, number * 2, number / 10, 2e-4])


@given(st.integers(-(10**30), 10**30))
def test_a_whole_number(whole):
    forms = [float(whole), [whole], pd.Series([whole]), whole - 1e-10]
    holds(whole, forms, [whole + 1, whole - 1, [whole + 1], -whole or 1])


@given(st.booleans())
def test_a_bool(truth):
    holds(truth, [np.bool_(truth), int(truth), [truth]], [not truth, str(truth), None, 0.5])


@given(words, words, st.integers(1, 99))
def test_a_text(first, second, figure):
    text = f"{first} {second}"
    forms = [respelt(text), f"{first}_{second}", f"{first}-{second}", f"{text}.", [text]]
    holds(text, forms, [first, f"{text}-", f"-{text}", f"not {text}", [text, text]])
    others = [f"{figure}.5", f"-{figure}5", -figure]
    holds(f"-{figure}.5", [f" −{figure}.5", -figure - 0.5], others)


@given(st.sets(st.integers(1, 10**6), min_size=1, max_size=5), names)
def test_a_set(wholes, texts):
    top = max(wholes)
    forms = [set(map(float, wholes)), sorted(wholes), np.array([*wholes])]
    holds(wholes, forms, [wholes - {top} | {-top}, wholes - {top} | {top + 1}, wholes | {0}])
    holds(set(texts), [list(map(respelt, texts))], [texts[1:], [f"{texts[0]}-", *texts[1:]]])


@few
@given(names, numbers)
def test_a_dict(keys, number):
    entries = {key: number * 2**place for place, key in enumerate(keys)}
    rounded = {respelt(key): four_digits(entries[key]) for key in reversed(keys)}
    forms = [rounded, pd.Series(entries), pd.DataFrame([entries]), entries | {"x": 0}]
    swapped = dict(zip(reversed(keys), entries.values(), strict=True))
    signed = {f"-{key}": value for key, value in entries.items()}
    holds(entries, forms, [swapped, signed, entries | {keys[0]: 0}])


@given(numbers, st.integers(1000, 10**9), words)
def test_a_tuple(number, count, word):
    forms = [[four_digits(number), float(count), respelt(word)]]
    others = [(number, count + 1, word), (-number, count, word), (number, count)]
    holds((number, count, word), forms, others)


@few
@given(seeds, st.integers(2, 40))
def test_an_array(seed, size):
    values = np.random.default_rng(seed).normal(size=size) * 10
    forms = [values.tolist(), values[:, None], pd.Series(values), [*map(four_digits, values)]]
    holds(values, forms, [values[::-1], values[1:], -values, np.append(values[:-1], np.nan)])
    ids = np.append(values.round() + 10**7, np.nan)
    holds(ids, [pd.array(ids, dtype="Int64"), ids * (1 + 2e-16)], [ids + 1])


@few
@given(seeds, st.integers(1900, 2100), names)
def test_a_series(seed, year, categories):
    values = np.random.default_rng(seed).permutation(len(categories)) + 0.5
    for labels, change in (range(year, year + len(values)), 1), (categories, "-"):
        series = pd.Series(values, pd.Index(labels, name="key"), name="value")
        forms = [series[::-1], series.to_dict(), series.reset_index(), values]
        relabelled = series.set_axis(series.index + change)
        others = [relabelled, relabelled.to_dict(), series.set_axis(series.index[::-1]), -series]
        holds(series, forms, others)


@few
@given(seeds, st.integers(1900, 2100), names)
def test_a_table(seed, year, shops):
    sold = np.random.default_rng(seed).uniform(1, 9, len(shops))
    table = pd.DataFrame({"shop": shops, "year": year + np.arange(len(shops)), "sold": sold})
    forms = [
        table.iloc[::-1, ::-1],
        table.rename(columns=respelt).round(4),
        table.set_index("shop"),
    ]
    others = [
        table.assign(year=table.year + 1),
        table.assign(shop=table.shop + "-"),
        table.assign(sold=sold[::-1]),
        table[1:],
    ]
    holds(table, forms, others)
    holds(table.set_index("year"), [table[::-1]], [others[0].set_index("year")])


@few
@given(st.dates(datetime.date(1900, 1, 1), datetime.date(2100, 1, 1)), st.integers(1, 26))
def test_a_date(day, days):
    moment = pd.Timestamp(day)
    forms = [moment, day.isoformat(), np.datetime64(day), pd.Period(day, "D")]
    later = day + datetime.timedelta(days)
    holds(day, forms, [later, later.isoformat(), moment + pd.Timedelta(hours=days), day.year])


@settings(max_examples=10)
@given(seeds, st.sampled_from([0, 2000, 10**5]))
def test_a_model(seed, level):
    rng = np.random.default_rng(seed)
    x = sm.add_constant(rng.normal(size=(30, 2)))
    y = level + x @ [1, 2, 3] + rng.normal(size=30)
    forms = [sm.OLS(y[::-1], x[::-1]), sm.OLS(y, x[:, ::-1] * 10), sm.GLM(y, x)]
    others = [sm.OLS(y, x[:, :2]), sm.OLS(y[1:], x[1:]), sm.OLS(y + 1, x)]
    unfitted = sm.OLS(y, x)
    holds(unfitted.fit(), [m.fit() for m in forms], [unfitted, *(m.fit() for m in others)])
