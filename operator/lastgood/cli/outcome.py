"""How a command ends: with an exit status, and never with a traceback for something that a user can fix."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    ERROR = 1  # the command could not do its work; 2 is for a wrong command line
    NO = 3  # the command worked, but the spec is refused or has failed
    PENDING = 4  # the command worked, and a change has yet to be rolled out


class CommandFailed(Exception):
    """Ends a command. The message names the cause and the fix."""

    def __init__(self, message: str, code: Exit = Exit.ERROR) -> None:
        super().__init__(message)
        self.code = code


@contextmanager
def reporting() -> Iterator[None]:
    """Turn an expected error into a message on stderr and an exit status."""
    try:
        yield
        print(end="", flush=True)  # flush now: a write error at interpreter exit could not be reported
    except CommandFailed as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.code)
    except BrokenPipeError:
        raise  # the reader, such as `head`, has closed the pipe, and typer exits quietly
    except OSError as error:  # such as a full disk under stdout
        print(f"error: {error}", file=sys.stderr)
        with suppress(OSError):
            sys.stdout.close()
        sys.exit(Exit.ERROR)
