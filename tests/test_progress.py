import pytest

from course_lib import progress


@pytest.fixture
def bars(monkeypatch):
    shown = []
    monkeypatch.setattr("tqdm.tqdm", lambda items, description, *_, **__: shown.append(description) or items)
    return shown


def test_quick_work_shows_nothing(bars):
    assert list(progress.track(range(3), "quick")) == [0, 1, 2]
    assert bars == []


def test_slow_work_gets_one_bar_and_loses_no_item(bars, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", -1)
    pairs = [(a, b) for a in progress.track("xyz", "outer") for b in progress.track(iter("12"), "inner")]
    assert pairs == [(a, b) for a in "xyz" for b in "12"]
    assert bars == ["outer"]


def test_an_interrupted_loop_does_not_silence_the_next(bars, monkeypatch):
    monkeypatch.setattr(progress, "QUIET_SECONDS", -1)
    with pytest.raises(KeyboardInterrupt):
        for _ in progress.track(range(3), "interrupted"):
            raise KeyboardInterrupt
    list(progress.track(range(3), "next"))
    assert bars == ["next"]
