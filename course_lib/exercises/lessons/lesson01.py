"""Exercises for lesson 01: ordinary least squares."""

import numpy as np

import course_lib as cl
from course_lib.exercises.authoring import (
    Array,
    Rng,
    choice_question,
    data_question,
    find_the_bug,
    numbers,
    right,
    with_ones,
    write_function,
    wrong,
)


def _targets_and_predictions(rng: Rng, n: int) -> tuple[Array, Array]:
    y = numbers(rng, n, low=2, high=9)
    return y, y + numbers(rng, n, low=-2, high=3)


@write_function(
    title="Mean squared error",
    topic="least squares",
    level="warm-up",
    minutes=3,
    lesson=1,
    section="How wrong is a line?",
    statement=r"""
        `y` holds the $n$ targets and `y_hat` the $n$ predictions. Fill in the last line, so that the function returns
        one number:

        $$\mathrm{MSE} = \frac{1}{n} \sum_{i=1}^n (y_i - \hat y_i)^2$$
    """,
    stub="""
        residuals = y - y_hat
        return ...
    """,
    hints=[
        "Read the name backwards: take the errors, square them, take their mean.",
        "`residuals ** 2` squares every item of the array, and `np.mean` turns an array into one number.",
    ],
    why="""
        Squaring comes first, so a prediction that is too high cannot cancel one that is too low. The mean then divides
        by $n$, so that data sets of different sizes can be compared.
    """,
    inputs=_targets_and_predictions,
    ready_made=["sklearn.metrics", "statsmodels"],
)
def mse(y: Array, y_hat: Array) -> float:
    """Return the mean of the squared residuals."""
    residuals = y - y_hat
    return float(np.mean(residuals**2))


mse.mistake(
    "sum_for_mean",
    "You add up the squared residuals but never divide by n. That is the RSS, which grows with the number of rows.",
    lambda y, y_hat: np.sum((y - y_hat) ** 2),
)
mse.mistake(
    "square_after_mean",
    "You take the mean and then square it, so positive and negative residuals cancel. Square each one first.",
    lambda y, y_hat: np.mean(y - y_hat) ** 2,
)
mse.mistake(
    "square_after_sum",
    "You add up the residuals and then square the total, so positive and negative ones cancel. Square each one first.",
    lambda y, y_hat: np.sum(y - y_hat) ** 2 / len(y),
)
mse.mistake(
    "not_squared",
    "You average the residuals without squaring them, so positive and negative ones cancel.",
    lambda y, y_hat: np.mean(y - y_hat),
)
mse.mistake(
    "times_two",
    "You double the residuals where you meant to square them. A power has two stars: `** 2`.",
    lambda y, y_hat: np.mean((y - y_hat) * 2),
)
mse.mistake(
    "absolute_error",
    "That is the mean absolute error: it averages the sizes of the residuals, not their squares.",
    lambda y, y_hat: np.mean(np.abs(y - y_hat)),
)
mse.mistake(
    "root",
    "That is the root mean squared error (RMSE). The MSE has no square root.",
    lambda y, y_hat: np.sqrt(mse(y, y_hat)),
)
mse.mistake(
    "norm_not_squared",
    "You divide the length of the residual vector by n. The sum of squares is that length squared.",
    lambda y, y_hat: np.linalg.norm(y - y_hat) / len(y),
)
mse.mistake(
    "missing_brackets",
    "Only `y_hat` gets squared, because `**` comes before `-`. Put brackets round the difference.",
    lambda y, y_hat: np.mean(y - y_hat**2),
)
mse.mistake(
    "difference_of_squares",
    "You square `y` and `y_hat` and then subtract. Subtract first: (a − b)² is not a² − b².",
    lambda y, y_hat: np.mean(y**2 - y_hat**2),
)
mse.mistake(
    "variance",
    "That is the variance of the residuals. It takes away their mean first, so it misses an error that all rows share.",
    lambda y, y_hat: np.var(y - y_hat),
)
mse.mistake(
    "n_minus_1",
    "You divide by n − 1, as for a sample variance. The MSE is a plain mean, over all n rows.",
    lambda y, y_hat: np.sum((y - y_hat) ** 2) / (len(y) - 1),
)
mse.mistake(
    "half",
    "You divide by 2n. Some books add that ½ to tidy the derivative, but the MSE has none.",
    lambda y, y_hat: mse(y, y_hat) / 2,
)
mse.mistake(
    "column_minus_flat",
    "You subtract a flat array from a column, so NumPy pairs every target with every prediction. Keep both flat.",
    lambda y, y_hat: np.mean((y[:, None] - y_hat) ** 2),
)
mse.mistake(
    "last_row_only",
    "Only the last row counts. If you use a loop, add each square to the total with `+=`.",
    lambda y, y_hat: (y[-1] - y_hat[-1]) ** 2 / len(y),
)
mse.mistake(
    "first_row_only",
    "Only the first row counts. If `return` is inside a loop, it ends the function on the first pass.",
    lambda y, y_hat: (y[0] - y_hat[0]) ** 2 / len(y),
)


