"""The `aserdex` command: the same code as the Rust binary, inside the extension module."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's handler would only set a flag, which nothing reads until the command has ended.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.main(["aserdex", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
