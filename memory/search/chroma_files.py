"""Clears the parts of Chroma's index files that it fills with leftover process memory.

That memory can hold a note's text or a key: https://github.com/chroma-core/chroma/issues/7688
"""

import struct
from pathlib import Path

# hnswlib's header: format version, offset of level 0, capacity, count of elements, bytes for each.
_HEADER = struct.Struct("<iQQQQ")
_KNOWN_VERSION = 1


def clear_unused_bytes(folder: Path) -> None:
    for header in folder.glob("*/header.bin"):
        version, _, _, count, element_bytes = _HEADER.unpack_from(header.read_bytes())
        if version == _KNOWN_VERSION:
            _clear_from(header.with_name("data_level0.bin"), count * element_bytes)
            _clear_from(header.with_name("length.bin"), 0)  # Only the cosine space uses it, and ours is inner product.


def _clear_from(path: Path, start: int) -> None:
    with path.open("r+b") as file:
        file.seek(start)
        unused = file.read()
        if unused.strip(b"\0"):
            file.seek(start)
            file.write(bytes(len(unused)))
