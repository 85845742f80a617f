"""Word files: documents, and the transcripts that Teams, Meet and Otter save in that format."""

from subtopic.document import Document
from subtopic.readers.documents.archive import ZIP_SIGNATURE, check_unpacked_size
from subtopic.readers.source import Source


def recognises(source: Source) -> bool:
    """Return whether `source` is a zip archive with Word's parts, or a binary `.docx` file."""
    is_zip = source.data.startswith(ZIP_SIGNATURE)
    if source.suffix == ".docx":
        return is_zip or source.is_binary
    return is_zip and b"word/document" in source.data


def read(source: Source) -> Document:
    """Read the body with all tracked changes accepted, then the notes, headers and footers."""
    from subtopic.readers.documents.docx_elements import extract_elements
    from subtopic.readers.documents.elements import join_elements, promote_bold_lines
    from subtopic.readers.documents.embedded_transcript import append_notes, read_transcript

    check_unpacked_size(source.data, "Word")
    body, notes = extract_elements(source.data)
    if transcript := read_transcript(body):
        return append_notes(transcript, notes)
    return join_elements(promote_bold_lines(body) + notes)
