"""Lines that start with a speaker."""

import datetime

import pytest

TURNS = [
    ("Ann Lee", 4, "Shall we start?"),
    ("Bo", 65, "Yes, at 10:30."),
    ("Ann Lee", 3725, "Good."),
]


@pytest.mark.parametrize(
    "layout",
    [
        "[{time}] {name}: {text}\n",
        "{time}\t{name}:\t{text}\n",
        "{name} ({time}):\n{text}\n\n",
        "{name}: ({time})\n{text}\n\n",
        "**{name}** [{time}]: {text}\n\n",
        "{time}\n{name}: {text}\n",
        "{name}  {time}  \n{text}\n\n",
        "{name} {time}\n{text}\n",
        "{name} - {time}\n{text}\n",
        "{name}\n({time}) {text}\n",
        "{time} - {name}\n{text}\n",
        "@{time} - {name}\n{text}\n",
        "{name}: {time}\n{text}\n\n",
        "{time}\n{name}\n{text}\n\n",
    ],
)
def test_layouts_with_names_and_times(read_units, layout):
    times = ["0:04", "1:05", "1:02:05"]
    turns = zip(times, TURNS, strict=True)
    lines = (layout.format(time=time, name=name, text=text) for time, (name, _, text) in turns)
    assert read_units("".join(lines)) == TURNS


@pytest.mark.parametrize(
    "text",
    [
        "Note: the oven is hot.\nStir well.\nNote: let it cool.\nWarning: do not touch it.\n",
        "Atom: the smallest part.\nIon: an atom with a charge.\nMole: an amount of them.\n",
        "From: Ann\nTo: Bo\nSubject: Lunch\n\nSee you then.\n\nFrom: Bo\nTo: Ann\n\nGood.\n",
        "12:00:01 INFO: the server started.\n12:00:02 ERROR: the disk is full.\n" * 3,
        "2025-03-04 09:58:30 - INFO: it started.\n2025-03-04 09:58:31 - INFO: it ran.\n",
        "Colour: red\nSize: 12\n\nColour: blue\nSize: 14\n",
        "Step 1: Boil the water.\nStep 2: Add the rice.\nStep 3: Wait.\n",
        "9:00\nWelcome and coffee.\n10:30\nTalks.\n12:00\nLunch.\n",
        "John 3:16\nA verse is here.\nJohn 3:17\nAnd another.\n",
        "Rain fell.\n" * 30 + "Ann: Come in.\nBo: Thank you.\nAnn: Sit.\n" + "It stopped.\n" * 30,
        "[1] A reference.\n[2] Another, with {braces}.\n",
    ],
)
def test_prose_with_colons_stays_prose(read_content, text):
    document = read_content(text)
    assert (document.text, document.speakers, document.times) == (text, None, None)


def test_a_transcript_keeps_its_header_and_the_colons_in_its_speech(read_content, read_units):
    text = (
        "Budget call\nDate: 4 March 2025\n\nAnn: We have two.\nThe first is this: wait.\n"
        "Note: it may rain.\nDr. de Vries: Fine.\nAnn: Good.\n10:30 suits me.\nAnn: Bye.\n"
    )
    assert [(speaker, text) for speaker, _, text in read_units(text)] == [
        (None, "Budget call"),
        (None, "Date: 4 March 2025"),
        ("Ann", "We have two."),
        ("Ann", "The first is this: wait."),
        ("Ann", "Note: it may rain."),
        ("Dr. de Vries", "Fine."),
        ("Ann", "Good."),
        ("Ann", "10:30 suits me."),
        ("Ann", "Bye."),
    ]
    assert read_content(text).date == datetime.date(2025, 3, 4)


def test_names_without_capitals(read_content):
    assert (
        read_content("田中：始めます。\n李：はい。\n田中：次です。\n李：どうぞ。").speakers
        == ("田中", "李") * 2
    )
    assert (
        read_content("ann: are you in\nbo: yes i am\nann: good\nbo: see you").speakers
        == ("ann", "bo") * 2
    )


def test_a_name_is_the_same_however_it_is_typed(read_content):
    text = "Zoe\u0308\xa0Li: Hello.\nराहुल: Hi.\nZoë Li: Bye.\nराहुल: Bye.\n"
    assert read_content(text).speakers == ("Zoë Li", "राहुल") * 2


def test_the_format_can_be_forced(read_content):
    text = "Ann: Hello.\nBo: Hi.\n"
    assert read_content(text).speakers is None
    assert read_content(text, format="speakers").speakers == ("Ann", "Bo")
    assert read_content(text * 2, format="text").text == text * 2


@pytest.mark.parametrize(
    "layout",
    [
        "**{name}** {time} {text}\n",
        "**{name}** {time}\n{text}\n\n",
        "**{name}** ({time}) {text}\n\n",
        "**{name}** *{time}*\n\n{text}\n\n",
        "**{name} {time}** {text}\n",
        "**{name} ({time}):** {text}\n",
        "- **{name}** [{time}](https://example.org) {text}\n",
        "**[{time}] {name}:** {text}\n",
        "[{time}] **{name}** {text}\n",
        "{name} {time} {text}\n",
    ],
)
def test_markdown_layouts(read_units, layout):
    turns = zip(["00:04", "01:05", "01:02:05"], TURNS, strict=True)
    lines = (layout.format(time=time, name=name, text=text) for time, (name, _, text) in turns)
    header = "SIG: Harbour tools\n\n## Transcript\n\n"
    preamble = [(None, 4, "SIG: Harbour tools"), (None, 4, "Transcript")]
    assert read_units(header + "".join(lines), "a.md") == preamble + TURNS


