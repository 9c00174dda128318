"""How the library tells a caller about bad input. `er` does so in the same way, and cannot import from here."""

from er.errors import InputError, InputWarning, UnknownLabel, check_range, counted, holding_warnings, some_of, warn

__all__ = [
    "InputError",
    "InputWarning",
    "UnknownLabel",
    "check_range",
    "counted",
    "holding_warnings",
    "some_of",
    "warn",
]
