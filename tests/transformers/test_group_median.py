import numpy as np
import pandas as pd
import pytest

from ensemblebook import GroupMedianImputer

TRAIN = pd.DataFrame(
    {
        "town": ["a", "a", "a", "a", "b", "b"],
        "street": ["x", "x", "y", "z", "x", "x"],
        "width": [10, 20, 60, np.nan, 100, 300],
    }
)


@pytest.mark.parametrize("dtype", ["str", "object", "category", "string"])
@pytest.mark.parametrize(
    ("town", "street", "median"),
    [
        ("a", "x", 15),
        ("a", "z", 20),  # seen, but never with a width
        ("a", "new", 20),
        ("b", None, 200),
        ("new", "x", 60),
        (None, None, 60),
    ],
)
def test_back_off(town, street, median, dtype):
    dtypes = {"town": dtype, "street": dtype}
    imputer = GroupMedianImputer("width", by=["town", "street"]).fit(TRAIN.astype(dtypes))
    new = pd.DataFrame({"town": town, "street": street, "width": [np.nan, -7]}).astype(dtypes)
    pd.testing.assert_frame_equal(imputer.transform(new), new.assign(width=[median, -7.0]))


def test_bins_come_from_fit_and_are_open_at_both_ends():
    train = np.array([[1, 10], [2, 20], [3, 70], [4, 90]])
    imputer = GroupMedianImputer(1, by=0, bins={0: 2}).fit(train)
    new = [[-5, np.nan], [2.5, np.nan], [1e9, np.nan], [np.nan, np.nan]]
    assert imputer.transform(new)[:, 1].tolist() == [15, 15, 80, 45]


@pytest.mark.parametrize(
    ("imputer", "table", "message"),
    [
        (GroupMedianImputer("width", "town"), TRAIN.assign(width=np.nan), "'width' has no known"),
        (GroupMedianImputer("width", "city"), TRAIN, "no column 'city'"),
        (GroupMedianImputer("town", "street"), TRAIN, "'town' must hold numbers"),
        (GroupMedianImputer("width", "town", bins={"width": 2}), TRAIN, "not in by"),
    ],
)
def test_errors_name_the_cause(imputer, table, message):
    with pytest.raises(ValueError, match=message):
        imputer.fit(table)


def test_as_many_rows_as_grouping_columns():
    known = pd.DataFrame({"town": ["a", "b"], "street": ["c", "d"], "width": [10.0, 30.0]})
    imputer = GroupMedianImputer("width", by=["town", "street"]).fit(known)
    assert imputer.transform(known.assign(width=np.nan))["width"].tolist() == [10, 30]
