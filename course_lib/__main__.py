"""``python -m course_lib`` is the ``course`` command, for where pip's scripts are not on the PATH."""

from .cli import main

if __name__ == "__main__":
    raise SystemExit(main())
