"""WhatsApp exports."""

import datetime

import pytest


@pytest.mark.parametrize(
    ("first", "second", "date"),
    [
        ("12/31/24, 11:59 PM -", "1/1/25, 12:01 AM -", (2024, 12, 31)),
        ("[31/12/2024, 23:59:00]", "[01/01/2025, 00:01:00]", (2024, 12, 31)),
        ("03.04.25, 23:59 -", "04.04.25, 00:01 -", (2025, 4, 3)),
        ("2025-03-04, 11:59 a.m. -", "2025-03-04, 12:01 p.m. -", (2025, 3, 4)),
        ("3/4/25 23.59 -", "3/5/25 00.01 -", None),
    ],
)
def test_whatsapp_dates(read_content, read_units, first, second, date):
    chat = f"{first} Ann: Late\n{second} +44 20 7946 0000: Early\n"
    assert read_units(chat) == [("Ann", 0, "Late"), ("+44 20 7946 0000", 120, "Early")]
    assert read_content(chat).date == (date and datetime.date(*date))


def test_whatsapp_notices_are_not_speech(read_content):
    entries = [
        'Ann changed the subject to "Plans: 2025"',
        "Ann: <Medien ausgeschlossen>",
        "Bo: IMG-1.jpg (file attached)\nOur shed",
        "Bo: This message was deleted",
        "Ann: Nice: very <This message was edited>",
    ]
    assert (
        read_content("".join(f"3/4/25, 9:58 - {entry}\n" for entry in entries)).text
        == "Our shed\nNice: very"
    )


@pytest.mark.parametrize(
    "stamps",
    [
        ("26/09/2019 à 11:30", "26/09/2019 à 13:30"),
        ("26.9.2019 klo 11.30", "26.9.2019 klo 13.30"),
        ("26.09.19, 11:30 vorm.", "26.09.19, 1:30 nachm."),
        ("2019/9/26 上午11:30", "2019/9/26 下午1:30"),
        ("2019. 9. 26. 오전 11:30", "2019. 9. 26. 오후 1:30"),
    ],
)
def test_whatsapp_in_other_countries(read_units, stamps):
    chat = "{0} - Ann: Hi.\n{0} - Ann: IMG-20190926-WA0001.jpg (fichier joint)\n{1} - Bo: Yes.\n"
    assert read_units(chat.format(*stamps)) == [("Ann", 0, "Hi."), ("Bo", 7200, "Yes.")]


@pytest.mark.parametrize(
    "prefix", ["19.03.2017, 18:3{}:00:", "3/19/17, 6:3{}:00 PM:", "[18:3{}, 19/03/2017]"]
)
def test_other_entry_prefixes(read_units, prefix):
    chat = f"{prefix.format(0)} Ann: Hi.\n{prefix.format(1)} Bo: Yes.\n"
    assert read_units(chat) == [("Ann", 0, "Hi."), ("Bo", 60, "Yes.")]


@pytest.mark.parametrize(
    "sender",
    ['Robert "Bob" Ray', "Robert “Bob” Ray", '"Bob"', 'The "Boss', "Bob (plumber) 🔧", "Bob 6'2\""],
)
def test_any_contact_name_is_a_sender(read_content, sender):
    chat = "".join(f"3/4/25, 9:58 - {name}: Hi.\n" for name in ("Ann", sender, "Ann"))
    assert read_content(chat).speakers == ("Ann", sender, "Ann")


@pytest.mark.parametrize(
    "marker",
    ["<This message was edited.>", "\u200e<Viestiä muokattu>", "<Se editó este mensaje.>"],
)
def test_edit_markers_are_removed(read_content, marker):
    assert read_content(f"[02.06.25, 18:30:00] Ann: Hi. {marker}\n").text == "Hi."


@pytest.mark.parametrize(
    "message", ["<insert name here>", "null", "The plan\n5/4/25, 10:00 - meet at the pier"]
)
def test_messages_that_resemble_notices_are_kept(read_content, message):
    assert read_content(f"3/4/25, 9:58 - Ann: {message}\n").text == message


@pytest.mark.parametrize(
    "message", ["see <edited plan>", "Missed the call", "plan:\n14/03/2025, 18:00 - Ann cooks"]
)
def test_brackets_calls_and_dated_lines_in_messages_are_kept(read_content, message):
    document = read_content(f"14/03/2025, 09:58 - Ann: {message}\n14/03/2025, 09:59 - Bo: ok\n")
    assert document.text == f"{message}\nok"
    assert document.units[-1].start_time == 60
