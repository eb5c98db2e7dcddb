"""The `flexcore` command."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Sequence

from ..errors import FlexError


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command. Returns 0, 1 if a file failed, 2 if the run did, or 130 after Ctrl-C."""
    # Before numpy loads. Files are spread over processes, so BLAS threads would only compete.
    for variable in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # A Cyrillic or Japanese console has no Å, and any console may lack a file name's letters.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        from .arguments import parser
        from .batch import predict_files

        return predict_files(parser().parse_args(argv))
    except (FlexError, OSError) as error:
        print(f"flexcore: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("flexcore: interrupted; run it again to resume", file=sys.stderr)
        return 130
