"""Mutants that differ from the reference and are right all the same.

Each is given by its changed line, under its exercise and a model-labelled reason.
"""

DUMMIES = "return pd.get_dummies(df.drop(columns=['Car_ID', 'Model'])"
STEP = "/ len(y) * design.T @ (y - design @ beta)"
ACCEPTED: dict[str, dict[str, list[str]]] = {
    "cars/encode": {
        "the first level may stay": [
            DUMMIES + ", dtype=float)",
            DUMMIES + ", drop_first=False, dtype=float)",
        ],
        "dummies may be bool": [DUMMIES + ", drop_first=True)"],
        "Car_ID and Model may stay": [
            f"return pd.get_dummies({table}, drop_first=True, dtype=float)"
            for table in ("df", "df.drop(columns=['Model'])", "df.drop(columns=['Car_ID'])")
        ],
    },
    "cars/summary": {"Car_ID may stay": ["return df.describe()"]},
    "cars/correlation": {"Car_ID may stay": ["return df.corr(numeric_only=True)"]},
    "glm/gamma": {"the statement allows the canonical link": ["family = sm.families.Gamma()"]},
    "gradient-descent/standardize": {
        "either ddof": ["return (v - np.mean(v)) / np.std(v, ddof=1)"]
    },
    "gradient-descent/unscale": {
        "either ddof": [
            "return _Line(np.mean(y) + b0 * np.std(y, ddof=1) - slope * np.mean(x), slope)"
        ]
    },
    "gradient-descent/tolerance": {
        "a change that equals the tolerance may stop": [
            "if abs(alpha * db0) <= tol and abs(alpha * db1) < tol:",
            "if abs(alpha * db0) < tol and abs(alpha * db1) <= tol:",
        ]
    },
    "gradient-descent/several-predictors": {
        "the 1/n step": [f"beta = beta + alpha {STEP}", f"beta = beta + alpha * 1 {STEP}"]
    },
    "normality/decision": {
        "textbooks differ on a p-value that equals the level": [
            "return {name for name, p in p_values.items() if p <= alpha}"
        ]
    },
    "normality/ks-estimated": {
        "either ddof": [
            f"naive = stats.kstest(sample, stats.norm(sample.mean(), sample.std({ddof})).cdf)"
            for ddof in ("", "ddof=0")
        ]
    },
    "normality/anderson-darling": {
        "either ddof": [
            f"z = np.sort((sample - sample.mean()) / sample.std({ddof}))" for ddof in ("", "ddof=0")
        ]
    },
}
