"""How the library tells a caller about bad input."""

import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

# A `Path` leaves one slash after the scheme. A password may hold anything, but a port is a number.
_LOGIN = re.compile(
    r"""(?<=\w:/)(/?) [^/@:\s]* :(?!:|\d+(?:[/?\#\s]|$)) (?:(?!::|://)\S)* @
    | (?:(?<=http:/)|(?<=https:/))(/?) [^/?\#\s]+ @""",
    re.VERBOSE,
)
# After a web address, any query or fragment. Elsewhere "?" is a wildcard, unless a setting follows it.
_QUERY = re.compile(
    r"""(https?:/[^?\#\s]* | \w:/[^?]*(?=\?[^=\s]*=)) [?\#]
    (?: (?!::\w+://|[:.,'"]*(?:\s|$)) \S | [ ](?=(?:[^\s:]+[ ])?[^\s:]*&\w+=) )*""",
    re.VERBOSE,
)


class InputError(ValueError):
    """Input that cannot be used. The message is one line: the place, the cause and the way out."""

    def __init__(self, message: str = "", *details: object) -> None:
        super().__init__(without_secrets(message), *details)


class UnknownLabel(InputError, KeyError):
    __str__ = InputError.__str__  # KeyError would put quotes around the message.


class InputWarning(UserWarning):
    """Part of the input was passed over, or a file was moved aside, and the work went on."""


_held: ContextVar[list[str] | None] = ContextVar("held warnings", default=None)


def without_secrets(text: str) -> str:
    """With each URL's login left out, and the query with which it may be signed."""
    return _QUERY.sub(r"\1", _LOGIN.sub(r"\1\2", text)) if ":/" in text else text


def warn(message: str) -> None:
    message = without_secrets(message)
    if (held := _held.get()) is None:
        warnings.warn(message, InputWarning, stacklevel=2)
    else:
        held.append(message)


@contextmanager
def holding_warnings() -> Iterator[list[str]]:
    """Collect this thread's messages, to be given elsewhere. `catch_warnings` would take those of every thread."""
    messages: list[str] = []
    token = _held.set(messages)
    try:
        yield messages
    finally:
        _held.reset(token)


def check_range(setting: str, value: float, least: float, most: float | None = None) -> None:
    if not (least <= value and (most is None or value <= most)):
        allowed = f"at least {least}" if most is None else f"between {least} and {most}"
        raise InputError(f"{setting} must be {allowed}, not {value}.")


def some_of(items: Iterable[object], most: int = 8) -> str:
    """A list short enough for a message: "a, b, c and 4 more"."""
    shown = [str(item) for item in items]
    rest = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + rest


def counted(count: int, noun: str) -> str:
    """ "1 seed", "1,200 seeds"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
