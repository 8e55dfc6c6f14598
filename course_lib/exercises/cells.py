"""The text of the two cells that hold an exercise in a lesson."""

from .exercise import Exercise


def statement_cell(exercise: Exercise) -> str:
    """Return the Markdown cell: the title, the task and where to get help."""
    return (
        f"**Exercise: {exercise.title}** ({exercise.level}, about {exercise.minutes} min)\n\n"
        f"{exercise.statement}\n\n"
        f'Stuck? Run `hint("{exercise.id}")` in a new cell, or `solution("{exercise.id}")`.'
    )


def code_cell(exercise: Exercise, *, solved: bool = False) -> str:
    """Return the code cell: any data, then the stub or the solution, then the check."""
    answer = exercise.solution if solved else exercise.stub
    gap = "\n\n\n" if exercise.kind in ("write", "bug") else "\n\n"
    return gap.join(filter(None, [exercise.given, answer, f'check("{exercise.id}", {exercise.id})']))
