"""What can go wrong in drawing, importable without GL."""

from pathlib import Path


class GraphicsError(RuntimeError):
    """There is no OpenGL 3.3 to draw with, or no display for a window."""


class ShaderError(ValueError):
    """GLSL that does not compile, with the file and line that the driver blames."""

    def __init__(self, path: Path | None, line: int | None, message: str) -> None:
        super().__init__(f"{path}{f', line {line}' if line else ''}: {message}")
        self.path, self.line, self.message = path, line, message
