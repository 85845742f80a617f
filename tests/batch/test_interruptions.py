"""Real processes, which are killed part of the way through."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack

import psutil
import pytest
from distributed import Client

from subtopic.cli import main

SHARD_COUNT = 40


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, prose):
    """The arguments that chunk a corpus, and the output of one process."""
    directory = tmp_path_factory.mktemp("corpus")
    lines = (
        json.dumps({"id": n, "text": prose[n % 50 :]}) + "\n" for n in range(SHARD_COUNT * 360)
    )
    (directory / "in.jsonl").write_text("".join(lines))
    arguments = ["chunk", str(directory / "in.jsonl"), "--max-size=300", "--part-size=0.4"]
    assert main([*arguments, "--jobs=1", "-o", str(directory / "out.jsonl")]) == 0
    return arguments, (directory / "out.jsonl").read_bytes()


@pytest.fixture
def start_process():
    """Start `python -m ...`, and kill it when the test ends."""
    with ExitStack() as stack:

        def start_process(*arguments, stderr=subprocess.DEVNULL):
            command = [sys.executable, "-m", *map(str, arguments)]
            # A background job ignores SIGINT, and its children would inherit that.
            previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
            process = stack.enter_context(subprocess.Popen(command, stderr=stderr))
            signal.signal(signal.SIGINT, previous_handler)
            stack.callback(process.kill)
            return process

        yield start_process


def wait_until(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def list_shards(directory):
    return sorted(directory.glob("part-*"))


def read_shards(directory):
    return b"".join(shard.read_bytes() for shard in list_shards(directory))


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("signal_number", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_leaves_complete_shards_that_the_next_run_keeps(
    corpus, start_process, tmp_path, signal_number
):
    arguments, expected = corpus
    process = start_process(
        "subtopic", *arguments, "--jobs=2", "-o", tmp_path, stderr=subprocess.PIPE
    )
    wait_until(lambda: len(list_shards(tmp_path)) >= 2)
    workers = psutil.Process(process.pid).children()
    process.send_signal(signal_number)
    assert b"Traceback" not in process.communicate()[1]
    wait_until(lambda: all(map(has_ended, workers)))
    kept = {shard: shard.stat().st_ino for shard in list_shards(tmp_path)}
    assert len(kept) < SHARD_COUNT
    assert not (tmp_path / "_SUCCESS").exists()

    assert main([*arguments, "--jobs=1", "-o", str(tmp_path)]) == 0
    assert {shard: shard.stat().st_ino for shard in kept} == kept
    assert read_shards(tmp_path) == expected
    assert (tmp_path / "_SUCCESS").exists()
    assert not list(tmp_path.glob(".subtopic-*"))


def test_a_killed_run_leaves_the_old_file(corpus, start_process, tmp_path):
    arguments, expected = corpus
    output = tmp_path / "out.jsonl"
    output.write_text("old")
    process = start_process("subtopic", *arguments, "--jobs=1", "-o", output)
    wait_until(lambda: list_shards(tmp_path / ".out.jsonl.parts"))
    process.kill()
    process.wait()
    assert output.read_text() == "old"
    assert main([*arguments, "--jobs=1", "-o", str(output)]) == 0
    assert (output.read_bytes(), list(tmp_path.iterdir())) == (expected, [output])


def test_a_cluster_that_loses_a_worker_writes_what_one_process_does(
    corpus, start_process, tmp_path
):
    arguments, expected = corpus
    scheduler_file, output = tmp_path / "scheduler.json", tmp_path / "out"
    common_options = ("--host=127.0.0.1", "--no-dashboard", "--scheduler-file", scheduler_file)
    # Even with no dashboard each process serves its health over HTTP, by default to anyone.
    common_options += ("--dashboard-address=127.0.0.1:0",)
    start_process("dask", "scheduler", "--port=0", *common_options)
    options = ("--nthreads=1", "--no-nanny", "--local-directory", tmp_path)
    workers = [start_process("dask", "worker", *options, *common_options) for _ in range(2)]
    with Client(scheduler_file=str(scheduler_file), timeout=90) as client:
        client.wait_for_workers(2, timeout=90)
        process = start_process(
            "subtopic", *arguments, "-o", output, "--scheduler", client.scheduler.address
        )
        wait_until(lambda: len(list_shards(output)) >= 2 and all(client.processing().values()))
        workers[0].kill()
        assert len(list_shards(output)) < SHARD_COUNT
        assert process.wait(90) == 0
        assert list(client.run(os.getpid).values()) == [workers[1].pid]
    assert read_shards(output) == expected
    assert not list(output.glob(".subtopic-*"))
