"""The one way that long work reports its progress."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

QUIET_SECONDS = 2.0
_tracking = ContextVar("tracking", default=False)


def track(items: Iterable[Item], description: str, total: int | None = None) -> Iterator[Item]:
    """Yield `items`, with a progress bar once they have taken a while. Only the outermost loop gets a bar."""
    if _tracking.get():
        yield from items
        return
    if isinstance(items, Sized):
        total = len(items)
    remaining = iter(items)
    start = time.monotonic()
    _tracking.set(True)
    try:
        for done, item in enumerate(remaining, start=1):
            yield item
            if done != total and time.monotonic() - start > QUIET_SECONDS:
                from tqdm import tqdm  # Quick work never pays for the import.

                stream = (
                    sys.stdout if "ipykernel" in sys.modules else sys.stderr
                )  # Jupyter paints stderr like an error.
                yield from tqdm(remaining, description, total, initial=done, leave=False, file=stream)
    finally:
        _tracking.set(False)
