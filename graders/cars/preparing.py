"""Exercises 1 to 3: reading, cleaning and encoding the table."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.preprocessing import LabelEncoder, OneHotEncoder

from datasets.cars import CARS
from graders.cars.tables import listings
from reference import cars as reference
from residuo.authoring import Wrong, compare, function, same, variable

load = variable("load", "cars", reference.load, points=1, given=lambda: {"csv_path": CARS})


@load.check
def holds_the_file(got: Any, expected: pd.DataFrame) -> None:
    if isinstance(got, pd.DataFrame):
        # The cell that reads the file may also index it by Car_ID, add to it or clean it.
        got = got.loc[:, got.columns.isin(expected.columns)]
        if "Car_ID" not in got:
            expected = expected.drop(columns="Car_ID")
        if same(got, expected.dropna()):
            return
    compare(got, expected)


@load.alternative
def indexed_by_id(csv_path: str) -> pd.DataFrame:
    return pd.read_csv(csv_path, index_col="Car_ID").reset_index()


@load.alternative
def in_chunks(csv_path: str) -> pd.DataFrame:
    return pd.concat(pd.read_table(csv_path, sep=",", chunksize=40))


missing = function("missing", reference.drop_missing, points=2)


@missing.inputs
def tables_with_gaps(rng: np.random.Generator) -> Iterator[pd.DataFrame]:
    tiny = listings(rng, 3)
    yield tiny.assign(Power=tiny["Power"].mask(tiny.index == 1))
    # One gap in every column, so that none can be overlooked, and cars that repeat, which stay.
    table = listings(rng, 15).iloc[np.r_[:15, :15]].reset_index(drop=True)
    table["Car_ID"] = table.index + 1
    for column, row in zip(table.columns[1:], rng.permutation(len(table)), strict=False):
        table[column] = table[column].mask(table.index == row)
    yield table
    yield listings(rng, 4)
    yield CARS.load()


@missing.public_check
def keeps_the_complete_rows(got: Any, expected: pd.DataFrame, df: pd.DataFrame) -> None:
    # Gaps can be filled with anything, so this mistake is known by its shape.
    whole = isinstance(got, pd.DataFrame) and got.shape == df.shape
    if whole and got.count().sum() > df.count().sum():
        raise Wrong(mistake="filled-not-dropped")
    compare(got, expected)


@missing.alternative
def by_mask(df: pd.DataFrame) -> pd.DataFrame:
    return df[df.isnull().sum(axis=1) == 0].reset_index(drop=True)


@missing.alternative
def row_by_row(df: pd.DataFrame) -> pd.DataFrame:
    return df.drop(index=[label for label, row in df.iterrows() if row.hasnans])


@missing.mistake(
    "not-assigned",
    es="La tabla sale igual que entró, con sus huecos. Los métodos de pandas devuelven una tabla "
    "nueva y no tocan la original: ¿cuál de las dos devuelves? Basta un hueco para quitar la fila.",
    en="The table comes out as it went in, gaps included. pandas methods return a new table and "
    "leave the original alone: which of the two do you return? One gap is enough to drop a row.",
)
def result_discarded(df: pd.DataFrame) -> pd.DataFrame:
    df.dropna()
    return df


@missing.mistake(
    "filled-not-dropped",
    es="Rellenaste los huecos, y eso inventa datos. Aquí se pide quitar las filas que los tienen.",
    en="You filled the gaps, which makes data up. The task is to remove the rows that have them.",
)
def filled(df: pd.DataFrame) -> pd.DataFrame:
    return df.fillna(df.mean(numeric_only=True))


@missing.mistake(
    "dropped-columns",
    es="Quitaste las columnas con huecos: por un solo auto se pierde una variable entera. Revisa "
    "sobre qué eje eliminas.",
    en="You removed the columns with gaps, so one car costs a whole variable. Check which axis you "
    "drop along.",
)
def without_columns(df: pd.DataFrame) -> pd.DataFrame:
    return df.dropna(axis=1)


encode = function("encode", reference.encode, points=2)


@encode.inputs
def with_rows_removed(rng: np.random.Generator) -> Iterator[pd.DataFrame]:
    yield listings(rng, 5)
    yield listings(rng, 42)
    yield listings(rng, 45).drop(index=[1, 4, 20])
    yield CARS.load().dropna()


@encode.public_check
def numbers_that_lose_nothing(got: Any, df: pd.DataFrame) -> None:
    skips = list(df.index) != list(range(len(df)))
    if skips and isinstance(got, pd.DataFrame) and len(got.dropna()) < len(df):
        raise Wrong(mistake="misaligned")
    if not isinstance(got, (pd.DataFrame, np.ndarray)) or got.ndim != 2 or len(got) != len(df):
        raise Wrong(
            es="`encode` debe devolver un DataFrame con una fila por auto.",
            en="`encode` must return a DataFrame with one row for each car.",
        )
    try:
        numbers = pd.DataFrame(got).astype(float).to_numpy()
    except (TypeError, ValueError):
        raise Wrong(mistake="text-left") from None
    for name, column in df.drop(columns=["Car_ID", "Model"]).items():
        is_text = not pd.api.types.is_numeric_dtype(column)
        if not is_text and np.isclose(numbers.T, column.to_numpy(), rtol=1e-6).all(axis=1).any():
            continue
        # The years and seats are few, so they may be taken for categories too.
        if is_text or name in ("Year", "Seats"):
            if not tells_levels_apart(numbers, column):
                # Each row may have got the codes of the car whose position is its label.
                there = df.index < len(df)
                if skips and tells_levels_apart(numbers[there], column.iloc[df.index[there]]):
                    raise Wrong(mistake="misaligned")
                raise Wrong(mistake="category-lost") if is_text else lost(str(name))
        elif name in list(pd.DataFrame(got).columns):
            raise Wrong(mistake="numbers-recoded")
        else:
            raise lost(str(name))


def tells_levels_apart(numbers: np.ndarray, column: pd.Series) -> bool:
    """Whether the columns that depend on this one alone give each of its levels its own code."""
    _, first, level = np.unique(column.to_numpy(), return_index=True, return_inverse=True)
    codes = numbers[first][:, (numbers == numbers[first][level]).all(axis=0)]
    return len({tuple(code) for code in codes}) == len(first)


def lost(name: str) -> Wrong:
    return Wrong(
        es=f"Falta la columna `{name}`. Las columnas numéricas deben quedarse como están.",
        en=f"The column `{name}` is gone. Numeric columns must stay as they are.",
    )


@encode.alternative
def every_level_as_bool(df: pd.DataFrame) -> pd.DataFrame:
    return pd.get_dummies(df)


@encode.alternative
def label_codes(df: pd.DataFrame) -> pd.DataFrame:
    for column in ["Brand", "Model", "Fuel_Type", "Transmission", "Owner_Type"]:
        df = df.assign(**{column: LabelEncoder().fit_transform(df[column])})
    return df


@encode.alternative
def one_hot(df: pd.DataFrame) -> pd.DataFrame:
    encoder = OneHotEncoder(drop="if_binary", sparse_output=False).set_output(transform="pandas")
    dummies = encoder.fit_transform(df.select_dtypes(exclude="number"))
    return dummies.join(df.select_dtypes("number"))


@encode.mistake(
    "misaligned",
    credit=0.5,
    es="Si el índice de la tabla se salta números, como después de `dropna`, tus filas se "
    "descolocan. pandas une por el índice: dales a tus columnas el de `df`.",
    en="When the table's index skips numbers, as it does after `dropna`, your rows slip. "
    "pandas joins by the index: give your new columns that of `df`.",
)
def on_a_new_index(df: pd.DataFrame) -> pd.DataFrame:
    dummies = OneHotEncoder(sparse_output=False).fit_transform(df.select_dtypes(exclude="number"))
    return pd.concat([df.select_dtypes("number"), pd.DataFrame(dummies)], axis=1)


@encode.mistake(
    "text-left",
    es="Queda texto en el resultado, y una regresión solo admite números. Mira sus `dtypes`: cada "
    "columna de texto debe sustituirse por su codificación (`Model` también, o quítala).",
    en="The result still holds text, and a regression takes only numbers. Look at its `dtypes`: "
    "each text column must be replaced by its encoding (`Model` too, or remove it).",
)
def only_some(df: pd.DataFrame) -> pd.DataFrame:
    return pd.get_dummies(df, columns=["Fuel_Type", "Transmission", "Owner_Type"])


@encode.mistake(
    "category-lost",
    es="Con tu tabla ya no se puede saber la marca, el combustible, la transmisión o el tipo de "
    "dueño de cada auto. Esas cuatro columnas se codifican, sin quitarlas ni juntar categorías.",
    en="Your table no longer tells each car's brand, fuel, transmission or type of owner. Those "
    "four columns are to be encoded, without removing them or merging their categories.",
)
def text_removed(df: pd.DataFrame) -> pd.DataFrame:
    return df.select_dtypes("number")


@encode.mistake(
    "numbers-recoded",
    es="También cambiaron columnas que ya eran numéricas: un precio convertido en código pierde su "
    "magnitud. Codifica solo las de texto.",
    en="Columns that were already numeric changed too: a price turned into a code loses its size. "
    "Encode only the text columns.",
)
def everything_coded(df: pd.DataFrame) -> pd.DataFrame:
    return df.apply(LabelEncoder().fit_transform)
