"""Named NumPy arrays in one file, checked when it is opened and then mapped into memory.

The file is a CRC-32 of the rest, one line of JSON that places each array, and the arrays' bytes.
"""

import json
import math
import mmap
import os
import zlib
from collections.abc import Mapping
from contextlib import suppress
from io import BufferedReader
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Arrays = Mapping[str, Array]

PARTIAL = ".partial"
_ALIGN = 64
_CHECKSUM_BYTES = 4


def write(path: str, arrays: Arrays) -> None:
    """Write a file that appears whole or not at all. It is not synced: the checksum finds a torn one."""
    places = {}
    pieces = []
    offset = 0
    for name, array in arrays.items():
        places[name] = (array.dtype.str, array.shape, offset)
        padding = _pad(array.nbytes)
        pieces.append(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
        pieces.append(memoryview(padding))
        offset += array.nbytes + len(padding)
    header = json.dumps(places).encode()
    pieces.insert(0, memoryview(header + _pad(_CHECKSUM_BYTES + len(header) + 1) + b"\n"))
    checksum = 0
    for piece in pieces:
        checksum = zlib.crc32(piece, checksum)

    partial = f"{path}.{os.urandom(4).hex()}{PARTIAL}"
    try:
        with open(partial, "wb") as file:
            file.write(checksum.to_bytes(_CHECKSUM_BYTES))
            file.writelines(pieces)
        os.replace(partial, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(partial)


def read(path: str) -> Arrays | None:
    """Map a file's arrays, or return None if it is missing or damaged."""
    try:
        with open(path, "rb") as file:
            expected = int.from_bytes(file.read(_CHECKSUM_BYTES))
            if _checksum_of_rest(file) != expected:
                return None
            file.seek(_CHECKSUM_BYTES)
            places = json.loads(file.readline())
            start = file.tell()
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError):
        return None
    return {
        name: np.frombuffer(mapped, dtype, math.prod(shape), start + offset).reshape(shape)
        for name, (dtype, shape, offset) in places.items()
    }


def _checksum_of_rest(file: BufferedReader) -> int:
    """Read through a small buffer and not through the map, so that unused pages cost no memory."""
    checksum = 0
    buffer = memoryview(bytearray(2**18))
    while length := file.readinto(buffer):
        checksum = zlib.crc32(buffer[:length], checksum)
    return checksum


def _pad(length: int) -> bytes:
    return b" " * (-length % _ALIGN)
