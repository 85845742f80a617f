from uuid import UUID

from subtopic import chunk


def list_ids(text, document_id="guide.md"):
    return [part.id for part in chunk(text, 500, document_id=document_id)]


def test_an_edit_changes_only_the_id_of_its_own_chunk(prose):
    original, edited = list_ids(prose), list_ids(f"The river is long. {prose}")
    assert original[0] != edited[0]
    assert original[1:] == edited[1:]


def test_ids_are_unique_across_repeated_texts_and_documents(prose):
    ids = list_ids(f"{prose} {prose}") + list_ids(prose, "other.md")
    assert len(set(map(UUID, ids))) == 9


def test_an_id_is_the_same_in_every_process_and_release():
    assert list_ids("Rain fell.") == ["28ea2f7e-82ba-5815-b749-33df633b153e"]
