import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

pytest_plugins = ["tests.llm_server", "tests.sample_texts"]

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def inputs():
    """The directory that holds one meeting in many formats."""
    return Path(__file__).parent / "inputs"


@pytest.fixture(scope="session")
def expected(inputs):
    """The expected content of that meeting."""
    return json.loads((inputs / "expected.json").read_text("utf-8"))


@pytest.fixture(scope="session")
def command():
    """Run `subtopic` as a user would, in a process of its own."""

    def run_command(*arguments, stdin=b"", **environment):
        result = subprocess.run(
            [sys.executable, "-m", "subtopic", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            env=os.environ | environment,
            check=False,
        )
        result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
        return result

    return run_command
