"""The error types. An error in the input or in an argument is also a `ValueError`."""


class SubtopicError(Exception):
    """The base class of every error that Subtopic defines."""


class InputError(SubtopicError, ValueError):
    """A file or a text is malformed, ambiguous or unsupported."""


class InputTooLargeError(InputError):
    """The input exceeds a documented limit."""


class UnsupportedLanguageError(InputError):
    """The feature does not support the language of the text."""


class ParameterError(SubtopicError, ValueError):
    """An argument has an invalid value."""


class ConstraintError(ParameterError):
    """No segmentation satisfies the count and the size limits together."""


class StoreError(SubtopicError, ValueError):
    """The meeting store cannot be opened, or refuses a change."""


class ModelError(SubtopicError, ValueError):
    """A model's files are missing, or are incompatible with the code or with each other."""


class LLMError(SubtopicError, OSError):
    """A request to a language model server failed, or its response was invalid."""


class MissingExtraError(SubtopicError, ImportError):
    """An optional dependency is not installed."""
