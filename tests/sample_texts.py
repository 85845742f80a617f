"""Fixtures for the tests of chunking, batches and adapters."""

import os

import pytest

# Haystack reads this when it is imported.
os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"


@pytest.fixture(scope="session")
def passages():
    """Three topics, of about 400 characters each."""
    return [
        "The river floods the valley every spring. Melting snow swells the streams that feed the "
        "river. Flood water spreads over the meadows along both banks. Levees keep the water out "
        "of the riverside villages. When the flood recedes, the river leaves mud on its banks. "
        "A dam upstream now holds back some of the water. The river still overflows after heavy "
        "rain.",
        "The violin is the smallest instrument of the orchestra's strings. A violinist tunes the "
        "four strings before each concert. Composers have written many concertos for the violin. "
        "The orchestra follows the soloist through the slow melody. Chamber music pairs the violin "
        "with a cello or a piano. Good musicians practise their scales for hours. The concert ends "
        "with a symphony.",
        "A database stores its records in tables on disk. The server answers each query by "
        "reading an index. An index lets the database skip most of the data. Software writes "
        "every transaction to a log file first. After a crash the server restores its data from "
        "that log. Backups copy the database files to another computer. Users query the copy "
        "through the same software.",
    ]


@pytest.fixture(scope="session")
def prose(passages):
    return " ".join(passages)


@pytest.fixture(scope="session")
def manual(passages):
    river, violin, database = passages
    return f"# Manual\n\n## Rivers\n\n{river}\n\n### Music\n\n{violin}\n\n## Data\n\n{database}\n"
