"""Google Meet transcripts."""

import datetime


def test_meet_with_attendees(read_content, read_units):
    text = (
        "Sync: cost (2025-03-04 09:58 GMT+1) - Transcript\nAttendees\nAnn, bo - Acme\nTranscript\n"
        "This editable transcript was computer generated and might contain errors.\n"
        "Ann: Hello.\n00:05:00\nbo - Acme: Bye.\nMeeting ended after 00:05:02 👋\n"
    )
    assert read_units(text) == [("Ann", 0, "Hello."), ("bo - Acme", 300, "Bye.")]
    assert read_content(text).date == datetime.date(2025, 3, 4)


def test_notes_around_the_transcript_are_kept_without_speakers(read_units):
    text = (
        "---\ntype: standup\n---\n\n> Source: the wiki\n\nMay 19, 2026\n\n"
        "## **Boat club \\- Transcript**\n\n### **00:00:04**\n\n**Ann:** Hello.\n\n**Bo:** Bye.\n\n"
        "### **Transcription ended after 00:00:10**\n\nOwner: Ann\n"
    )
    assert [(speaker, text) for speaker, _, text in read_units(text, "a.md")] == [
        (None, "type: standup"),
        (None, "> Source: the wiki"),
        ("Ann", "Hello."),
        ("Bo", "Bye."),
        (None, "Owner: Ann"),
    ]
