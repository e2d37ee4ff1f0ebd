"""The exceptions. A file that cannot be read or written raises Python's own OSError."""


class Error(Exception):
    """Anything that aserdex refuses. The message gives the place, the cause and the remedy."""

    def __init_subclass__(cls) -> None:
        """Tracebacks show the name to catch it by."""
        if cls.__module__ == __name__:
            cls.__module__ = "aserdex"


class UsageError(Error, ValueError):
    """An option or a query that cannot be answered."""


class LimitError(Error, ValueError):
    """Input past a stated limit."""


class InputError(Error, ValueError):
    """An input that is not what it must be, with its `file` and, if known, its `line` from 1."""

    def __init__(self, message: str, file: str = "", line: int | None = None) -> None:
        super().__init__(message)
        self.file, self.line = file, line


class RequestError(Error, ValueError):
    """A search request that is wrong at `line` and `column`, which count from 1."""

    def __init__(self, message: str, line: int = 1, column: int = 1) -> None:
        super().__init__(message)
        self.line, self.column = line, column


class StorageError(Error):
    """An index or a model that is missing, damaged, in the way, or newer than this release."""


class NoIndexError(StorageError, FileNotFoundError):
    """There is no index at this path."""


class DamagedError(StorageError):
    """A file's content is not what was written."""


class ExistsError(StorageError, FileExistsError):
    """The directory holds an index, which `force=True` replaces, or something else."""


class BusyError(StorageError):
    """Another build is writing this index."""