def _points_near_a_line(rng: Rng, n: int) -> tuple[Array, Array]:
    x = np.arange(1, n + 1) + numbers(rng, n, low=0, high=0.8)
    return x, np.round(6 + rng.uniform(1, 3) * x + rng.normal(size=n), 1)


def _slope(x: Array, y: Array) -> float:
    return float(np.cov(x, y)[0, 1] / np.var(x, ddof=1))


@find_the_bug(
    title="A line that misses its points",
    topic="least squares",
    level="core",
    minutes=6,
    lesson=1,
    section="The best line for one feature",
    statement="""
        This function should return the intercept and the slope of the least-squares line. It runs without an error,
        and it is right whenever the mean of `x` is 0. On other data its slope is too shallow. Find the bug and mend it.
    """,
    listing="""
        dx = x - x.mean()
        dy = y - y.mean()
        slope = np.sum(dx * dy) / np.sum(x**2)
        intercept = y.mean() - slope * x.mean()
        return intercept, slope
    """,
    hints=[
        "Add 100 to every `x`. That only slides the points sideways, so the slope should stay the same. Does it?",
        "The slope should depend on `x` only through the distances from its mean. Which part uses `x` itself?",
    ],
    why=r"""
        Both sums measure from the means: $\beta_1 = \sum (x_i - \bar x)(y_i - \bar y) \,/\, \sum (x_i - \bar x)^2$.
        The listing divided by $\sum x_i^2$, which is larger by $n \bar x^2$, so its slope was too close to 0.
    """,
    inputs=_points_near_a_line,
    ready_made=["numpy.polyfit", "numpy.polynomial", "scipy.linregress", "sklearn.linear_model", "statsmodels"],
)
def fit_line(x: Array, y: Array) -> tuple[float, float]:
    """Return the intercept and the slope of the least-squares line."""
    dx = x - x.mean()
    dy = y - y.mean()
    slope = np.sum(dx * dy) / np.sum(dx**2)
    intercept = y.mean() - slope * x.mean()
    return intercept, slope


def _through_the_means(x: Array, y: Array, slope: float) -> tuple[float, float]:
    return y.mean() - slope * x.mean(), slope


fit_line.mistake(
    "nothing_centred",
    "Your slope uses no centring at all, which suits only a line forced through the origin. Centre more, not less.",
    lambda x, y: _through_the_means(x, y, x @ y / (x @ x)),
)
fit_line.mistake(
    "spread_of_y",
    "You divide by the spread of y. A slope is in units of y per unit of x, so x belongs below the line.",
    lambda x, y: _through_the_means(x, y, _slope(y, x)),
)
fit_line.mistake(
    "sum_over_mean",
    "Your slope divides a sum by a mean (`np.var` is a mean), so it is n times too steep.",
    lambda x, y: _through_the_means(x, y, len(x) * _slope(x, y)),
)
fit_line.mistake(
    "intercept_sign",
    "The slope is right now, but the line no longer passes through (x̄, ȳ). Check the sign in the intercept.",
    lambda x, y: (y.mean() + _slope(x, y) * x.mean(), _slope(x, y)),
)


