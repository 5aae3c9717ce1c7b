"""The operators, names and options that students take for one another, or leave out."""

import ast
from typing import Any

OPERATORS: list[list[type]] = [
    [ast.Add, ast.Sub],
    [ast.Mult, ast.Div],
    [ast.Mult, ast.Add],
    [ast.Mult, ast.Pow],
    [ast.Mult, ast.MatMult],
    [ast.Div, ast.FloorDiv],
    [ast.Sub, ast.Div],
    [ast.BitXor, ast.Pow],
    [ast.BitAnd, ast.BitOr],
    [ast.And, ast.Or],
    [ast.Lt, ast.LtE, ast.Gt, ast.GtE],
    [ast.Eq, ast.NotEq],
]
# Names that are taken for one another, as functions, attributes or options.
CONFUSED = [
    family.split()
    for family in [
        "\n    sum mean median cumsum prod",
        " std var",
        " min max",
        " argmin argmax min max",
        " minimum maximum",
        " any all",
        "\n    log log10 log2 log1p exp",
        " sqrt square abs",
        " cdf sf ppf pdf isf",
        " pmf logpmf cdf",
        " pdf logpdf",
        "\n    cov corr corrcoef",
        " sort argsort",
        " floor ceil round",
        " int float round",
        " ones zeros",
        " loc iloc",
        "\n    ones_like zeros_like",
        " hstack vstack column_stack stack",
        " dot multiply outer",
        " isna notna",
        "\n    isnull notnull",
        " dropna fillna",
        " size ndim",
        " inv pinv",
        " expit logit",
        " append extend",
        "\n    params bse tvalues pvalues",
        " rsquared rsquared_adj",
        " resid fittedvalues resid_pearson",
        "\n    resid_deviance resid_pearson resid_response",
        " fvalue f_pvalue",
        " statistic pvalue",
        "\n    coef_ intercept_",
        " aic bic llf deviance",
        " deviance null_deviance pearson_chi2",
        "\n    df_resid df_model nobs",
        " ssr ess mse_resid",
        " predict predict_proba",
        " transform fit_transform",
        "\n    Binomial Poisson Gamma Gaussian",
        " Logit Probit Log Identity InversePower",
        " OLS Logit GLM",
        "\n    Ridge Lasso LinearRegression",
        " norm t expon",
        " chi2 f",
        " pearson spearman kendall",
        "\n    less greater two-sided",
        " left right",
        " index columns values",
        " keys values items",
        "\n    mean_squared_error mean_absolute_error root_mean_squared_error r2_score",
        "\n    precision_score recall_score f1_score accuracy_score",
        " roc_auc_score average_precision_score\n    ",
    ]
]
NUMPY = "__import__('numpy')"
MISSING = [f"{NUMPY}.{name}(_)" for name in "abs sqrt square sum mean exp log sort".split()]  # noqa: SIM905
OPTIONS: dict[str, list[dict[str, Any]]] = {
    "std var nanstd nanvar zscore": [{"ddof": 1}, {"ddof": 0}],
    "sum mean std var min max drop dropna concat concatenate stack any all": [
        {"axis": 0},
        {"axis": 1},
    ],
    "corr cov mean": [{"numeric_only": True}],
    "corrcoef cov": [{"rowvar": False}],
    "get_dummies": [{"drop_first": True}],
    "sorted": [{"reverse": True}],
}


def others(op: ast.AST) -> list[Any]:
    kinds = (kind for family in OPERATORS if type(op) in family for kind in family)
    return [kind() for kind in dict.fromkeys(kinds) if kind is not type(op)]


def siblings(name: str) -> list[str]:
    names = (other for family in CONFUSED if name in family for other in family)
    return [other for other in dict.fromkeys(names) if other != name]
