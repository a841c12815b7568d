"""Reads and writes a file's metadata, for the cases in which a copy has to replace the file itself."""

import contextlib
import os
import stat
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

_ACL = "system.posix_acl_access"
_GROUP_BITS = 0o070


class Metadata(NamedTuple):
    """A file's mode, time, owner, group and extended attributes. None leaves a value as it is."""

    mode: int
    modified_ns: int | None = None
    owner: int | None = None
    group: int | None = None
    attributes: Mapping[str, str] = {}
    """Each value in hex. Linux keeps the access control list among them."""


PRIVATE = Metadata(0o600)


def read_metadata(path: Path) -> Metadata:
    status, attributes = path.stat(), {}
    if sys.platform == "linux":
        with contextlib.suppress(OSError):
            attributes = {name: os.getxattr(path, name).hex() for name in os.listxattr(path)}
    return Metadata(stat.S_IMODE(status.st_mode), status.st_mtime_ns, status.st_uid, status.st_gid, attributes)


def write_metadata(path: Path, metadata: Metadata) -> None:
    """As much as the drive and our rights allow. What is refused never lets more people read the file."""
    has_attributes, has_group = _write_attributes(path, metadata), _write_owners(path, metadata)
    mode = metadata.mode
    # The group's bits were meant for another group, or were only the upper limit of an access control list.
    if not (has_group and has_attributes):
        mode &= ~_GROUP_BITS | (mode & 0o007) << 3
    set_modified(path, metadata.modified_ns)
    with contextlib.suppress(PermissionError):  # FAT and some network drives refuse modes.
        path.chmod(mode)


def set_modified(path: Path, modified_ns: int | None) -> None:
    status = path.stat()
    if modified_ns not in (None, status.st_mtime_ns):
        with contextlib.suppress(PermissionError):  # Only its owner may, and not on every drive.
            os.utime(path, ns=(status.st_atime_ns, modified_ns or 0))


def copy_native_metadata(source: Path, copy: Path) -> None:
    """What macOS has and Python cannot read: Finder tags, the access control list and the creation time."""
    if sys.platform == "darwin":
        import ctypes

        acl_and_attributes = 0b101  # COPYFILE_ACL | COPYFILE_XATTR, in copyfile(3).
        ctypes.CDLL(None).copyfile(os.fsencode(source), os.fsencode(copy), None, acl_and_attributes)
        # The creation time cannot be later than the modified time, so it follows that back.
        set_modified(copy, int(source.stat().st_birthtime * 1e9))


def is_read_only(status: os.stat_result) -> bool:
    return not status.st_mode & stat.S_IWUSR


def has_more_readers(path: Path, than: Path) -> bool:
    """Whether its mode lets the group or everyone read it, where the other's does not."""
    with contextlib.suppress(OSError):
        return bool(path.stat().st_mode & ~than.stat().st_mode & (stat.S_IRGRP | stat.S_IROTH))
    return False


def is_closed_to_us(path: Path) -> bool:
    """Another user's file that we may not write. In a folder of ours, a copy can still take its place."""
    return sys.platform != "win32" and not os.access(path, os.W_OK) and path.stat().st_uid != os.geteuid()


def _write_attributes(path: Path, metadata: Metadata) -> bool:
    """False if an access control list could not be set."""
    refused = set(metadata.attributes)
    if sys.platform == "linux":
        if metadata.owner is not None:
            with contextlib.suppress(OSError):
                os.removexattr(path, _ACL)  # One that came from the folder would let others in.
        # The list goes last, since it can take away the right to set the others.
        for name in sorted(metadata.attributes, key=_ACL.__eq__):
            with contextlib.suppress(OSError):
                os.setxattr(path, name, bytes.fromhex(metadata.attributes[name]))
                refused.remove(name)
    return _ACL not in refused


def _write_owners(path: Path, metadata: Metadata) -> bool:
    """False if the file is left with another group."""
    if sys.platform == "win32" or metadata.owner is None or metadata.group is None:
        return True
    for owner, group in ((-1, metadata.group), (metadata.owner, -1)):
        with contextlib.suppress(OSError):
            os.chown(path, owner, group)
    return path.stat().st_gid == metadata.group
