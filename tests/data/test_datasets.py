import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_diabetes

import course_lib as cl
from course_lib.data.datasets import FILES

SHAPES_AND_GAPS = {
    "ames": ((2930, 20), {"lot_frontage": 490}),
    "anscombe": ((11, 8), {}),
    "diabetes": ((442, 11), {}),
    "hitters": ((322, 20), {"Salary": 59}),
    "longley": ((16, 7), {}),
    "mcycle": ((133, 2), {}),
    "meats": ((215, 103), {}),
}


@pytest.mark.parametrize("name", SHAPES_AND_GAPS)
def test_tables_are_whole(name):
    table = cl.load_data(name)
    gaps = table.isna().sum()
    assert (table.shape, gaps[gaps > 0].to_dict()) == SHAPES_AND_GAPS[name]


def test_every_table_is_credited():
    readme = (FILES / "README.md").read_text(encoding="utf-8")
    assert {path.stem for path in FILES.glob("*.csv") if f"| `{path.name}` |" in readme} == set(SHAPES_AND_GAPS)


def test_diabetes_is_unscaled():
    assert_allclose(cl.load_data("diabetes"), load_diabetes(scaled=False, as_frame=True).frame)


def test_unknown_name_lists_the_choices():
    with pytest.raises(ValueError, match="ames, anscombe"):
        cl.load_data("boston")
