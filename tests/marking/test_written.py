"""Likeness and suggestions on statistics answers, where one word can reverse the meaning."""

import random
from itertools import pairwise

import pytest

from residuo.lifecycle.demo.essays import RIGHT, phrasings
from residuo.marking.written.likeness import LONGEST_READ, Likeness
from residuo.marking.written.suggester import MOST_COMPANIONS, Suggester

SAME = [
    ("Does area predict price?", "does area predict price"),
    ("Sí, la relación es **significativa**.", "si la relacion es significativa"),
    ("The p-value is .03, so we don't accept it", "p value is 0.03 so we don’t accept it."),
    ("El valor es 0,05", "- el valor es $0.05$"),
    ("The residuals have constant variance", "The residauls have constant varance"),
]
OPPOSED = [
    ("p < 0.05", "p > 0.05"),
    ("p ≤ 0.05", "p ≥ 0.05"),
    (r"$p \leq \alpha$", r"$p \geq \alpha$"),
    ("b = 0", "b ≠ 0"),
    ("b = 0", "b != 0"),
    ("r = 0.8", "r = -0.8"),
    ("r = 0.8", "r = − 0.8"),
    ("The slope is 1.5", "The slope is 15"),
    ("The slope is .5", "The slope is 5"),
    ("It rises by 5", "It rises by 5%"),
    ("We reject H0", "We reject H1"),
    ("We reject the null hypothesis", "We do not reject the null hypothesis"),
    ("We reject the null hypothesis", "We fail to reject the null hypothesis"),
    ("We can reject the null hypothesis", "We can't reject the null hypothesis"),
    ("The effect is significant", "The effect is not significant"),
    ("The effect is significant", "The effect is insignificant"),
    ("The correlation is positive", "The correlation is negative"),
    ("The errors are homoscedastic", "The errors are heteroscedastic"),
    ("The mean is greater than the median", "The median is greater than the mean"),
    ("Area matters and age does not", "Age matters and area does not"),
    ("I would report the mean", "I would report the median"),
    ("It is a type I error", "It is a type II error"),
    ("Se rechaza la hipótesis nula", "No se rechaza la hipótesis nula"),
    ("No, se rechaza la hipótesis nula", "No se rechaza la hipótesis nula"),
    ("Sí", "No"),
    ("Se acepta la hipótesis nula", "No se rechaza la hipótesis nula"),
    ("El efecto es significativo", "El efecto no es significativo"),
    ("El estimador es sesgado", "El estimador es insesgado"),
    ("Las variables son dependientes", "Las variables son independientes"),
    ("El valor p es menor que alfa", "El valor p es mayor que alfa"),
    ("Tiene sesgo a la derecha", "Tiene sesgo a la izquierda"),
    ("Usaría la media", "Usaría la mediana"),
    ("Por lo que se cumplen los supuestos", "Así que se incumplen los supuestos"),
    (
        "Casi todos los residuos caen dentro de la banda, por lo que se cumplen los supuestos",
        "Casi todos los residuos caen fuera de la banda, así que se cumplen los supuestos",
    ),
]
OPENINGS = ["{}", "Clearly, {}", "Pues {}", "Answer: {}", "Creo que {}", "I think that {}"]
CONTEXT = (
    "I fitted the regression of price on area with the hundred houses of the sample, looked at "
    "the table of coefficients and at the plots of the residuals, and wrote down what I saw. "
)


@pytest.mark.parametrize("pair", SAME)
def test_answers_that_differ_in_typing_are_ticked_together_from_the_start(pair):
    likeness = Likeness([*pair, "Something else entirely"])
    assert likeness.near_identical_pairs() == [(0, 1)]
    companions = Suggester(likeness, {}).companions(0, [0, 1, 2])
    assert [each.answer for each in companions if each.ticked] == [1]


@pytest.mark.parametrize("context", ["", CONTEXT], ids=["short", "long"])
@pytest.mark.parametrize(("right", "wrong"), OPPOSED)
def test_an_opposite_answer_is_neither_ticked_nor_confidently_suggested(right, wrong, context):
    texts = [context + text for text in (wrong, right)]
    texts += [f"{context}{opening.format(right)}{'!' * n}" for n in (1, 2) for opening in OPENINGS]
    likeness = Likeness(texts)
    assert not any(0 in pair for pair in likeness.near_identical_pairs())
    for shares in {}, dict.fromkeys(range(2, len(texts)), 1.0):
        suggester = Suggester(likeness, shares)
        assert not any(each.ticked for each in suggester.companions(1, [0]))
    assert suggester.suggest(1).confident
    assert not suggester.suggest(0).confident


