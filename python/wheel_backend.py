"""The build backend: maturin's, with a platform tag that is true of the wheel.

Under pip, maturin tags a wheel `linux`, which promises that it loads on every Linux, although it needs a C
library as new as the builder's. With `--compatibility` and no value, maturin looks at the symbols that the
module needs, and chooses the oldest `manylinux` or `musllinux` tag that has them all.
"""

import importlib
import os

os.environ.setdefault("MATURIN_PEP517_ARGS", "--compatibility")


def __getattr__(hook: str) -> object:
    return getattr(importlib.import_module("maturin"), hook)
