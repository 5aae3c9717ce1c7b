"""What the scientific libraries' functions are called, and which of their options matter."""

import ast
from dataclasses import dataclass
from typing import Any


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Names that notebooks give to libraries, for code whose import is out of sight.
USUAL_IMPORTS = {
    "np": "numpy",
    "pd": "pandas",
    "plt": "matplotlib.pyplot",
    "sns": "seaborn",
    "stats": "scipy.stats",
}
SYNONYMS = {
    "absolute": "abs",
    "add": "+",
    "aggregate": "agg",
    "amax": "max",
    "amin": "min",
    "argmax": "idxmax",
    "argmin": "idxmin",
    "around": "round",
    "average": "mean",
    "div": "/",
    "divide": "/",
    "dot": "@",
    "eq": "==",
    "fabs": "abs",
    "ge": ">=",
    "gt": ">",
    "isnan": "isna",
    "isnull": "isna",
    "le": "<=",
    "len": "count",
    "logical_and": "&",
    "logical_not": "not",
    "logical_or": "|",
    "lt": "<",
    "matmul": "@",
    "mul": "*",
    "multiply": "*",
    "nanmax": "max",
    "nanmean": "mean",
    "nanmedian": "median",
    "nanmin": "min",
    "nanstd": "std",
    "nansum": "sum",
    "nanvar": "var",
    "ne": "!=",
    "notnull": "notna",
    "pow": "**",
    "power": "**",
    "set": "unique",
    "size": "count",
    "sort": "sort_values",
    "sorted": "sort_values",
    "sub": "-",
    "subtract": "-",
}
# These change only the container of the values that they are given.
CONVERSIONS = words(
    "DataFrame Series array asarray copy flatten float item list ravel reset_index squeeze "
    "to_frame to_list to_numpy tolist tuple values"
)
ARITHMETIC = words("+ - * / // % ** @")
COMPARISONS = words("== != < <= > >=")
CONDITIONS = COMPARISONS | words("& | not isin isna notna duplicated contains startswith endswith")
SUMMARIES = words("count nunique sum mean median mode std var sem min max quantile percentile")
GROUPINGS = words("groupby pivot_table crosstab value_counts resample")
DISTRIBUTIONS = words("norm t chi2 f binom poisson expon uniform")
TWO_SAMPLE_TESTS = words("ttest_ind ttest_rel mannwhitneyu wilcoxon ranksums")
TESTS = TWO_SAMPLE_TESTS | words(
    "ttest_1samp ztest proportions_ztest pearsonr spearmanr kendalltau f_oneway kruskal shapiro "
    "normaltest kstest levene bartlett chisquare chi2_contingency fisher_exact binomtest"
)
# The names of the parts of a result that can be unpacked or taken by position.
RESULT_PARTS = {
    **dict.fromkeys(TESTS, ("statistic", "pvalue")),
    "chi2_contingency": ("statistic", "pvalue", "dof", "expected_freq"),
    "linregress": ("slope", "intercept", "rvalue", "pvalue", "stderr"),
    "shape": ("count", "width"),
}
# The names of steps that are not calls.
RESERVED = words(
    "changed columns constant dict draw each earlier either filter function item library list "
    "lookup parameter position slice unknown unpacked with_column"
)
# Any other attribute of a table is taken for one of its columns.
ATTRIBUTES = words("T columns dt dtype dtypes iat iloc index at loc ndim plot shape size")

# The kind of plot that each drawing function makes.
PLOTS = {
    "bar": "bar",
    "barh": "bar",
    "barplot": "bar",
    "countplot": "bar",
    "box": "box",
    "boxplot": "box",
    "displot": "hist",
    "distplot": "hist",
    "hist": "hist",
    "histplot": "hist",
    "heatmap": "heatmap",
    "imshow": "heatmap",
    "matshow": "heatmap",
    "kde": "density",
    "kdeplot": "density",
    "line": "line",
    "lineplot": "line",
    "plot": "line",
    "pie": "pie",
    "lmplot": "scatter",
    "regplot": "scatter",
    "scatter": "scatter",
    "scatterplot": "scatter",
    "violinplot": "violin",
}

