"""Feeds tain damaged files and extreme values, under caps on time and memory. It needs Linux.

    python tests/fuzz/run.py                        # every target, a minute each
    python tests/fuzz/run.py glb save --seconds 300
    python tests/fuzz/run.py glb --case 1234        # one case again, with its traceback, and its files kept

A case is made from its target's name and its number alone. Each kind of fault is printed once.
"""

import argparse
import faulthandler
import logging
import multiprocessing
import os
import random
import resource
import signal
import sys
import tempfile
import time
import warnings
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from fuzz import files, values
from fuzz.checks import RefusedError, stack_of

TARGETS = files.TARGETS | values.TARGETS
CPU_SECONDS, BYTES = 10, 4 << 30  # for one case
NUMBER, TAKEN, REFUSED, FAULTS = range(4)


def attempt(name, number, folder):
    """Run one case. Returns False if the target has no more."""
    os.environ["TAIN_SAVE_FOLDER"] = str(folder)
    return TARGETS[name](number, random.Random(f"{name} {number}"), folder) is not False


def work(name, counts, deadline):
    """Run cases until the time is up. One that passes its time ends the process, even inside a library."""
    resource.setrlimit(resource.RLIMIT_AS, (BYTES, BYTES))
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # decoders write there of each bad byte
    faulthandler.enable(sys.stdout, all_threads=False)
    faulthandler.register(signal.SIGPROF, sys.stdout, all_threads=False, chain=True)
    seen, more = set(), True
    while more and time.monotonic() < deadline:
        signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
        try:
            with tempfile.TemporaryDirectory() as folder:
                counts[TAKEN] += (more := attempt(name, counts[NUMBER], Path(folder)))
        except RefusedError:
            counts[REFUSED] += 1
        except BaseException as error:  # a panic in Rapier is no Exception
            counts[FAULTS] += 1
            stack = stack_of(error)
            last = next((frame for frame in reversed(stack) if "/tain/" in frame.filename), stack[-1])
            if (place := f"{last.filename.rpartition('/tain/')[2]}:{last.lineno} {type(error).__name__}") not in seen:
                seen.add(place)
                print(f"{name} {counts[NUMBER]}: {place}: {str(error)[:200]!r}", *getattr(error, "__notes__", ()))
        counts[NUMBER] += 1


def fuzz(name, first, seconds):
    """Run one target, in a new process after each that dies. Returns how many cases went wrong."""
    counts, deadline = multiprocessing.RawArray("q", [first, 0, 0, 0]), time.monotonic() + seconds
    while True:
        worker = multiprocessing.get_context("fork").Process(target=work, args=(name, counts, deadline))
        worker.start()
        worker.join()
        if not worker.exitcode:
            print(f"{name}: {counts[TAKEN]} taken, {counts[REFUSED]} refused, {counts[FAULTS]} faults")
            return counts[FAULTS]
        print(f"{name} {counts[NUMBER]}:", "too slow" if worker.exitcode == -signal.SIGPROF else "crashed")
        counts[FAULTS] += 1
        counts[NUMBER] += 1


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("targets", nargs="*", default=list(TARGETS), help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=60, help="for each target")
    parser.add_argument("--first", type=int, default=0, help="the number of the first case")
    parser.add_argument("--case", type=int)
    options = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    logging.disable()
    warnings.simplefilter("ignore")
    if options.case is None:
        return any([fuzz(name, options.first, options.seconds) for name in options.targets])  # noqa: C419 (run all)
    print(folder := tempfile.mkdtemp())
    return not attempt(options.targets[0], options.case, Path(folder))


if __name__ == "__main__":
    sys.exit(main())
