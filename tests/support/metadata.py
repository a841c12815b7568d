"""Gives files all that they can have besides their bytes, and reads it back without Deskhand's help."""

import contextlib
import os
import struct

_NOBODY, _NO_ID = 65534, 0xFFFFFFFF
# Linux's encoding of: user::rw- user:nobody:rw- group::--- mask::rw- other::---
_ENTRIES = [(0x01, 6, _NO_ID), (0x02, 6, _NOBODY), (0x04, 0, _NO_ID), (0x10, 6, _NO_ID), (0x20, 0, _NO_ID)]
_ACL = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in _ENTRIES)


def protect(path):
    """As far as the system, the drive and our rights allow."""
    path.chmod(0o600)
    os.utime(path, ns=(0, 1_600_000_000_123_456_789))
    for name, value in (("user.xdg.tags", path.name.encode()), ("system.posix_acl_access", _ACL)):
        with contextlib.suppress(OSError, AttributeError):
            os.setxattr(path, name, value)
    with contextlib.suppress(OSError):
        os.chown(path, _NOBODY, _NOBODY)


def _metadata(path):
    status = path.stat()
    names = sorted(os.listxattr(path)) if hasattr(os, "listxattr") else []
    return status.st_mode, status.st_uid, status.st_gid, [(name, os.getxattr(path, name)) for name in names]


def describe(path):
    """What a faithful copy has too."""
    return *_metadata(path), path.stat().st_mtime_ns


def identity(path):
    """What only the file itself has. With its inode goes its creation time."""
    return path.stat().st_ino, *_metadata(path)
