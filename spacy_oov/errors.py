"""The errors that spacy-oov raises on purpose."""


class OOVError(ValueError):
    """Base class. The message names the cause and the fix."""


class TableError(OOVError):
    """The vector table cannot be expanded, or is not the one that a fit belongs to."""


class FormatError(OOVError):
    """A saved fit or knowledge pack is damaged, or comes from a newer release."""


class InputError(OOVError):
    """A file or setting of the user's cannot be used."""


class NotLabelledError(InputError):
    """A file has texts, and no labels that we can see."""
