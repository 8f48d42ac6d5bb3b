from live.conftest import editor, slot  # noqa: F401
