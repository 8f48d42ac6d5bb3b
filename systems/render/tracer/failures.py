"""Tells what the driver cannot do from what is wrong with a game."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from tain.systems.render.errors import GraphicsError, ShaderError
from tain.systems.render.gl.packets import GLError
from tain.systems.render.programs import FOLDER
from tain.systems.tracing.errors import TracingUnsupportedError, UntraceableError


@contextmanager
def falling_back() -> Iterator[None]:
    """Turn a failure into the error for which a frame is drawn again without rays."""
    try:
        yield
    except ShaderError as error:
        is_engines = error.path is not None and error.path.parent == FOLDER
        raise (TracingUnsupportedError if is_engines else UntraceableError)(str(error)) from error
    except (GraphicsError, GLError) as error:
        raise TracingUnsupportedError(str(error)) from error
