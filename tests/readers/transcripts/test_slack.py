"""Slack exports."""

import shutil

import pytest

from subtopic.exceptions import InputError
from subtopic.readers import read


def test_a_slack_channel_or_day_finds_the_names(inputs):
    export = inputs / "slack_export"
    for part in ("team-sync", "team-sync/2025-03-04.json"):
        assert list(read(export / part).units) == list(read(export).units)


def test_slack_references_and_bots(read_units):
    messages = [
        {
            "ts": "20.5",
            "subtype": "bot_message",
            "username": "ci",
            "attachments": [{"text": "Built"}],
        },
        {
            "ts": "10",
            "user": "U1",
            "user_profile": {"real_name": "Ann"},
            "text": "<!here> see <#C1|dev> <https://example.com|it> &lt;b&gt;",
        },
        {"ts": "15", "user": "U1", "subtype": "channel_topic", "text": "set the topic"},
    ]
    assert read_units(messages) == [("Ann", 0, "@here see #dev it <b>"), ("ci", 10.5, "Built")]


def test_slack_channels_are_not_mixed(inputs, tmp_path):
    for channel in ("general", "random"):
        shutil.copytree(inputs / "slack_export/team-sync", tmp_path / channel)
    with pytest.raises(InputError, match=r"2 channels; name one, such as .*general"):
        read(tmp_path)


def test_blocks_and_attachments_are_read_once(read_content):
    rich_text = {
        "type": "rich_text",
        "elements": [{"elements": [{"text": "See "}, {"text": "it"}]}],
    }
    section = {"type": "section", "text": {"text": "It failed"}, "fields": [{"text": "On prod"}]}
    attachment = {"title": "Plan", "text": "Close Leeds", "fallback": "Plan: Close Leeds"}
    messages = [
        {
            "ts": "1",
            "user": "U1",
            "text": "See it",
            "blocks": [rich_text],
            "attachments": [attachment],
        },
        {"ts": "2", "user": "U1", "text": "It failed", "blocks": [section]},
        {"ts": "3", "user": "U1", "text": "", "blocks": [rich_text]},
    ]
    expected = ["See it", "Plan", "Close Leeds", "It failed", "On prod", "See it"]
    assert read_content(messages).text.split("\n") == expected


def test_footers_snippets_and_shared_messages_are_read(read_content):
    section = {"type": "rich_text_section", "elements": [{"type": "text", "text": "Shared."}]}
    shared = {"message_blocks": [{"message": {"blocks": [{"elements": [section]}]}}]}
    message = {"ts": "1741132740.0", "user": "U1", "text": "See.", "files": [{"preview": "Code."}]}
    message["attachments"] = [{"text": "Failed.", "footer": "Retry."}, shared]
    assert read_content([message]).text == "See.\nFailed.\nRetry.\nShared.\nCode."