def test_a_heading_between_timed_turns_is_a_heading(read_content):
    text = "**Ann** 00:04 Hi.\n\n## Budget\n\n**Bo** 00:09 It is late.\n**Ann** 00:12 Yes.\n"
    document = read_content(text, "a.md")
    assert (document.headings, document.speakers) == (
        ((1, 2, "Budget"),),
        ("Ann", None, "Bo", "Ann"),
    )


@pytest.mark.parametrize("layout", ["{}: {}\n", "**{}:** {}\n\n", "- **{}**: {}\n"])
@pytest.mark.parametrize(
    "labels",
    [
        ("Do", "Don't"),
        ("DO", "DON’T"),
        ("✅ Do", "❌ Don't"),
        ("Myth", "Fact"),
        ("Hazard", "Precaution"),
        ("Common Mistake", "Best Practice"),
        ("Safe", "Unsafe"),
        ("Allowed", "Forbidden"),
        ("Worry", "Reframe"),
        ("Richtig", "Falsch"),
    ],
    ids="/".join,
)
def test_recurring_labels_that_are_not_people_are_kept(read_content, labels, layout):
    texts = ["Wear gloves.", "Pour water into acid.", "Label each bottle.", "Eat at the bench."]
    text = "".join(map(layout.format, labels * 2, texts, strict=True))
    document = read_content(text)
    assert (document.text, document.speakers) == (text, None)


@pytest.mark.parametrize(
    "names", [("John", "Mary"), ("Mark", "Bill"), ("Doctor", "Patient"), ("Q", "A")], ids="/".join
)
def test_names_that_are_also_words_are_speakers(read_content, names):
    texts = ["Are you ready?", "Yes, I am.", "Then we start.", "Good."]
    assert (
        read_content("".join(map("{}: {}\n".format, names * 2, texts, strict=True))).speakers
        == names * 2
    )


def test_a_label_inside_a_turn_is_kept(read_content):
    text = "Ann: We have a plan.\nIt is long.\nBudget: Ten pounds.\nBo: Fine.\nAnn: Go.\nBo: Yes.\n"
    assert "Budget: Ten pounds." in read_content(text).text


ENGLISH_EXAMPLES = ["I will never finish.", "I can ask for help.", "Why do I fail?", "We all err."]


@pytest.mark.parametrize(
    ("labels", "texts"),
    [
        (("Unhelpful", "Helpful"), ENGLISH_EXAMPLES),
        (("Wordy", "Revised"), ENGLISH_EXAMPLES),
        (("Customer says", "You say"), ENGLISH_EXAMPLES),
        (("Front", "Back"), ENGLISH_EXAMPLES),
        (("Negative thought", "Balanced thought"), ENGLISH_EXAMPLES),
        (("Passive", "Assertive"), ENGLISH_EXAMPLES * 6),
        (("Vorurteil", "Tatsache"), ["Ich bin zu alt dafür.", "Wir lernen immer weiter."] * 2),
        (("À faire", "À éviter"), ["Je porte des gants.", "Nous mangeons ici."] * 2),
        (("误区", "真相"), ["我不需要打疫苗。", "每个人都需要。"] * 2),
    ],
)
def test_labels_of_examples_in_the_first_person_are_kept(read_content, labels, texts):
    text = "".join(f"{labels[index % 2]}: {text}\n" for index, text in enumerate(texts))
    document = read_content(text)
    assert (document.text, document.speakers) == (text, None)


@pytest.mark.parametrize(
    ("names", "texts"),
    [
        (("Jörg", "Ute"), ["Fangen wir an?", "Ja, gleich.", "Die Fähre wartet.", "Ich komme."]),
        (("Grace", "Frank"), ["It is six.", "The van is late.", "It left.", "The driver called."]),
    ],
)
def test_a_reply_or_a_given_name_is_evidence_of_speakers(read_content, names, texts):
    text = "".join(map("{}: {}\n".format, names * 2, texts, strict=True))
    assert read_content(text).speakers == names * 2


def test_a_field_between_turns_is_kept(read_content):
    text = "Ann: Take it.\nBo: Yes.\nDosage: Two tablets.\nAnn: Good.\nBo: Thanks.\nPriya: Bye.\n"
    document = read_content(text)
    assert "Dosage: Two tablets." in document.text
    assert set(document.speakers) == {"Ann", "Bo", "Priya"}


def test_a_long_exchange_with_replies_has_speakers_whatever_the_labels(read_content):
    text = "Me: Can we start?\nThem: Yes, go ahead.\n" * 10
    assert read_content(text).speakers == ("Me", "Them") * 10
