"""Reading and writing the class folder's files."""

import hashlib
import json
from pathlib import Path
from typing import Any

from ..files import write_whole


def save(path: Path, content: bytes) -> None:
    """Make `path` hold `content`. An interruption leaves it as it was, and so does having nothing to change."""
    if not path.is_file() or path.read_bytes() != content:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_whole(path, content)


def write_json(path: Path, contents: object) -> None:
    """Save plain data."""
    save(path, json.dumps(contents, indent=1).encode())


def read_json(path: Path) -> dict[str, Any]:
    """What `write_json` wrote, or nothing if there is no such file."""
    try:
        return dict(json.loads(path.read_bytes())) if path.exists() else {}
    except (ValueError, TypeError):
        raise ValueError(f"{path} is damaged. Restore it from a backup.") from None


def fingerprint(content: bytes) -> str:
    """A short name for a file's content."""
    return hashlib.sha256(content).hexdigest()[:32]
