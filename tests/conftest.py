import os

os.environ.setdefault("TAIN_DEBUG_GL", "1")  # any GL error fails the test that caused it
