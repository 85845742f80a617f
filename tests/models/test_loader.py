import hashlib
import json

import numpy as np
import pytest

from subtopic.exceptions import ModelError
from subtopic.models.loader import WEIGHTS_DIRECTORY, ModelSpec

BASE, HEAD = ModelSpec("base", 1), ModelSpec("head", 1, requires=("base",))


@pytest.fixture
def directory(tmp_path):
    BASE.save({"table": np.arange(3)}, tmp_path)
    HEAD.save({"bias": np.ones(2)}, tmp_path, compress=True)
    return tmp_path


def test_saved_arrays_round_trip(directory):
    assert HEAD.load(directory)["bias"].tolist() == [1, 1]


def test_version_mismatch_names_both_versions(directory):
    with pytest.raises(ModelError, match="has version 1, expected 2"):
        ModelSpec("head", 2).load(directory)


def test_retraining_a_dependency_invalidates_the_model(directory):
    BASE.save({"table": np.arange(4)}, directory)
    with pytest.raises(ModelError, match="trained on a different 'base'"):
        HEAD.load(directory)


def test_missing_model_names_the_manifest(tmp_path):
    with pytest.raises(ModelError, match=r"manifest\.json has no model 'base'"):
        BASE.load(tmp_path)


def test_shipped_files_match_the_manifest():
    manifest = json.loads((WEIGHTS_DIRECTORY / "manifest.json").read_text())
    assert {name: entry["digest"] for name, entry in manifest.items()} == {
        path.stem: hashlib.sha256(path.read_bytes()).hexdigest()[:16]
        for path in WEIGHTS_DIRECTORY.glob("*.npz")
    }
