"""Run one benchmark, one group of them, or all: `python -m benchmarks NAME CORPORA [OPTIONS]`."""

import argparse
import subprocess
import sys
from importlib import import_module
from pathlib import Path


def list_benchmarks() -> list[str]:
    """Return the name of each module that has a `main`, such as `boundaries.accuracy`."""
    paths = sorted(Path(__file__).parent.glob("*/*.py"))
    return [f"{p.parent.name}.{p.stem}" for p in paths if "\ndef main(" in p.read_text("utf-8")]


def main() -> None:
    """Dispatch to the benchmarks that NAME selects."""
    names = list_benchmarks()
    groups = sorted({name.partition(".")[0] for name in names})
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=["all", *groups, *names])
    parser.add_argument("arguments", nargs=argparse.REMAINDER)
    args = parser.parse_args()
    if args.name in names:
        sys.argv = [f"benchmarks {args.name}", *args.arguments]
        import_module(f"benchmarks.{args.name}").main()
        return
    # Each runs in its own process, since some pin the process to one core.
    for name in names:
        if args.name in ("all", name.partition(".")[0]):
            subprocess.run([sys.executable, "-m", "benchmarks", name, *args.arguments], check=True)


if __name__ == "__main__":
    main()
