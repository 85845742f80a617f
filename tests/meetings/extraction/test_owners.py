import pytest

from subtopic import Document
from subtopic.meetings.extraction.owners import OwnerResolver
from subtopic.meetings.extraction.sentences import split_sentences

OTHER_SPEAKERS = ["Okoro, Ben", "Tomás (he/him)", "Will Park", "Sam Lee", "Sam Cole", "Laurent"]


def find_owner(text, reply="Okay."):
    """Return the owner of `text`, which Ana Ruiz says and Replier answers."""
    texts = [text, reply, *["Hello."] * len(OTHER_SPEAKERS)]
    document = Document.from_units(texts, ["Ana Ruiz", "Replier", *OTHER_SPEAKERS])
    return OwnerResolver(split_sentences(document.with_language("en"))).find_owner(0, text)


@pytest.mark.parametrize(
    ("text", "owner"),
    [
        ("I'll send it.", "Ana Ruiz"),
        ("Thanks, Ben, I’ll send it.", "Ana Ruiz"),
        ("I'll ask Ben to send it.", "Ana Ruiz"),
        ("I'll send it if you can wait.", "Ana Ruiz"),
        ("Yes please, I'll send it.", "Ana Ruiz"),
        ("Should have a draft by Friday.", "Ana Ruiz"),
        ("Do you want me to send it?", "Ana Ruiz"),
        ("Leave it with me.", "Ana Ruiz"),
        ("Ben, can you send it?", "Okoro, Ben"),
        ("Can you send it to Will, Ben?", "Okoro, Ben"),
        ("tomas can you send it", "Tomás (he/him)"),
        ("Ben, I need you to send it.", "Okoro, Ben"),
        ("Ben, let me know when it's sent.", "Okoro, Ben"),
        ("Could you send it to Ben?", "Replier"),
        ("Okay, can you send it?", "Replier"),
        ("Will you send it?", "Replier"),
        ("Will will send it.", "Will Park"),
        ("And Ben is going to send it.", "Okoro, Ben"),
        ("Ben and I will send it.", "Okoro, Ben and Ana Ruiz"),
        ("Sam will send it.", "Sam"),
        ("Sam Cole will send it.", "Sam Cole"),
        ("Ingrid will send it.", "Ingrid"),
        ("Ingrid to send it.", "Ingrid"),
        ("Send it @ingrid", "ingrid"),
        ("Everyone, please send it.", "Everyone"),
        ("You can assign that to me.", "Ana Ruiz"),
        ("Could you take a look, Lauren?", "Laurent"),
        ("The PR is merged, so I'll send another.", "Ana Ruiz"),
        ("If you folks have time, please take a look.", None),
        ("For Python, we should keep an eye on it.", None),
        ("We will send it.", None),
        ("Talk to the vendor.", None),
        ("Remember to send it.", None),
    ],
)
def test_owner_is_resolved(text, owner):
    assert find_owner(text) == owner


def test_volunteer_owns_an_unassigned_action():
    assert find_owner("We should send it.", reply="I'll do it.") == "Replier"
