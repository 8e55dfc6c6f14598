"""Every exercise in the course can be assigned and graded."""

import pytest
from classwork import Classwork, needs_sandbox

from course_lib.exercises.catalogue import lesson_numbers


@needs_sandbox
@pytest.mark.timeout(600)
def test_the_solutions_earn_everything_and_the_handout_nothing(tmp_path):
    work = Classwork(tmp_path, "--lessons", *lesson_numbers())
    work.hand_in("solved")
    work.hand_in("untouched", work.handout)
    rows = work.grade("--timeout", 60)
    assert {id: rows["solved"][id] for id in work.questions} == dict.fromkeys(work.questions, "1")
    assert {id: rows["untouched"][id] for id in work.questions} == dict.fromkeys(work.questions, "0")
    assert rows["solved"]["status"] == rows["untouched"]["status"] == "graded"
