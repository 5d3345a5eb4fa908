"""Data frames: columns and rows are aligned by name and index, or the call is rejected."""

import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import linclf
from linclf import plot_boundary, train

X, y = linclf.example_data()
X = X.round()
CLEAN = train(X, y, epochs=5)


@pytest.fixture
def table():
    return pd.DataFrame({"age": X[:, 0], "salary": X[:, 1], "passed": y})


def test_frames_are_matched_by_column_name():
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "label": np.where(y, "yes", "no")})
    frame.index += 100
    model = train(frame[["a", "b"]], frame["label"], epochs=5)
    expected = CLEAN.probability(X)
    assert_allclose(model.probability(frame[["label", "b", "a"]]), expected)
    assert_allclose(model.at(5).probability(frame[["b", "a"]]), expected)
    assert_allclose(model.probability(frame[["b", "label", "a"]].iloc[3]), expected[3])
    assert model.accuracy(frame, frame[["label"]]) == 1
    with pytest.raises(ValueError, match="missing .'b'"):
        model.predict(frame.rename(columns={"b": "B"}))


def test_a_series_is_one_feature():
    frame = pd.DataFrame({"a": X[:, 0], "b": X[:, 1]})
    model, flat = train(frame["b"], y, epochs=5), train(X[:, 1].tolist(), y, epochs=5)
    for same in (frame, frame["b"], X[:, 1]):
        assert_allclose(model.probability(same), flat.probability(X[:, 1]))
    assert model.probability(frame.iloc[0]) == pytest.approx(flat.probability(X[0, 1]))


def test_a_series_with_another_name_is_rejected(table):
    model = train(table.age, y)
    for call in (model.predict, lambda x: model.loss(x, y)):
        with pytest.raises(ValueError, match="got .'salary'.* missing .'age'"):
            call(table.salary)
    with pytest.raises(ValueError, match="missing"):
        model.predict(table[["salary", "passed"]].iloc[2])


def test_numbers_are_names_too():
    table = pd.DataFrame(np.column_stack([X, y]))
    model, narrow = train(table[[1, 0]], y, epochs=5), train(table[1], y)
    assert model.probability(table[[0, 1]].iloc[2]) == pytest.approx(CLEAN.probability(X[2]))
    assert_allclose(model.probability(table.iloc[[2]]), CLEAN.probability(X[[2]]))
    for ambiguous in (table.iloc[2], table[2]):  # A row and a column look alike.
        for either in (model, narrow):
            with pytest.raises(ValueError, match=r"\.iloc\[\[i\]\]"):
                either.predict(ambiguous)


def test_rows_that_are_misaligned_are_rejected_and_the_fix_after_sorting_works(table):
    ordered = table.sort_values("age", ascending=False)[["age"]]
    model = train(ordered, table.passed.loc[ordered.index])
    assert model.accuracy(table, table.passed) == 1
    calls = [train, linclf.plot_data, model.accuracy, lambda *data: linclf.plot_loss(model, *data)]
    for call in calls:
        for labels in (table.passed, table[["passed"]]):
            with pytest.raises(ValueError, match=r"sorting.*y.loc\[X.index\]"):
                call(ordered, labels)
    assert model.accuracy(ordered, table.passed.to_numpy()) == 0


def test_the_fix_after_a_scaler_keeps_each_label_with_its_row(table):
    shuffled = table.sample(frac=1, random_state=0)
    scaled = pd.DataFrame(shuffled[["age", "salary"]].to_numpy() / 100)
    with pytest.raises(ValueError, match=r"scaler[^.]* y\.to_numpy\(\)"):
        train(scaled, shuffled.passed)
    assert train(scaled, shuffled.passed.to_numpy()).accuracy(X / 100, y) == 1


def test_two_columns_with_one_name_are_rejected(table):
    duplicated = table.set_axis(["age", "age", "other"], axis=1)
    for call in (lambda X: train(X, y), train(table[["age"]], y).predict):
        with pytest.raises(ValueError, match="unique column names; got 'age' 2 times"):
            call(duplicated)
    assert train(table.passed.rename("other"), y).accuracy(duplicated, y) == 1


