"""Cached files that show their own damage: each ends in a checksum of its name and content."""

import zlib
from pathlib import Path

import numpy as np

from ecgrepro.files import atomic

SEAL_BYTES = 4
WORDS_IN_A_BLOCK = 128


def _seal(path: Path, content: bytes | memoryview) -> bytes:
    return zlib.crc32(content, zlib.crc32(path.name.encode())).to_bytes(SEAL_BYTES)


def write_sealed(path: Path, content: bytes | memoryview, durable: bool = True) -> None:
    with atomic(path, durable) as file:
        file.write(content)
        file.write(_seal(path, content))


def read_sealed(path: Path) -> bytes | None:
    """The file, with the seal still at its end; or None if it is absent or damaged."""
    try:
        content = path.read_bytes()
    except OSError:
        return None
    return content if content[-SEAL_BYTES:] == _seal(path, memoryview(content)[:-SEAL_BYTES]) else None


def large_checksum(path: Path) -> tuple[int, int] | None:
    """A file's size, and a CRC of the sum of each kilobyte, which is as fast as reading it. None if it is absent."""
    try:
        content = np.memmap(path, np.uint8, "r")
    except OSError, ValueError:  # An empty file cannot be mapped.
        return None
    whole = len(content) - len(content) % (8 * WORDS_IN_A_BLOCK)
    sums = content[:whole].view(np.uint64).reshape(-1, WORDS_IN_A_BLOCK).sum(axis=1)
    return len(content), zlib.crc32(content[whole:].data, zlib.crc32(sums.data))
