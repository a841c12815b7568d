"""Kills a change to files, or fails one of its calls to the disk, at a chosen step."""

import errno
import itertools
import os
import signal
import sys

from state.errors import DeskhandError

EFFECTS = {"unlink", "replace", "mkdir", "rmdir", "chmod", "write", "truncate", "utime"}
OWN_EFFECTS = {"_rename_to_free_name", "sync_folder"}  # The rename goes through ctypes, which no profiler sees.


def inject_before(step, fault):
    """From now on, count the calls that change the disk, and call `fault` just before one of them."""
    steps = itertools.count()

    def hook(frame, event, function):
        is_effect = function.__name__ in EFFECTS if event == "c_call" else frame.f_code.co_name in OWN_EFFECTS
        if is_effect and event in ("call", "c_call") and next(steps) == step:
            fault()

    sys.setprofile(hook)


def killed_at(step, action, saved):
    """Run `action` in a child that gets SIGKILL on the way. False if it finished first."""
    if not (child := os.fork()):
        try:
            inject_before(step, lambda: os.kill(os.getpid(), signal.SIGKILL))
            action(saved)
        finally:
            os._exit(0)
    return os.WIFSIGNALED(os.waitpid(child, 0)[1])


def failed_at(step, action, saved):
    """Run `action` with one disk call failing. The error if it gave up, None if it got through."""

    def fault():
        raise OSError(errno.ENOSPC, "No space left on device")

    try:
        inject_before(step, fault)
        action(saved)
    except DeskhandError as error:
        return str(error)
    finally:
        sys.setprofile(None)
    return None