def test_the_label_among_the_features_is_rejected(table):
    coded, tiny = table.assign(passed=2 * y - 1), table.iloc[8:12]
    cases = [
        (table, table.passed),
        (table, table[["passed"]]),
        (table, y),
        (tiny, tiny.passed),
        (table.to_numpy(), y),
        (coded, coded.passed > 0),
        (coded.to_numpy(), coded.passed.tolist()),
    ]
    for case in cases:
        with pytest.raises(ValueError, match="label y; got it in column ('passed'|2)"):
            train(*case)


def test_the_label_as_a_dummy_is_rejected(table):
    table["bought"] = np.where(y, "yes", "no")
    for drop_first in (True, False):
        with pytest.raises(ValueError, match="label y; got it in column 'bought_(yes|no)'"):
            train(pd.get_dummies(table[["age", "bought"]], drop_first=drop_first), table.bought)
    assert train(table[["age"]].add_prefix("bought_at_"), table.bought).predict(99) == "yes"


def test_named_features_are_not_label_leakage(table):
    zoo = pd.DataFrame({"feathers": [0, 1] * 50, "legs": [4, 2, 2, 2] * 25, "bird": [0, 1] * 50})
    assert train(zoo[["feathers", "legs"]], zoo.bird).predict([1, 2]) == 1
    assert train(table[["age"]], table.age > 50).predict(90)


def test_the_changelogs_way_to_keep_old_weights(table):
    frame, words = table[["age", "salary"]], np.where(y, "yes", "no")
    model = train(frame, words)
    model.w[:], model.b = [1, 0], -50
    assert model.predict(table[["salary", "age"]]).tolist() == words.tolist()
    assert model.probability([50, 7]) == 0.5


def test_an_ordered_categorical_keeps_its_order():
    words = np.where(y, "approved", "rejected")
    order = pd.Categorical(words, ["unused", "rejected", "approved"], ordered=True)
    for labels in (order, pd.Series(order), pd.DataFrame({"result": order})):
        model = train(X, labels)
        assert model.classes == ("rejected", "approved") and model.probability([99, 99]) > 0.9
    assert "probability of 'approved'" in repr(model)
    assert "probability of 'rejected'" in repr(train(X, order.as_unordered()))


def test_pandas_column_types():
    frame = pd.DataFrame({"a": pd.array(X[:, 0], dtype="Int64"), "b": X[:, 1] > 40})
    labels = pd.Series(np.where(y, "yes", "no"), dtype="category")
    clean = train(np.column_stack([X[:, 0], X[:, 1] > 40]), y, epochs=5)
    assert_allclose(train(frame, labels, epochs=5).history, clean.history)
    for dtype in ("string", "category", "object"):
        with pytest.raises(ValueError, match="missing.*row 2"):
            train(frame, labels.astype(dtype).mask(labels.index == 2))
    with pytest.raises(ValueError, match="at row 0, column 'day'"):
        train(frame.assign(day=pd.Timestamp("2020-01-01")), y)
    frame.loc[4, "a"] = pd.NA
    with pytest.raises(ValueError, match="row 4, column 'a'"):
        train(frame, y)


def test_a_sparse_matrix_is_rejected():
    for call in (train, linclf.plot_data, CLEAN.accuracy, CLEAN.loss):
        with pytest.raises(ValueError, match="got a csr_array"):
            call(sparse.csr_array(X), y)


def test_polars():
    frame = pl.DataFrame({"a": X[:, 0], "b": X[:, 1], "label": y})
    model = train(frame["a", "b"], frame["label"], epochs=5)
    assert_allclose(model.probability(frame["b", "label", "a"]), CLEAN.probability(X))
    with pytest.raises(ValueError, match="the label y; got it in column 'label'"):
        train(frame, frame["label"])
    with pytest.raises(ValueError, match="row 1, column 'a'.*Fix"):
        train(pl.DataFrame({"a": [1, None]}), [0, 1])


def test_text_shows_as_typed():
    frame = pd.DataFrame(X, columns=["price $ (in $1000)", r"$\nonsense$"])
    labels = np.where(y, "_a", "$x^$")
    ax = plot_boundary(train(frame, labels, epochs=3), frame.iloc[:, ::-1], labels)
    assert [ax.get_xlabel(), ax.get_ylabel()] == list(frame.columns)
    svg = io.StringIO()
    with plt.rc_context({"svg.fonttype": "none"}):
        ax.figure.savefig(svg, format="svg")
    for text in [*frame.columns, "class _a", "class $x^$"]:
        assert f">{text}</text>" in svg.getvalue()
