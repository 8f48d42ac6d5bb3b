"""Why a game cannot be built."""


class BuildError(Exception):
    """A build that was refused, or that failed. The message says what to do."""
