"""The operators, names and options that students take for one another, or leave out."""

import ast
from typing import Any

CONFUSED_OPERATORS: list[list[type]] = [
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
# Functions, attributes or the values of options.
CONFUSED_NAMES = [
    ["sum", "mean", "median", "cumsum", "prod"],
    ["std", "var"],
    ["min", "max"],
    ["argmin", "argmax", "min", "max"],
    ["minimum", "maximum"],
    ["any", "all"],
    ["log", "log10", "log2", "log1p", "exp"],
    ["sqrt", "square", "abs"],
    ["cdf", "sf", "ppf", "pdf", "isf"],
    ["pmf", "logpmf", "cdf"],
    ["pdf", "logpdf"],
    ["cov", "corr", "corrcoef"],
    ["sort", "argsort"],
    ["floor", "ceil", "round"],
    ["int", "float", "round"],
    ["ones", "zeros"],
    ["loc", "iloc"],
    ["ones_like", "zeros_like"],
    ["hstack", "vstack", "column_stack", "stack"],
    ["dot", "multiply", "outer"],
    ["isna", "notna"],
    ["isnull", "notnull"],
    ["dropna", "fillna"],
    ["size", "ndim"],
    ["inv", "pinv"],
    ["expit", "logit"],
    ["append", "extend"],
    ["params", "bse", "tvalues", "pvalues"],
    ["rsquared", "rsquared_adj"],
    ["resid", "fittedvalues", "resid_pearson"],
    ["resid_deviance", "resid_pearson", "resid_response"],
    ["fvalue", "f_pvalue"],
    ["statistic", "pvalue"],
    ["coef_", "intercept_"],
    ["aic", "bic", "llf", "deviance"],
    ["deviance", "null_deviance", "pearson_chi2"],
    ["df_resid", "df_model", "nobs"],
    ["ssr", "ess", "mse_resid"],
    ["predict", "predict_proba"],
    ["transform", "fit_transform"],
    ["Binomial", "Poisson", "Gamma", "Gaussian"],
    ["Logit", "Probit", "Log", "Identity", "InversePower"],
    ["OLS", "Logit", "GLM"],
    ["Ridge", "Lasso", "LinearRegression"],
    ["norm", "t", "expon"],
    ["chi2", "f"],
    ["pearson", "spearman", "kendall"],
    ["less", "greater", "two-sided"],
    ["left", "right"],
    ["index", "columns", "values"],
    ["keys", "values", "items"],
    ["mean_squared_error", "mean_absolute_error", "root_mean_squared_error", "r2_score"],
    ["precision_score", "recall_score", "f1_score", "accuracy_score"],
    ["roc_auc_score", "average_precision_score"],
]
# The options that a call may lack, and the functions that take each.
FORGOTTEN_OPTIONS: list[tuple[str, list[Any], str]] = [
    ("ddof", [1, 0], "std var nanstd nanvar zscore"),
    ("axis", [0, 1], "sum mean std var min max drop dropna concat concatenate stack any all"),
    ("numeric_only", [True], "corr cov mean"),
    ("rowvar", [False], "corrcoef cov"),
    ("drop_first", [True], "get_dummies"),
    ("reverse", [True], "sorted"),
]
# NumPy's functions that an expression may lack.
FORGOTTEN_CALLS = ["abs", "sqrt", "square", "sum", "mean", "exp", "log", "sort"]
NUMPY = "__import__('numpy')"  # the notebook may have imported it under any name, or not at all


def other_operators(operator: ast.AST) -> list[Any]:
    return [kind() for kind in _others(type(operator), CONFUSED_OPERATORS)]


def other_names(name: str) -> list[str]:
    return _others(name, CONFUSED_NAMES)


def forgotten_options(function: str) -> list[ast.keyword]:
    return [
        ast.keyword(option, ast.Constant(value))
        for option, values, functions in FORGOTTEN_OPTIONS
        if function in functions.split()
        for value in values
    ]


def _others(member: Any, families: list[list[Any]]) -> list[Any]:
    relatives = (other for family in families if member in family for other in family)
    return [other for other in dict.fromkeys(relatives) if other != member]