def _houses(rng: Rng, n: int) -> tuple[Array, Array]:
    area = np.round(rng.uniform(700, 3000, n))
    return area, np.round(rng.uniform(30_000, 60_000) + rng.uniform(70, 150) * area + rng.normal(0, 25_000, n), -2)


@data_question(
    title="What is more room worth?",
    topic="least squares",
    level="core",
    minutes=4,
    lesson=1,
    section="The best line for one feature",
    statement="""
        `area` holds the living areas of some houses, in square feet, and `price` their prices, in dollars. Fit the
        least-squares line that predicts price from area. One house is 250 square feet larger than another. By how many
        dollars is its predicted price higher? Give an expression, or a number with at least four significant figures.
    """,
    given="""
        houses = cl.load_data("ames")
        area, price = houses["living_area"].to_numpy(), houses["price"].to_numpy()
    """,
    hints=[
        "Write down the prediction for an area $x$ and for an area $x + 250$, and subtract. What is left?",
        "`cl.ols(area, price)` fits the line, and its `coef` holds the slope.",
    ],
    why=r"""
        The intercept is in both predictions, so it cancels:
        $(\beta_0 + \beta_1 (x + 250)) - (\beta_0 + \beta_1 x) = 250 \beta_1$, whatever $x$ is.
    """,
    inputs=_houses,
)
def price_gap(area: Array, price: Array) -> float:
    slope = cl.ols(area, price).coef[0]
    return float(250 * slope)


price_gap.mistake("one_square_foot", "That is the slope: the gap for one square foot, not for 250.", _slope)
price_gap.mistake(
    "prediction_for_gap",
    "That is the predicted price of a house of 250 square feet. The question asks how much two predictions differ.",
    lambda area, price: price.mean() + _slope(area, price) * (250 - area.mean()),
)
price_gap.mistake(
    "swapped",
    "You fitted a line that predicts area from price. The feature comes first and the target second.",
    lambda area, price: 250 * _slope(price, area),
)
price_gap.mistake(
    "average_rate",
    "You used the average price of a square foot. That is not the slope, because the line does not start at 0.",
    lambda area, price: 250 * price.mean() / area.mean(),
)


