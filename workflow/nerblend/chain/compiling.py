"""How the kernels are compiled and cached."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import njit

# Numba renews a kernel's cached machine code only when the kernel's own file changes, although
# that code includes what it calls. Its cache files are named after the function, so a hash of
# this whole package goes into each name.
_SOURCES = sorted(Path(__file__).parent.glob("*.py"))
_VERSION = hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:8]


def _compiler(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    def compile_(function: Callable[..., Any]) -> Any:
        function.__qualname__ += f"_{_VERSION}"
        return njit(cache=True, nogil=True, error_model="numpy", **options)(function)

    return compile_


compiled = _compiler()
# Without reference counting, which costs more than the arithmetic. These cannot allocate.
inner = _compiler(_nrt=False, forceinline=True)
