"""Time the first `check` of each exercise, each in a new process, on its solution and on a wrong answer.

As in a lesson, the imports and the exercise's own cell have run before the clock starts.
"""

import statistics
import subprocess
import sys

from course_lib.exercises.catalogue import all_exercises
from course_lib.exercises.exercise import Exercise

SCRIPT = """
from time import perf_counter
import numpy as np
import course_lib as cl
from course_lib.exercises import check
{cell}
for answer in ({id}, {wrong}):
    start = perf_counter()
    check("{id}", answer)
    print(perf_counter() - start)
"""


def seconds(exercise: Exercise) -> list[float]:
    """Return the times of a first, right answer and of a second, wrong one that goes through every diagnosis."""
    wrong = {"data": "-1.2345", "choice": '"a"'}.get(exercise.kind, "lambda *a: np.sum(np.asarray(a[0], dtype=object))")
    script = SCRIPT.format(cell=f"{exercise.given}\n{exercise.solution}", id=exercise.id, wrong=wrong)
    return [float(line) for line in subprocess.check_output([sys.executable, "-c", script], text=True).split()[-2:]]


if __name__ == "__main__":
    times = {exercise.id: seconds(exercise) for exercise in all_exercises()}
    print(f"{'slowest exercises':30}{'first, right':>14}{'then wrong':>14}")
    for id in sorted(times, key=lambda id: -max(times[id]))[:8]:
        print(f"{id:30}{times[id][0]:12.3f} s{times[id][1]:12.3f} s")
    first, second = map(statistics.median, zip(*times.values(), strict=True))
    print(f"{f'median of {len(times)}':30}{first:12.3f} s{second:12.3f} s")
