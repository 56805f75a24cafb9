"""The one error that bad input raises, and the warnings that doubtful input gives."""


class InputError(ValueError):
    """A file or setting cannot be used. The message is one line that names it and the cause."""


class InputWarning(UserWarning):
    """The work went on, but part of the input could not be used."""


class LeftOutWarning(InputWarning):
    """A whole file could not be used, and the others were."""


def printable(text: str) -> str:
    """One line with no control characters, which a terminal would obey."""
    return "".join(character if character.isprintable() else " " for character in text)
