"""The one place that saves and loads models.

A model is a set of named arrays in `NAME.npz`. The directory's `manifest.json` records each
model's format version, a digest of its file, and the digests of the models that it was trained on.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from subtopic._utils.atomic_write import replace_atomically
from subtopic.exceptions import ModelError

WEIGHTS_DIRECTORY = Path(__file__).parent / "weights"
_MANIFEST_NAME = "manifest.json"

type Arrays = dict[str, np.ndarray]


@dataclass(frozen=True)
class ModelSpec:
    """What the code expects of one model.

    Attributes:
        name: The stem of its file.
        version: Raise it whenever the arrays, or the features that they expect, change meaning.
        requires: The models whose outputs it takes as input. Retraining one invalidates it.
    """

    name: str
    version: int
    requires: tuple[str, ...] = ()

    def load(self, directory: Path = WEIGHTS_DIRECTORY) -> Arrays:
        """Return the arrays, after checking the manifest.

        Raises:
            ModelError: The model is missing, has another version, or is stale.
        """
        manifest = _read_manifest(Path(directory))
        if (entry := manifest.get(self.name)) is None:
            raise ModelError(f"{Path(directory, _MANIFEST_NAME)} has no model {self.name!r}")
        if entry["version"] != self.version:
            raise ModelError(
                f"model {self.name!r} in {directory} has version {entry['version']}, "
                f"expected {self.version}; retrain it"
            )
        for name, digest in entry["requires"].items():
            if manifest.get(name, {}).get("digest") != digest:
                raise ModelError(
                    f"model {self.name!r} in {directory} was trained on a different {name!r}"
                )
        with np.load(Path(directory, f"{self.name}.npz")) as arrays:
            return dict(arrays)

    def save(self, arrays: Mapping[str, Any], directory: Path, *, compress: bool = False) -> None:
        """Write the arrays and their manifest entry. Uncompressed files load faster."""
        path = directory / f"{self.name}.npz"
        with replace_atomically(path) as temporary_path:
            (np.savez_compressed if compress else np.savez)(temporary_path, **arrays)
        manifest = _read_manifest(directory)
        manifest[self.name] = {
            "version": self.version,
            "digest": hashlib.sha256(path.read_bytes()).hexdigest()[:16],
            "requires": {name: manifest[name]["digest"] for name in self.requires},
        }
        with replace_atomically(directory / _MANIFEST_NAME) as temporary_path:
            temporary_path.write_text(json.dumps(manifest, indent=2, sort_keys=True) + "\n")


def pack_strings(strings: Iterable[str]) -> NDArray[np.uint8]:
    """Return `strings`, which must not contain line breaks, as one UTF-8 array."""
    return np.frombuffer("\n".join(strings).encode(), np.uint8)


def unpack_strings(packed: NDArray[np.uint8]) -> list[str]:
    """Invert `pack_strings`."""
    return packed.tobytes().decode().split("\n")


def _read_manifest(directory: Path) -> dict[str, Any]:
    path = directory / _MANIFEST_NAME
    return json.loads(path.read_bytes()) if path.exists() else {}
