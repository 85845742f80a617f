import json
import subprocess
import sys
from types import SimpleNamespace

import pytest

import subtopic
from subtopic.cli import main, track_actions
from subtopic.readers.source import Source
from tests.meeting_series import EXAMPLES, fill_store, find_item, rewrite_file


@pytest.fixture
def store(tmp_path):
    return fill_store(tmp_path)


@pytest.fixture
def run_track(store, capfd):
    def run_action(*arguments):
        try:
            status = main(["track", *map(str, arguments), "--db", str(store.path)])
        except SystemExit as error:
            status = error.code
        stdout, stderr = capfd.readouterr()
        return SimpleNamespace(status=status, stdout=stdout, stderr=stderr)

    return run_action


def test_list_prints_id_kind_and_text(run_track, store):
    for line, item in zip(run_track("list").stdout.splitlines(), store.items(), strict=True):
        assert line.split()[:2] == [str(item.id), item.kind]
        assert item.text in line


def test_set_closes_adds_and_aliases(run_track, store):
    item = find_item(store, "send a survey")
    assert "[done]" in run_track("set", item.id, "--status", "closed").stdout
    new = ["--new", "--meeting", 1, "--kind", "action", "--text", "Ask\x1b[2J", "--due", "Friday"]
    assert "Ask\ufffd[2J" in run_track("set", *new, "--owner", "nh").stdout
    assert run_track("set", "--alias", "nh", "Noor Haddad").status == 0
    lines = run_track("list", "--owner", "noor", "--status", "open", "--date", "2025-03-03").stdout
    assert lines.endswith("@Noor Haddad due 2025-03-07\n")


def test_reopening_is_marked_as_suggestion_until_confirmed(run_track, store):
    item = find_item(store, "to Elasticsearch")
    [suggestion] = store.show(item.id).suggestions
    lines = run_track("list", "--reopened").stdout
    assert "[may reopen 2]" in lines
    assert "[reopen" not in lines
    for arguments in (["list", "suggestions"], ["digest"], ["show", item.id]):
        assert f"S{suggestion.id}: decision 2 may be reopened" in run_track(*arguments).stdout
    assert "may reopen" not in run_track("dismiss", f"s{suggestion.id}").stdout
    assert "[reopens 2]" in run_track("confirm", f"S{suggestion.id}").stdout

    text = run_track("show", item.id).stdout
    assert "> [9] Noor Haddad: Then we're switching" in text
    assert "> [11] Felix Okafor: I propose we use Postgres" in text
    assert f"\nReopened\n  Decision {item.id}: " in run_track("digest").stdout
    history = run_track("show", "--thread", item.thread_id).stdout
    assert history.index("I propose we use Postgres") < history.index("Then we're switching")


def test_threads_are_renamed_and_merged(run_track):
    assert "Search" in run_track("rename", 1, "Search").stdout
    merged = run_track("merge", 1, 2).stdout
    assert run_track("list", "threads").stdout.startswith(merged)


def test_search_separates_related_results(run_track):
    assert vars(run_track("search", 'zebra" OR (')) == {"status": 0, "stdout": "", "stderr": ""}
    assert "@Lena Brandt" in run_track("search", "barcode").stdout
    output = run_track("search", "delay").stdout
    assert output.startswith("Related in meaning:\n")
    assert "postpone the mobile release" in output
    assert run_track("search", "delay", "--exact").stdout == ""


def test_unreadable_file_does_not_stop_others(command, store, inputs):
    arguments = ["track", "add", "missing.vtt", "-", "--db", store.path]
    result = command(*arguments, stdin=(inputs / "zoom.vtt").read_bytes())
    assert result.returncode == 1
    assert result.stderr == "subtopic: missing.vtt: No such file or directory\n"
    assert len(store.meetings()) == 5


def test_refusal_names_options_that_resolve_it(run_track, tmp_path):
    copy = tmp_path / "2025-03-03-copy.txt"
    rewrite_file(EXAMPLES[0], ("Not well.", "Badly."), destination=copy)
    assert "use --replace 1 to update that meeting, or --keep-both" in run_track("add", copy).stderr
    assert run_track("add", copy, "--replace", 1).stdout.startswith("updated meeting 1")
    assert run_track("add", EXAMPLES[0], "--keep-both").stdout.startswith("added meeting 5")


def test_recording_is_stored_under_its_own_name(run_track, inputs, tmp_path, monkeypatch):
    transcript = (inputs / "whisper.json").read_bytes()
    monkeypatch.setattr(track_actions, "open_input", lambda file, args: Source(transcript, file))
    output = run_track("add", tmp_path / "2025-05-06-call.mp3", "--asr-model", "tiny").stdout
    assert output.startswith("added meeting 5: 2025-05-06-call.mp3 (2025-05-06)")


def test_language_model_failure_creates_no_store(llm_server, tmp_path, capfd):
    llm_server.set_responses(400)
    arguments = ["track", "add", *EXAMPLES, "--db", tmp_path / "new.db", *llm_server.options]
    assert main(list(map(str, arguments))) == 1
    assert capfd.readouterr().err.count("HTTP 400") == 1
    assert not subtopic.Store(tmp_path / "new.db").path.exists()


def test_export_never_overwrites_store(run_track, store, tmp_path):
    assert run_track("export", "-o", store.path).status == 1
    run_track("export", "--kind", "issue", "-o", tmp_path / "issues.json")
    items = json.loads((tmp_path / "issues.json").read_bytes())["items"]
    assert len(items) == len(store.items(kind="issue"))


def test_invalid_arguments_get_one_line(run_track):
    for arguments in [
        ("show", 10**30),
        ("set", 1),
        ("remove", "other.txt"),
        ("list", "--since", "3/4/2025"),
        ("dismiss", 1),
        ("confirm", "S999"),
        ("add", *EXAMPLES, "--replace", 1),
        ("search", "plan", "--limit", 0),
    ]:
        result = run_track(*arguments)
        assert result.status
        assert result.stderr.count("\n") == 1


def test_listing_does_not_import_numpy(store):
    script = "import sys; from subtopic.cli import main; main(); sys.exit('numpy' in sys.modules)"
    arguments = [sys.executable, "-c", script, "track", "--db", store.path, "list"]
    assert subprocess.run(arguments, capture_output=True, check=False).returncode == 0
