"""A simulated student's project: a notebook with its saved outputs, and its data."""

import json

from tests.pages.simulated import png

SCRIPT = "<script>window.ran=1</script><img src=x onerror=window.ran=1>"
DATA = "price\n1\n2\n6\n"
TABLE = f"<table><tr><th></th><th onclick=x>price</th></tr><tr><th>0</th><td>1{SCRIPT}</table>"


def code(source, *outputs):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": list(outputs)}


def printed(text):
    return {"output_type": "stream", "name": "stdout", "text": text}


def displayed(text, **formats):
    data = {kind.replace("_", "/"): content for kind, content in formats.items()}
    return {"output_type": "display_data", "data": {"text/plain": text, **data}}


def notebook_of(*cells):
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def project(folder="data", draws=False):
    """Its second code cell has a saved mean that the data do not give, and its third fails."""
    text = f"# Prices\nBy ANA NUNEZ (anunez@x.test): $\\bar x$ {SCRIPT}\n\n"
    text += "![](attachment:a.png) ![](map%201.png)"
    pasted = {"a.png": {"image/png": png()}}
    cells = [
        {"cell_type": "markdown", "source": text, "attachments": pasted},
        code(
            f"import glob, pandas\nd = pandas.read_csv(glob.glob('{folder}/*.csv')[0])\nd.head(1)",
            displayed("   price\n0      1", text_html=TABLE),
        ),
        code("print(d.price.mean())", printed("4.5\n")),
        code("open('/home/ana/lost.txt')", printed("Saved by Núñez\n")),
    ]
    if draws:
        cells.append(code("d.plot();", displayed("<Figure size 6x4>", image_png=png(90))))
    return notebook_of(*cells)