def test_long_answers_in_different_words_may_mislead_if_they_take_opposite_sides():
    spanish = (
        "Ajusté la regresión con todas las casas de la muestra y revisé con cuidado cada tabla "
        "que imprime el programa, junto con sus gráficas de residuos, y por eso {} la hipótesis."
    )
    assert Likeness([CONTEXT + "We reject it.", spanish.format("no rechazo")]).may_mislead(0, 1)
    assert not Likeness([CONTEXT + "We reject it.", spanish.format("rechazo")]).may_mislead(0, 1)


@pytest.mark.parametrize(
    "verdicts", [("se rechaza", "no se rechaza"), ("it is significant", "it is not significant")]
)
def test_both_sides_are_learned_once_both_are_graded(verdicts):
    texts = [opening.format(verdict) for opening in OPENINGS for verdict in verdicts]
    suggester = Suggester(Likeness(texts), {answer: 1 - answer % 2 for answer in range(6)})
    for answer in range(6, len(texts)):
        suggestion = suggester.suggest(answer)
        assert suggestion.share == 1 - answer % 2 == 1 - suggestion.resembles[0] % 2


@pytest.mark.parametrize("language", ["en", "es"])
def test_simulated_essays_are_graded_in_groups_and_few_ticks_are_wrong(language):
    parts = phrasings(language)["assignments"]["cars"]["normality-conclusion"]
    rng, earned = random.Random(1), {}
    for _ in range(150):
        chosen = [rng.choices(range(5), [4, 4, 4, 1, 1])[0] for _ in parts]
        text = " ".join(part[each] for part, each in zip(parts, chosen, strict=True))
        earned[text] = sum(each < RIGHT for each in chosen) / len(parts)
    likeness, truth = Likeness(list(earned)), list(earned.values())
    shares, unticked, saves = {}, set(), 0
    while waiting := [answer for answer in range(len(truth)) if answer not in shares]:
        suggester = Suggester(likeness, shares, unticked)
        answer = suggester.next_answer(waiting)
        companions = suggester.companions(answer, waiting)
        assert len(companions) <= MOST_COMPANIONS
        for each in companions:
            assert not (each.ticked and each.answer in unticked)
            if truth[each.answer] == truth[answer]:
                shares[each.answer] = truth[answer]
            elif each.ticked:
                unticked.add(each.answer)
        shares[answer] = truth[answer]
        saves += 1
    assert saves < len(truth) / 2
    assert len(unticked) < len(truth) / 10


def test_a_near_identical_answer_gives_its_score_unless_graders_disagreed():
    likeness = Likeness(["It is linear", "it is linear.", "It is linear!", "Yes", "Yes, it is"])
    assert Suggester(likeness, {1: 0.5, 3: 1}).suggest(0) is None
    suggestion = Suggester(likeness, {1: 0.5, 3: 1, 4: 1}).suggest(0)
    assert (suggestion.share, suggestion.confident, suggestion.resembles[0]) == (0.5, True, 1)
    assert not Suggester(likeness, {1: 0.5, 2: 1, 3: 1}).suggest(0).confident


def test_a_text_that_is_graded_already_is_its_own_example():
    likeness = Likeness(["It is linear", "It is linear, yes", "It is linear, I think"])
    suggestion = Suggester(likeness, {0: 0.5, 1: 1, 2: 1}).suggest(0)
    assert (suggestion.share, suggestion.confident, suggestion.resembles[0]) == (0.5, True, 0)


def test_an_answer_that_was_unticked_comes_next_and_is_not_ticked_again():
    likeness = Likeness(["It is linear", "it is linear.", "It is linear!", "No idea"])
    suggester = Suggester(likeness, {}, unticked=[2])
    assert suggester.next_answer([0, 1, 2, 3]) == 2
    assert [each.answer for each in suggester.companions(0, [1, 2, 3]) if each.ticked] == [1]


def test_what_was_not_read_or_is_like_nothing_graded_gets_no_confidence():
    start = CONTEXT * (LONGEST_READ // len(CONTEXT) + 1)
    texts = ["", "Ni idea", *(f"{start} {'very ' * n} good" for n in range(20))]
    suggester = Suggester(Likeness(texts), dict.fromkeys(range(3, len(texts)), 1.0))
    assert not any(suggester.suggest(answer).confident for answer in range(3))


@pytest.mark.parametrize("texts", [[], [""], ["", "?", "\ud800", "✓", "✗"]])
def test_any_texts_can_be_put_in_order(texts):
    assert sorted(Likeness(texts).order) == list(range(len(texts)))


def test_the_order_keeps_like_beside_like():
    topics = ["the residuals are curved", "el precio sube con el área", "outliers pull the mean"]
    order = Likeness([opening.format(topic) for opening in OPENINGS for topic in topics]).order
    assert sum(one % 3 != other % 3 for one, other in pairwise(order)) == 2
