"""What the benchmarks share: workloads, timing of whole commands, and tables."""

import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD = ROOT / "build"
OWLPOST = BUILD / "owlpost"
PEER_PYTHON = BUILD / "peers/bin/python"  # Has pyoxigraph, if ./dev found micromamba.

# Enough for each run to take some tenths of a second.
EVENTS = {"building": 200_000, "flat": 200_000, "graph": 20_000, "rich": 50_000}


@dataclass(frozen=True)
class Settings:
    subscriptions: int
    repeats: int
    triples: int = 10_000_000  # Of the stored knowledge.


@dataclass(frozen=True)
class Run:
    cpu_seconds: float
    output: str


def workload(kind: str, subscriptions: int) -> Path:
    """The folder of a workload, which is written on first use."""
    folder = BUILD / "workloads" / f"{kind}-{subscriptions}"
    if not folder.exists():
        partial = folder.with_suffix(".partial")
        sizes = ["--subscriptions", str(subscriptions), "--events", str(EVENTS[kind])]
        subprocess.run([sys.executable, HERE / "workload.py", kind, partial, *sizes], check=True)
        partial.rename(folder)
    return folder


def run(command: Sequence[str | Path]) -> Run:
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        process = subprocess.Popen(command, stdout=output, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            sys.exit(f"{command[0]} failed: {errors.read()}")
        return Run(usage.ru_utime + usage.ru_stime, output.read())


def medians(repeats: int, *measures: Callable[[], float]) -> list[float]:
    """Takes the measures in turn, so that a change in the machine's speed touches them all."""
    rounds = [[measure() for measure in measures] for _ in range(repeats)]
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def rapper_seconds(folder: Path) -> float:
    return run(["rapper", "-q", "-c", "-i", "nquads", folder / "events.nq"]).cpu_seconds


def verdict(ratio: float, most: float) -> str:
    return f"{ratio:.2f} (at most {most:.2g}{'' if ratio <= most else ': MISSED'})"


def print_table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |", flush=True)
