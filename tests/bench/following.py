"""Runs following_bench once for the trackers and the live queries, which share its large store."""

import functools
import json
from pathlib import Path
from typing import Any

from knowledge_data import campus
from measure import BUILD, Settings, print_table, run, verdict

Record = dict[str, Any]


def campus_for(settings: Settings) -> Path:
    """10 million triples for 100,000 followers, which gives each a room of its own."""
    return campus(100 * settings.subscriptions)


@functools.cache
def records(settings: Settings) -> list[Record]:
    output = run([BUILD / "tests/bin/following_bench", campus_for(settings), str(settings.subscriptions)]).output
    return [json.loads(line) for line in output.splitlines()]


def figures(settings: Settings, kind: str) -> Record:
    return next(record for record in records(settings) if record.get("kind") == kind)


def print_transaction_costs(settings: Settings, kind: str, noun: str) -> None:
    f = figures(settings, kind)
    many = f"{f['count']:,}"
    print_table(
        f"Microseconds for a one-triple transaction on {100 * f['count']:,} triples, by the number of {noun}",
        ["transactions fall in", "none", "100", many, f"{many} to 100 (target)"],
        [["the same 100 rooms", *(f"{f[name]:.1f}" for name in ("none", "few", "many")),
          verdict(f["many"] / f["few"], 2)],
         [f"all {many} rooms", f"{f['none_spread']:.1f}", "", f"{f['many_spread']:.1f}",
          verdict(f["many_spread"] / f["few"], 2)]])
    print(f"\nEach takes {f['open']:.0f} µs to open, with its snapshot, and {f['bytes']:,.0f} bytes.")
