"""Replace a file in one step, so that a failure leaves its previous content intact."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replace_atomically(path: Path) -> Iterator[Path]:
    """Yield an empty temporary file beside `path`, and rename it to `path` on success.

    The temporary file has the suffix of `path` and, if `path` exists, its permissions.
    """
    temporary_path = path.with_name(f".subtopic-{uuid.uuid4().hex}{path.suffix}")
    try:
        temporary_path.touch()
        if path.exists():
            temporary_path.chmod(path.stat().st_mode)
        yield temporary_path
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)
