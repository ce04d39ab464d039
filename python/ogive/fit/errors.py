"""The command's exit statuses, and the error that it reports without a traceback."""

OK, FAILED, BAD_USAGE, NOT_AVAILABLE = 0, 1, 2, 3


class UsageError(Exception):
    """The request cannot be carried out as it was made."""
