"""Why a frame may have to do without rays."""


class UntraceableError(Exception):
    """The scene or the picture is past one of the traced tier's limits."""


class TracingUnsupportedError(UntraceableError):
    """The driver cannot compile or run the traced tier."""
