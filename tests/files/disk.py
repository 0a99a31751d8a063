"""Stands in for a disk that is full."""

import errno
import resource
from contextlib import contextmanager


@contextmanager
def files_of_at_most(size):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def no_space(*_):
    raise OSError(errno.ENOSPC, "No space left on device")
