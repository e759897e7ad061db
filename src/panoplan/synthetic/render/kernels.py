"""How the renderer's loops are compiled: one thread each, in float32.

Numba's cache notices changes to a kernel's own file only. After editing an inlined function, delete
this package's __pycache__.
"""

from typing import Any

import numpy as np
from numba import njit

kernel = njit(cache=True, fastmath=True, error_model="numpy")
inlined = njit(fastmath=True, error_model="numpy", inline="always")

# A plain Python float would widen a whole expression to float64.
f32: Any = np.float32
ZERO, ONE, TINY = f32(0), f32(1), f32(1e-9)
