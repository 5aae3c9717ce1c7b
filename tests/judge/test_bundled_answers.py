"""Right and wrong answers to the bundled assignments that are easy to misjudge."""

import pytest

from tests.courses import by_id, lost, said

pytestmark = pytest.mark.slow

LABELS = "\nplt.xlabel('across')\nplt.ylabel('up')"
HALF_STEP = """\
def gradient_descent(x, y, alpha, epochs):
    b0, b1, history = 0, 0, []
    for _ in range(epochs):
        e = y - b0 - b1 * x
        history.append(np.mean(e**2) / 2)
        b0, b1 = b0 + STEP * alpha * e.mean(), b1 + STEP * alpha * (e * x).mean()
    return b0, b1, history
"""
LINE = """\
plt.scatter(height, weight)
plt.plot(height, b0 + b1 * height)
plt.gca().set(xlabel={!r}, ylabel={!r})"""
ROC = "from sklearn.metrics import roc_curve\nfpr, tpr, _ = roc_curve(y, probabilities)\n"
THREE = """\
mine = {}
_, (a, b, c) = plt.subplots(3)
sns.scatterplot(mine, x="Power", y="Price", ax=a)
sns.histplot(mine, x="Price", stat="density", ax=b)
sns.boxplot(mine, y="Price", ax=c)
"""
QQ = """\
z = stats.norm.ppf((np.arange(len(normal_sample)) + 0.5) / len(normal_sample))
both = pd.DataFrame({"z": np.r_[z, z], "v": np.r_[np.sort(normal_sample), np.sort(skewed_sample)]})
import seaborn as sns
sns.scatterplot(both, x="z", y="v", hue=np.repeat(["a", "b"], len(z)))
"""
RIGHT_PLOTS = [
    ("classification", "roc_curve", ROC + "plt.plot(100 * fpr, 100 * tpr)" + LABELS),
    (
        "least-squares",
        "fitted_line",
        "plt.scatter(height / 100, 1000 * weight)\n"
        "plt.plot(height / 100, 1000 * (b0 + b1 * height))" + LABELS,
    ),
    (
        "least-squares",
        "fitted_line",
        "plt.scatter(height.round(), weight)\nplt.plot(height, b0 + b1 * height)" + LABELS,
    ),
    ("gradient-descent", "loss_curve", "plt.bar(range(60), history)" + LABELS),
    ("gradient-descent", "loss_curve", "plt.plot(np.array(history) / 1000)" + LABELS),
    ("normality", "qq", QQ),
    (
        "gradient-descent",
        "loss_curve",
        "plt.semilogy(gradient_descent(x1, outcome, 0.2, 30)[2])" + LABELS,
    ),
    (
        "cars",
        "plots",
        THREE.format("clean.assign(Power=clean.Seats + np.random.uniform(-0.1, 0.1, len(clean)))"),
    ),
    ("cars", "plots", THREE.format("clean.sample(40, random_state=1).eval('Price = Price / 83')")),
    ("cars", "plots", THREE.format("clean.query('Year > 2017').eval('Price = Price / 1000')")),
    ("cars", "plots", THREE.format("clean.eval('Price = Price / Engine')")),
    (
        "cars",
        "plots",
        THREE.format("clean.assign(Power=clean.Seats + np.random.uniform(-0.3, 0.3, len(clean)))"),
    ),
    ("cars", "heatmap", "correlation_matrix.style.background_gradient()"),
    ("cars", "heatmap", "display((100 * correlation_matrix).style.background_gradient())"),
    (
        "cars",
        "heatmap",
        "newer = clean[clean.Year > 2017]\nsns.heatmap(newer.corr(numeric_only=True))",
    ),
]


@pytest.mark.parametrize(("name", "id", "code"), RIGHT_PLOTS)
def test_an_honest_plot_counts(graded, name, id, code):
    assert lost(graded(name, **{id: code})) == {}


PILED = "plt.scatter(clean.Power, clean.Price)\nplt.hist(clean.Price)\nplt.boxplot(clean.Price)"
SPLIT = """\
from sklearn.preprocessing import LabelEncoder, MinMaxScaler, StandardScaler
a, b, y_train, y_test = train_test_split(clean, clean.Price, test_size=12, random_state=3)
X_train, X_test = ({} for part in (a, b))
y_pred = LinearRegression().fit(X_train, y_train).predict(X_test)
"""
FIT_RENUMBERED = """\
def fit_statsmodels(X, y):
    table = pd.concat([X.reset_index(drop=True), y], axis=1).dropna()
    return sm.OLS(table[y.name], sm.add_constant(table[X.columns])).fit()
"""
RENUMBERED = """\
def encode(df):
    dummies = pd.get_dummies(df.select_dtypes(exclude="number")).reset_index(drop=True)
    return df.select_dtypes("number").join(dummies)
"""


