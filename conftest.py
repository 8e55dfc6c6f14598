"""How pytest runs everything here: the doctests, the lessons and tests/."""

import os

import pytest

# The tests run side by side, and a pool of BLAS threads in each would only fight the others.
os.environ.setdefault("OMP_NUM_THREADS", "1")


def pytest_configure(config):
    """Tell nbval what to mask. In addopts, this path would hold only when pytest is run from this folder."""
    config.option.nbval_sanitize_with = str(config.rootpath / "tests/figures/nbval_sanitize.cfg")


def pytest_xdist_auto_num_workers(config):
    """Spread the whole suite over the cores, but run named paths in this process, where -s and --pdb work."""
    return 0 if config.args_source is pytest.Config.ArgsSource.ARGS else None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    """Start a lesson's kernel without progress bars, which only a slow machine shows. Any other stderr still fails."""
    with pytest.MonkeyPatch.context() as patch:
        if item.path.suffix == ".ipynb":
            patch.setenv("TQDM_DISABLE", "1")
        return (yield)


def fail_if_skipped(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("COURSE_REQUIRE_ALL") == "1":
        report.outcome = "failed"
        report.longrepr = f"COURSE_REQUIRE_ALL=1 allows no skip. {report.longrepr[-1]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return fail_if_skipped((yield))
