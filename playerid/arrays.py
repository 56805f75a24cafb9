"""Names for the array types that pass between stages."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

# The element types are documentation: OpenCV's stubs and NumPy's promotion rules defeat exact ones.
Image: TypeAlias = NDArray[Any]  # height x width x 3, uint8, BGR
Floats: TypeAlias = NDArray[Any]
Ints: TypeAlias = NDArray[Any]
Bools: TypeAlias = NDArray[Any]
