"""Why a game cannot be built."""

BUILD_ADVICE = 'install the build extra, with `pip install "pyinstaller>=6.15"`'


class BuildError(Exception):
    """A build that was refused, or that failed. The message says what to do."""
