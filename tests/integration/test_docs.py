"""The examples in the docs that need pandas or scikit-learn."""

import re

import numpy as np
import pandas as pd
import pytest

import linclf
from teacher.disclosure import PYTHON_CODE_BLOCK
from teacher.files import ROOT
from tools.synthetic_data import make_noisy_data

REFERENCE = (ROOT / "docs/reference.md").read_text()
MINIMUM_EXAMPLE, FILE_EXAMPLE = PYTHON_CODE_BLOCK.findall(REFERENCE)


def test_the_options_that_read_files(tmp_path):
    rows, excel = [[1.5, 2000, 0], [3.5, 4, 1]], tmp_path / "made.xlsx"
    pd.DataFrame(rows, columns=list("abc")).to_excel(excel, index=False)
    files = [
        excel.read_bytes(),
        b"1.5,2000,0\n3.5,4,1\n",
        b"My results\na,b,c\n1.5,2000,0\n3.5,4,1\n",
        b"a;b;c\n1.50;2000;0\n3.5;4;1\n",
        b"a a\tb\tc\n1.5\t2000\t0\n3.5\t4\t1\n",
        b"a b c\n1.5   2000\t0  \n3.5   4\t1  \n",
        b'a, b, c\n1.5, "2000", 0\n3.5, 4, 1\n',
        "a\tb\tc\n1.5\t2000\t0\n3.5\t4\t1\n".encode("utf-16"),
        "密度,含糖率,好瓜\n1.5,2000,0\n3.5,4,1\n".encode("gbk"),
        "€,café,c\n1.5,2000,0\n3.5,4,1\n".encode("cp1252"),
        b'a,b,c\n1.50,"2,000",0\n3.5,4,1\n',
        b'a,b,c\n"1,50",2000,0\n"3,5",4,1\n',
        b'a,b,c\n"1,50",2.000,0\n"3,5",4,1\n',
        'a,b,c\n"1,50",2\xa0000,0\n"3,5",4,1\n'.encode(),
    ]
    path = tmp_path / "data"
    reading_code = FILE_EXAMPLE.partition("table = table.dropna")[0]
    for options, content in zip(re.findall(r"\| `(\w+=.*?)`", REFERENCE), files, strict=True):
        path.write_bytes(content)
        code = reading_code.replace("index_col", f"{options}, index_col")
        code = code.replace("read_csv", "read_excel") if "openpyxl" in options else code
        exec(code, namespace := {"path": path})
        assert namespace["table"].to_numpy().tolist() == rows, options


def test_the_minimum_where_train_runs_sgd_only():
    X, y = make_noisy_data(60, 10, seed=59)
    namespace = {"X": X, "y": y}
    exec(MINIMUM_EXAMPLE, namespace)
    exact, ours = (
        linclf.Model(namespace["exact"].coef_, namespace["exact"].intercept_),
        linclf.train(X, y),
    )
    assert "SGD only" in repr(ours) and exact.loss(X, y) < ours.loss(X, y)
    errors = exact.probability(X) - y
    assert np.allclose([*(errors @ X), errors.sum()], 0, atol=1e-6)  # The gradient is 0.


def test_training_from_a_file(tmp_path):
    namespace = {"linclf": linclf, "path": tmp_path / "ads.csv"}
    rows = ["1,20,A,no", "2,50,None,yes", "3,?,A,no", "4,60,A,yes", "5,9,,no", "6,9,NA,no"]
    namespace["path"].write_text("id,age,city,bought\n" + ",\n".join(rows))
    exec(FILE_EXAMPLE, namespace)
    assert namespace["X"].astype(float).to_numpy().tolist() == [[20, 0], [50, 1], [60, 0]]
    assert namespace["model"].predict([55, 1]) == "yes"


@pytest.mark.filterwarnings("ignore")  # Only the example may turn the warning into an error.
def test_row_names_need_a_column_name(tmp_path):
    namespace = {"linclf": linclf, "path": tmp_path / "from_r.csv"}
    content = '"age","city","bought"\n"1",20,"A","no"\n"2",50,"B","yes"'
    namespace["path"].write_text(content)
    with pytest.raises(pd.errors.ParserWarning, match="Length of header"):
        exec(FILE_EXAMPLE, namespace)
    namespace["path"].write_text(f"row,{content}")
    exec(FILE_EXAMPLE, namespace)
    assert namespace["X"]["age"].tolist() == [20, 50]
