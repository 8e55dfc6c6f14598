import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from tables import ordinary_table

import course_lib as cl

X, y = ordinary_table(np.random.default_rng(0), n=23)


def test_each_row_is_tested_once_by_a_model_that_never_saw_it():
    tested = []

    def method(trained, _):
        def predict(new):
            assert sorted([*trained, *new]) == list(range(23))
            tested.extend(new)
            return np.zeros(len(new))

        return predict

    assert cl.cross_validate(method, np.arange(23), y, folds=5).shape == (5,)
    assert sorted(tested) == list(range(23))


def test_one_fold_a_row_equals_both_leave_one_out_shortcuts():
    ridge = cl.cross_validate(lambda X, y: cl.ridge(X, y, 2, standardize=False), X, y, folds=23)
    lwlr = cl.cross_validate(lambda X, y: lambda new: cl.lwlr(X, y, 4, at=new), X, y, folds=23)
    assert_allclose(ridge.mean(), cl.choose_lambda(X, y, [2], standardize=False).errors)
    assert_allclose(lwlr.mean(), cl.choose_k(X, y, [4]).errors)


def test_the_seed_decides_the_folds():
    assert_allclose(cl.cross_validate(cl.ols, X, y), cl.cross_validate(cl.ols, X, y, seed=0))
    assert not np.allclose(cl.cross_validate(cl.ols, X, y), cl.cross_validate(cl.ols, X, y, seed=1))


def test_a_method_can_pick_columns_by_name_and_predict_a_column():
    def method(table, target):
        return lambda new: cl.ols(table[["b"]], target).predict(new)[:, None]

    table = pd.DataFrame(X, columns=list("abc"), index=np.arange(23)[::-1])
    assert_allclose(cl.cross_validate(method, table, y), cl.cross_validate(cl.ols, X[:, 1], y))


@pytest.mark.parametrize(
    ("method", "folds", "message"),
    [
        (cl.ols, 1, "folds must be a whole number from 2 to 23"),
        (cl.ols, 24, "folds must be"),
        (cl.ridge, 5, "X and y alone"),
        (cl.ols(X, y), 5, "must be a function"),
        (lambda X, y: cl.lwlr(X, y, 1), 5, "cannot predict new rows"),
        (lambda X, y: lambda new: y, 5, "18 predictions for 5 rows"),
    ],
)
def test_misuse_is_explained(method, folds, message):
    with pytest.raises(ValueError, match=message):
        cl.cross_validate(method, X, y, folds=folds)
