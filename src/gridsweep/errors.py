"""Failures that a user can act on. Each message is one line that names the cause."""


class GridsweepError(Exception):
    """The job was understood but failed: a dead port, a missing tool, a failed build."""

    exit_status = 1


class InputError(GridsweepError, ValueError):
    """The input or the options are wrong, or the job is past a limit."""

    exit_status = 2


class MismatchError(GridsweepError):
    """The hardware and the reference disagree."""
