"""Code for the libraries of past years gives what it gave then, in a worker that imitates them."""

import pytest

from residuo.protocol.records import Script
from residuo.sandbox.inside.older_libraries.arguments import KEYWORDS, VALUES
from residuo.sandbox.inside.older_libraries.names import REMOVED_NAMES
from residuo.sandbox.session import Session

SETUP = """\
import matplotlib.pyplot as plt, numpy as np, pandas as pd, seaborn as sns
from scipy import stats
df = pd.DataFrame({"kind": [*"aab"], "x": [1, 2, 6], "y": [2.0, 4.0, 12.0]})
"""
# Each cell ends in an expression that is true.
CELLS = [
    "df.ix[1, 'x'] == df.ix[1, 1] == 2 and df.ix[:1, :-1].shape == (2, 2)",
    "df.ix[df.x > 1, 'y'] = df.y\ndf[['x']].as_matrix().shape == (3, 1)",
    "df.kind.value_counts().reset_index().columns.tolist() == ['index', 'kind']",
    "df.groupby('kind')['x', 'y'].sum().loc['a'].tolist() == [3, 6]",
    "pd.to_datetime(pd.Series(['2020-01-06'])).dt.weekday_name[0] == 'Monday'",
    "from pandas.tools.plotting import scatter_matrix\nscatter_matrix is pd.scatter_matrix",
    "df.kind.str.replace('[ab]', 'z').tolist() == [*'zzz'] and df.x[:, None].shape == (3, 1)",
    "np.mean(df[['x', 'y']]).tolist() == [3, 6] and float(df.x.head(1)) == 1",
    "pd.concat([df, df], 1).shape == (3, 6) and df.drop('x', 1).shape == (3, 2)",
    "df.drop(columns='x', axis=1).shape == (3, 2)",
    "df.replace({'a': 0, 'b': 1}).kind.dtype == int",
    "df.x.between(1, 6, inclusive=False).sum() == 1",
    "np.float('1.5') == 1.5 and np.isnan(np.NaN) and np.product([2, 3]) == 6",
    "round(stats.binom_test(0, 3), 9) == 0.25",
    "round(stats.norm.interval(alpha=0.95)[1], 2) == 1.96",
    "round(stats.linregress(df.x.astype(object), df.y.astype(object)).slope, 9) == 2",
    "from sklearn.preprocessing import Imputer\n"
    "Imputer(strategy='median').fit_transform([[1], [3], [np.nan]])[2, 0] == 2",
    "from sklearn.metrics import mean_squared_error\n"
    "mean_squared_error([0], [3], squared=False) == 3",
    "from sklearn.base import clone\nfrom sklearn.preprocessing import OneHotEncoder\n"
    "encoder = clone(OneHotEncoder(sparse=False)).fit(df[['kind']])\n"
    "encoder.get_feature_names() == ['kind_a', 'kind_b'] and not encoder.sparse_output",
    "plt.style.use('seaborn-white')\nplt.hist([0, 4], bins=1, normed=True)[0][0] == 0.25",
    "sns.scatterplot('x', 'y', data=df).get_xlabel() == 'x'",
    "sns.factorplot('kind', 'x', data=df, size=2).figure.get_figheight() == 2",
]


def run(launcher, cells):
    script = Script((SETUP, *cells), pictures=False, older_libraries=True)
    with Session(launcher, script, {}, timeout=60) as session:
        return session.runs[1:]


def test_old_code_gives_its_old_results(launcher):
    runs = run(launcher, CELLS)
    assert [each.failures for each in runs] == [()] * len(CELLS)
    assert [cell for cell, ran in zip(CELLS, runs, strict=True) if "True" not in ran.value] == []


@pytest.mark.slow
def test_every_entry_of_the_tables_fits_the_installed_libraries(launcher):
    mentioned = repr([*REMOVED_NAMES, *KEYWORDS, *VALUES])
    resolving = [f"pkgutil.resolve_name({name!r})" for name in REMOVED_NAMES]
    [ran] = run(launcher, ["\n".join([mentioned, "import pkgutil", *resolving])])
    assert ran.failures == ()
