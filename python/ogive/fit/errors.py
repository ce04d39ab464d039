"""The error that the command reports without a traceback."""


class UsageError(Exception):
    """The request cannot be carried out as it was made."""
