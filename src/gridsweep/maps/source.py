"""A file's bytes, and the one place where what goes wrong in reading them becomes a message."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from gridsweep.errors import InputError
from gridsweep.maps.limits import MAX_FILE_BYTES
from gridsweep.output.names import printable

STANDARD_INPUT = "-"
TOO_LONG = f"the file is larger than the limit of {MAX_FILE_BYTES // 2**20} MiB"


@dataclass(frozen=True)
class Source:
    content: bytes
    path: Path | None
    """``None`` for standard input."""

    @classmethod
    def open(cls, path: Path | None) -> Self:
        try:
            if path is None:
                content = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
            elif path.stat().st_size > MAX_FILE_BYTES:
                raise InputError(TOO_LONG)
            else:
                with path.open("rb") as file:
                    content = file.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            raise InputError(error.strerror) from None
        if len(content) > MAX_FILE_BYTES:
            raise InputError(TOO_LONG)
        if not content:
            raise InputError("the file is empty")
        return cls(content, path)

    def beside(self, reference: str) -> Path:
        """The file that this one names."""
        return (self.path.parent if self.path else Path()) / reference.replace("\\", "/")

    @contextmanager
    def linked(self, reference: str) -> Iterator["Source"]:
        """Open a file that this one names, and blame that file for what is wrong in it."""
        path = self.beside(reference)
        with blamed_on(reference):
            if path.exists() and not path.is_file():  # A pipe would be waited on for ever.
                raise InputError("not a regular file")
            yield Source.open(path)

    @property
    def text(self) -> str:
        try:
            return self.content.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            raise InputError(f"line {line} is not UTF-8 text; save the file as UTF-8") from None

    @cached_property
    def json(self) -> Any:
        try:
            return json.loads(self.content)
        except json.JSONDecodeError as error:
            where = f"line {error.lineno}, column {error.colno}"
            raise InputError(f"{where}: not valid JSON ({error.msg})") from None


@contextmanager
def blamed_on(name: object) -> Iterator[None]:
    """Put ``name`` before each complaint, and make a complaint of a malformed document.

    Readers index a parsed document as its specification describes it, so a field that is absent
    or of the wrong type surfaces as one of Python's own errors.
    """
    try:
        yield
    except InputError as error:
        cause = str(error)
    except KeyError as error:
        cause = f"the field {error} is missing"
    except RecursionError:
        cause = "nested too deeply"
    except (ValueError, TypeError, AttributeError, IndexError, ArithmeticError) as error:
        cause = f"malformed ({str(error)[:100]})"
    else:
        return
    raise InputError(printable(f"{name}: {cause}" if name else cause))