def _design_and_targets(rng: Rng, n: int) -> tuple[Array, Array]:
    X = with_ones(numbers(rng, n, min(n // 3, 4), low=0, high=6))
    return X, np.round(X @ numbers(rng, X.shape[1], low=1, high=3) + rng.normal(size=n), 1)


@write_function(
    title="Solve the normal equations",
    topic="least squares",
    level="core",
    minutes=8,
    lesson=1,
    section="The normal equations",
    statement=r"""
        `X` has shape $(n, p + 1)$ and **already has its column of ones**. `y` has shape $(n,)$. Return the $\theta$
        that solves the normal equations $X^\top X \theta = X^\top y$, as a flat array with one number for each column
        of `X`. You may use `np.linalg`, but not `cl.ols`.
    """,
    hints=[
        r"The equations have the form $A\theta = b$. What are the matrix $A$ and the vector $b$?",
        "`X.T` is the transpose and `@` is the matrix product. `*` multiplies item by item, which is something else.",
        r"`np.linalg.solve(A, b)` returns the $\theta$ for which $A\theta = b$.",
    ],
    why=r"""
        The gradient of the RSS is $-2X^\top(y - X\theta)$, and it is zero exactly when $X^\top X\theta = X^\top y$.
        These are $p + 1$ linear equations in $p + 1$ unknowns. `solve` finds $\theta$ without forming an inverse, which
        is less work and loses fewer digits.
    """,
    inputs=_design_and_targets,
    ready_made=["numpy.polyfit", "scipy.linregress", "sklearn.linear_model", "statsmodels"],
)
def ols(X: Array, y: Array) -> Array:
    """Return the coefficients that minimise the RSS. X has its column of ones."""
    return np.linalg.solve(X.T @ X, X.T @ y)


_STAR = "`*` multiplies item by item. The matrix product is `@`."

ols.mistake(
    "no_inverse",
    "You multiply Xᵀy by XᵀX. To get θ alone you must undo that matrix: solve the equations.",
    lambda X, y: X.T @ X @ X.T @ y,
)
ols.mistake(
    "right_side_only", "That is Xᵀy, the right-hand side. The equations still need solving.", lambda X, y: y @ X
)
ols.mistake("star_for_matmul", f"You form XᵀX with `*`. {_STAR}", lambda X, y: X.T * X)
ols.mistake("star_on_the_right", f"You form Xᵀy with `*`. {_STAR}", lambda X, y: np.linalg.solve(X.T @ X, X.T * y))
ols.mistake(
    "star_after_inverse", f"You apply the inverse with `*`. {_STAR}", lambda X, y: np.linalg.inv(X.T @ X) * (X.T @ y)
)
ols.mistake(
    "division",
    "`/` divides item by item, and there is no dividing by a matrix. Solve the equations with `np.linalg.solve`.",
    lambda X, y: (X.T @ y) / (X.T @ X),
)
ols.mistake(
    "reciprocal_for_inverse",
    "`A ** -1` and `1 / A` take 1 over each item, which is not the inverse of a matrix. Use `np.linalg.solve`.",
    lambda X, y: (1 / (X.T @ X)) @ X.T @ y,
)
ols.mistake(
    "missing_transpose",
    "You multiply `y` by X, which has the wrong shape for that. The right-hand side of the equations uses Xᵀ.",
    lambda X, y: X @ y,
)
ols.mistake(
    "y_alone",
    "The right-hand side of the normal equations is Xᵀy, and you use `y` alone.",
    lambda X, y: np.linalg.solve(X.T @ X, y),
)
ols.mistake(
    "predictions",
    "You return the predictions Xθ, one for each row. Return the coefficients θ, one for each column.",
    lambda X, y: X @ ols(X, y),
)
ols.mistake(
    "intercept_dropped",
    "You return only the slopes. The intercept is the first item of θ: keep it.",
    lambda X, y: ols(X, y)[1:],
)
ols.mistake(
    "ones_added_again",
    "You add a column of ones, but `X` has one already.",
    lambda X, y: np.linalg.lstsq(with_ones(X), y)[0],
)
ols.mistake(
    "whole_lstsq_result",
    "`np.linalg.lstsq` returns four things, and you pass them all on. The coefficients are the first.",
    lambda X, y: np.linalg.lstsq(X, y),
)
ols.mistake(
    "y_centred",
    "The slopes are right, but you centre `y`, which takes its mean out of the intercept. Use `y` as it is.",
    lambda X, y: ols(X, y - y.mean()),
)
ols.mistake(
    "columns_one_at_a_time",
    "You fit each column by itself, which ignores how the columns overlap. Use the whole matrix XᵀX.",
    lambda X, y: X.T @ y / np.sum(X**2, axis=0),
)


residual_sum = choice_question(
    "residual_sum",
    title="What do the residuals add up to?",
    topic="least squares",
    level="core",
    minutes=3,
    lesson=1,
    section="The normal equations",
    statement="""
        You fit a least-squares line, with an intercept, to points that plainly follow a curve. Then you add up the
        residuals of those same points. What do you get?
    """,
    options=[
        wrong(
            "A large positive number, because the line fits badly.",
            "confused_with_rss",
            "That is true of the squared residuals. The residuals themselves have signs, so they can cancel.",
        ),
        wrong(
            "A number whose sign depends on which way the curve bends.",
            "depends_on_shape",
            "The bend decides where the residuals are positive. But if their sum were positive, what would raising the "
            "line a little do to the RSS?",
        ),
        right("Zero, apart from rounding."),
        wrong(
            "Zero only if as many points lie above the line as below it.",
            "counts_for_sizes",
            "A sum depends on sizes, not on counts: one point far above the line can balance many just below it.",
        ),
    ],
    hints=[
        r"The normal equations can be written $X^\top e = 0$: one equation for each column of $X$.",
        "Write out the equation that belongs to the column of ones.",
    ],
    why="""
        The normal equation for the column of ones says that the residuals add up to 0, however badly the line fits.
        So their sum tells you nothing about the fit: plot them instead.
    """,
)
