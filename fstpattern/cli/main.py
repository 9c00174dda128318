"""The `fstpattern` command: every failure that a user can cause ends in one line and a non-zero exit."""

import gc
import io
import os
import signal
import sys
import warnings
from pathlib import Path

from fstpattern.cli.commands import app
from fstpattern.cli.terminal import note
from fstpattern.errors import InputError, InputWarning
from fstpattern.storage.guard import guarding_inputs, note_standard_output


def main() -> None:
    # Unwind on SIGTERM as on Ctrl-C, so that no half-written folder stays behind.
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    # Nothing here gains from a parallel BLAS, and starting its threads would slow every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A run makes millions of small tuples and no cycles; the default rate of collection adds a quarter to its time.
    gc.set_threshold(200_000, 50, 50)
    # A thread that comes back from a kernel would otherwise wait 5 ms for its turn, thousands of times.
    sys.setswitchinterval(0.0002)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # As JSON Lines is, whatever the locale.
    with warnings.catch_warnings(action="always", category=InputWarning), guarding_inputs():
        warnings.showwarning = lambda message, *args, **kwargs: note("warning", str(message))
        try:
            _run()
        except InputError as error:
            note("error", str(error))
            sys.exit(1)
        except OSError as error:
            note("error", _cause_of(error))
            sys.exit(1)
        finally:
            gc.freeze()  # Or the interpreter spends a tenth of a second collecting on its way out.


def _run() -> None:
    """Python would report a write to standard output that fails at exit, but as a traceback."""
    note_standard_output()
    try:
        app(prog_name="fstpattern")
    finally:
        try:
            sys.stdout.flush()
        except OSError as error:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if not isinstance(error, BrokenPipeError):  # The reader has seen enough, as `head` does.
                raise


def _cause_of(error: OSError) -> str:
    """A file is shown from here if it lies below, since the user may never have typed its full path."""
    place = str(error.filename or "").removeprefix(f"{Path.cwd()}/")
    return f"{place}: {error.strerror}." if place else f"{error.strerror or error}."