# A parameter without a default takes data. One with a default is an option that changes the
# result, and `...` stands for no known default. Those after `*` are never given by position.
# A method's first parameter is its object. An entry with a library's name holds for that library.
_SIGNATURES = """
    ttest_ind(a, b, *, equal_var=True, alternative='two-sided')
    ttest_rel(a, b, *, alternative='two-sided')
    ttest_1samp(a, popmean=..., *, alternative='two-sided')
    mannwhitneyu(x, y, *, alternative='two-sided')
    wilcoxon(x, y, *, alternative='two-sided')
    ranksums(x, y, alternative='two-sided')
    pearsonr(x, y, *, alternative='two-sided')
    ztest(x1, x2, value=0, alternative='two-sided')
    proportions_ztest(count, nobs, value=None, alternative='two-sided')
    binomtest(k, n, p=0.5, alternative='two-sided')
    fisher_exact(table, alternative='two-sided')
    chi2_contingency(observed, correction=True)
    t.interval(confidence=..., df=..., loc=0, scale=1)
    norm.interval(confidence=..., loc=0, scale=1)
    t.ppf(q=..., df=..., loc=0, scale=1)
    norm.ppf(q=..., loc=0, scale=1)
    t.cdf(x, df=..., loc=0, scale=1)
    t.sf(x, df=..., loc=0, scale=1)
    norm.cdf(x, loc=0, scale=1)
    norm.sf(x, loc=0, scale=1)
    conf_int(self, alpha=0.05)
    confidence_interval(self, confidence_level=0.95)
    std(self, *, ddof=1, axis=0)
    var(self, *, ddof=1, axis=0)
    sem(self, *, ddof=1, axis=0)
    numpy.std(a, axis=0, *, ddof=0)
    numpy.var(a, axis=0, *, ddof=0)
    unknown.std(self, *, ddof=..., axis=0)
    unknown.var(self, *, ddof=..., axis=0)
    zscore(a, axis=0, ddof=0)
    sum(self, axis=0)
    mean(self, axis=0)
    quantile(self, q=0.5)
    percentile(a, q=...)
    corr(self, other, *, method='pearson')
    round(self, decimals=0)
    head(self, n=5)
    tail(self, n=5)
    nlargest(self, n=5, columns=None)
    nsmallest(self, n=5, columns=None)
    sort_values(self, by=None, *, ascending=True)
    sort_index(self, *, ascending=True)
    rank(self, *, method='average', ascending=True)
    value_counts(self, *, normalize=False, dropna=True)
    crosstab(index, columns, *, normalize=False, margins=False)
    groupby(self, by)
    pivot_table(data, values=None, index=None, columns=None, aggfunc='mean')
    resample(self, rule=...)
    rolling(self, window=..., *, center=False)
    shift(self, periods=1)
    merge(left, right, how='inner')
    concat(objs, *, axis=0)
    dropna(self, *, axis=0, how='any', subset=None, thresh=None)
    fillna(self, value=...)
    duplicated(self, subset=None, keep='first')
    drop_duplicates(self, subset=None, *, keep='first')
    contains(self, pat=..., case=True)
    cut(x, bins=..., right=True)
    qcut(x, q=...)
    get_dummies(data, *, drop_first=False)
    to_datetime(arg, *, dayfirst=False)
    linregress(x, y)
    polyfit(x, y, deg=...)
    OLS(endog, exog)
    Logit(endog, exog)
    fit(self, X, y)
    train_test_split(*, test_size=0.25, random_state=None)
    cross_val_score(estimator, X, y, *, cv=5, scoring=None)
    LinearRegression(*, fit_intercept=True)
    LogisticRegression(*, C=1)
    Ridge(alpha=1)
    Lasso(alpha=1)
    KMeans(n_clusters=8)
    PCA(n_components=None)
    PolynomialFeatures(degree=2)
    KNeighborsClassifier(n_neighbors=5)
    DecisionTreeClassifier(*, max_depth=None)
    RandomForestClassifier(n_estimators=100, *, max_depth=None)
    r2_score(y_true, y_pred)
    confusion_matrix(y_true, y_pred)
    precision_score(y_true, y_pred)
    recall_score(y_true, y_pred)
"""


def unreserved(name: str) -> str:
    """A library's name for something, kept apart from any other step of that name."""
    return f"{name}()" if name in RESERVED | ARITHMETIC | COMPARISONS else name


@dataclass(frozen=True)
class Signature:
    """How a function's arguments are matched with its parameters."""

    data: tuple[str, ...]  # the parameters that take data
    positional: tuple[str, ...]  # all that may be given by position, in order
    defaults: dict[str, Any]  # of each option


def _signature(parameters: str) -> Signature:
    function = ast.parse(f"lambda {parameters}: None", mode="eval").body
    assert isinstance(function, ast.Lambda)
    positional = [parameter.arg for parameter in function.args.args]
    data = positional[: len(positional) - len(function.args.defaults)]
    options = positional[len(data) :] + [parameter.arg for parameter in function.args.kwonlyargs]
    defaults = [node for node in function.args.defaults + function.args.kw_defaults if node]
    return Signature(
        data=tuple(data),
        positional=tuple(positional),
        defaults=dict(zip(options, map(ast.literal_eval, defaults), strict=True)),
    )


def _signatures() -> dict[str, Signature]:
    entries = (line.strip().partition("(") for line in _SIGNATURES.strip().split("\n"))
    return {name: _signature(rest.removesuffix(")")) for name, _, rest in entries}


SIGNATURES = _signatures()
