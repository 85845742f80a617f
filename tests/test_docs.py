"""The examples in the README and the docs run, and print what they are said to."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

import subtopic

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
# The code, and what it prints if that follows.
PYTHON = re.compile(r"^```python\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"^(?:\$ )?subtopic (\w+(?: \w+)? examples\S*.*?)(?: +#.*)?$", re.MULTILINE)
LINK = re.compile(r"(?<!\")\]\(([^)#:]*)(?:#([^)]*))?\)")


def parametrize_pages(pattern):
    pages = [page for page in PAGES if pattern.search(page.read_text("utf-8"))]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch, inputs):
    """Holds the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples", "examples")
    for name in ("talk.vtt", "standup.vtt", "meeting.vtt"):
        shutil.copy(inputs / "zoom.vtt", name)
    text = {"units": ["Rain fell.", "The river rose.", "Now to the budget."], "boundaries": [2]}
    Path("corpus.jsonl").write_text(json.dumps(text))


@parametrize_pages(PYTHON)
def test_python_examples(page, capsys):
    names = {
        "subtopic": subtopic,
        "text": subtopic.read("examples/garden-club.vtt").text,
        "ask_my_model": lambda prompt: prompt[-20:],
    }
    for code, printed in PYTHON.findall(page.read_text("utf-8")):
        # This example needs a model that is downloaded.
        if "from_pretrained" in code or "sentence_transformers" in code:
            continue
        exec(code, names)
        assert capsys.readouterr().out == printed or not printed


@parametrize_pages(COMMAND)
def test_commands_on_the_example_files(page, command):
    for line in COMMAND.findall(page.read_text("utf-8")):
        words = [sorted(Path().glob(word)) if "*" in word else [word] for word in shlex.split(line)]
        result = command(*(word for group in words for word in group))
        assert result.returncode == 0, result.stderr


@parametrize_pages(LINK)
def test_links_lead_to_a_file_and_a_heading(page):
    for name, anchor in LINK.findall(page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