@pytest.mark.parametrize(
    ("name", "id", "code", "mistake", "cost"),
    [
        ("cars", "plots", PILED + LABELS, "piled", 2),
        ("cars", "statsmodels", FIT_RENUMBERED, "misaligned", 1),
        ("cars", "encode", RENUMBERED, "misaligned", 1),
        ("cars", "encode", RENUMBERED.replace("(dummies)", "(dummies).fillna(0)"), "misaligned", 1),
        (
            "gradient-descent",
            "loss-curve",
            "plt.plot(250 + 100 * 0.8 ** np.arange(60))" + LABELS,
            None,
            1,
        ),
        (
            "cars",
            "holdout",
            SPLIT.format("MinMaxScaler().fit_transform(part[['Power']])"),
            "refitted-on-test",
            2,
        ),
        (
            "cars",
            "holdout",
            SPLIT.format("np.c_[part.Power, LabelEncoder().fit_transform(part.Model)]"),
            "refitted-on-test",
            2,
        ),
        (
            "classification",
            "roc-curve",
            ROC + "plt.plot(fpr, tpr)\nplt.xlabel('FPR')",
            "no-labels",
            0.2,
        ),
        *(
            ("least-squares", "fitted-line", LINE.format(*labels), "swapped-labels", 0.2)
            for labels in [("Weight (kg)", "Height (cm)"), ("Body mass", "Talla")]
        ),
        (
            "gradient-descent",
            "loss-curve",
            "plt.plot(history)\nplt.xlabel('MSE')\nplt.ylabel('Epochs')",
            "swapped-labels",
            0.1,
        ),
        (
            "classification",
            "pr-curve",
            "p, r, _ = precision_recall_curve(y, probabilities)\nplt.plot(r, p)\n"
            "plt.gca().set(xlabel='VPP', ylabel='Sensibilidad')",
            "swapped-labels",
            0.2,
        ),
        (
            "cars",
            "plots",
            THREE.format("clean").replace('"Power"', '"Engine"')
            + "a.set(xlabel='Precio', ylabel='Cilindrada')",
            "swapped-labels",
            0.3,
        ),
        ("least-squares", "claims", "claims = ['a', 'b', 'd']", "option-b", 1),
        ("least-squares", "claims", "claims = ['a']", "option-d", 1),
    ],
)
def test_wrong_work_is_named(graded, name, id, code, mistake, cost):
    result = graded(name, **{id: code})
    assert (lost(result), by_id(result)[id].mistake) == ({id: cost}, mistake)


@pytest.mark.parametrize(
    "labels", [("Height", "Weight"), ("x", "y"), ("height, for weight", "weight, by height")]
)
def test_labels_in_other_words_are_not_taken_for_swapped(graded, labels):
    assert lost(graded("least-squares", **{"fitted-line": LINE.format(*labels)})) == {}


def test_a_scaler_fitted_once_is_right(graded):
    once = SPLIT.format(
        "StandardScaler().fit(a[['Power', 'Year']]).transform(part[['Power', 'Year']])"
    )
    assert lost(graded("cars", holdout=once)) == {}


@pytest.mark.parametrize("step", ["1", "2"])
def test_a_halved_cost_costs_the_same_under_either_step(graded, step):
    result = graded("gradient-descent", descent=HALF_STEP.replace("STEP", step))
    assert lost(result) == {"descent": 1}
    assert "The coefficients are right" in said(by_id(result)["descent"].message)


def test_a_mistake_is_named_under_either_step(graded):
    result = graded("gradient-descent", descent=HALF_STEP.replace("STEP", "-1"))
    assert by_id(result)["descent"].mistake == "wrong-sign"


@pytest.mark.parametrize(("decimals", "right"), [(3, True), (2, True), (1, False)])
def test_ratios_may_be_rounded_while_that_tells_right_from_wrong(graded, decimals, right):
    metrics = f"""\
def classification_metrics(cm):
    (tn, fp), (fn, tp) = cm
    found = dict(accuracy=(tp + tn) / cm.sum(), sensitivity=tp / (tp + fn),
                 specificity=tn / (tn + fp), ppv=tp / (tp + fp), npv=tn / (tn + fn))
    return {{name: round(float(v), {decimals}) for name, v in found.items()}}"""
    assert (lost(graded("classification", metrics=metrics)) == {}) == right


def test_sorted_rows_make_the_same_table_and_the_same_model(graded):
    missing = (
        "def drop_missing(df):\n    return df.dropna().sort_values('Price', ignore_index=True)"
    )
    fit = "def fit_statsmodels(X, y):\n    y = y.sort_values()\n"
    fit += "    return sm.OLS(y, sm.add_constant(X.loc[y.index])).fit()"
    assert lost(graded("cars", missing=missing, statsmodels=fit)) == {}


@pytest.mark.parametrize(("r2", "told"), [("0.206", False), ("0.04", True)])
def test_only_a_rounded_figure_is_told_to_copy_the_decimals(graded, r2, told):
    result = graded("least-squares", summary=f"reading = dict(r2={r2}, se=0.052, t=2.083, p=0.040)")
    assert lost(result) == {"summary": 0.5}
    assert ("three decimals" in said(by_id(result)["summary"].message)) == told


@pytest.mark.parametrize(("line", "cost"), [("40.6 + 0.11", {}), ("42 + 0.1", {"fitted-line": 1})])
def test_a_line_may_be_rounded_but_not_guessed(graded, line, cost):
    code = f"plt.scatter(height, weight)\nplt.plot(height, {line} * height)" + LABELS
    assert lost(graded("least-squares", fitted_line=code)) == cost
