"""How a command ends: with an exit status, and never with a traceback for what a user can mend."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    ERROR = 1  # the command could not do its work; 2 is for a wrong command line
    NO = 3  # it could, and the spec is refused or has failed
    PENDING = 4  # it could, and there is a change still to be made


class CommandFailed(Exception):
    """Ends a command with this message, which names the cause and the mend."""

    def __init__(self, message: str, code: Exit = Exit.ERROR) -> None:
        super().__init__(message)
        self.code = code


@contextmanager
def reporting() -> Iterator[None]:
    try:
        yield
        print(end="", flush=True)  # left to the interpreter's exit, a failure would be past reporting
    except CommandFailed as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(error.code)
    except BrokenPipeError:
        raise  # the reader has seen enough, and typer ends quietly
    except OSError as error:  # such as a full disk under stdout
        print(f"error: {error}", file=sys.stderr)
        with suppress(OSError):
            sys.stdout.close()
        sys.exit(Exit.ERROR)
