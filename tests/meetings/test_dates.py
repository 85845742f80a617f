import datetime
from pathlib import Path

import pytest

import subtopic
from subtopic.meetings.dates import apply_meeting_date

DATE = datetime.date(2026, 9, 23)
TURNS = "Ana Ruiz: Welcome.\nBob Lee: I will send it.\nAna Ruiz: Thanks.\nBob Lee: Bye.\n"


def detect_date(text, path="transcript.md"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, "utf-8")
    return apply_meeting_date(subtopic.read(path), path).date


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "header",
    [
        "Date: 2026-09-23",
        "SIG: Go\nDate: 2026-09-23\nDuration: 31 minutes\n=====",
        "# Sync\n\n**Date:** September 23, 2026",
        "# Sync\n\n- Meeting date: Wednesday, 23 September 2026, 10:00",
    ],
)
def test_date_comes_from_header(header):
    text = f"{header}\n\nWe discussed the release.\n"
    assert detect_date(text, "2020-01-01/2020-01-02.md") == DATE


@pytest.mark.parametrize(
    "path",
    [
        "sync_2026_09_23.txt",
        "GMT20260923-095830.txt",
        "Sync 23 September 2026.txt",
        "2026-09-23/transcript.txt",
        "2026-09-23 10.00.00 Weekly sync/transcript.txt",
        "2026/09/23/transcript.txt",
        "2020-01-01/2026-09-23.txt",
    ],
)
def test_date_comes_from_path(path):
    assert detect_date(TURNS, path) == DATE


def test_other_dates_are_ignored():
    assert detect_date(TURNS + "Ana Ruiz: Date: 2026-09-23\n", "t.txt") is None
    assert detect_date(TURNS, "backup-2026-09-23/meetings/t.txt") is None
