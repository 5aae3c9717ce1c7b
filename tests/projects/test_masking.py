from residuo.marking.masking import MASK, NameMask
from residuo.store.people import Identity, Person


def test_names_ids_and_addresses_are_covered_and_code_and_data_are_not():
    address = Identity("email", "", "jprice@x.test")
    mask = NameMask(
        [Person("José de la Price", (address,), ("20231234",)), Person("Li Wu", ids=("12",))]
    )
    for telling in (
        *("José de la Price", "PRICE, JOSE", "jose_price", "JosePrice", "Jose\u0301", "li wu"),
        *("jprice@x.test", "JPrice", "20231234"),
    ):
        assert mask.text(f"ñ ({telling}).") == f"ñ ({MASK})."
    assert mask.text(r"C:\Users\jose\a.csv") == rf"C:\Users\{MASK}\a.csv"
    assert mask.text("read_csv('price_wine.csv')") == f"read_csv('{MASK}_wine.csv')"
    kept = "d.price.mean() Prices 0.20231234 12 la media de la muestra"
    assert mask.text(kept) == kept
