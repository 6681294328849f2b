#!/usr/bin/env python3
"""Runs the benchmarks and prints Markdown tables. docs/performance.md gives the method."""

import argparse
import io
from collections.abc import Callable
from contextlib import redirect_stdout

import engine
import explain
import knowledge
import live
import matching
import querying
import reasoning
import reading
import server
import trackers
from measure import ROOT, Settings

BENCHMARKS: dict[str, Callable[[Settings], None]] = {
    "matching": matching.matching,
    "clips": matching.against_clips,
    "stages": engine.stages,
    "scale": engine.scale,
    "others": engine.others,
    "queries": querying.queries,
    "reading": reading.reading,
    "explain": explain.explain,
    "server": server.through_a_server,
    "trackers": trackers.trackers,
    "live": live.live_queries,
    "knowledge": knowledge.knowledge,
    "reasoning": reasoning.reasoning,
    "classification": reasoning.classification,
}


def write_to_docs(name: str, tables: str) -> None:
    page = ROOT / "docs/performance.md"
    mark = f"<!-- {name} -->\n"
    before, _, after = page.read_text().split(mark)
    page.write_text(f"{before}{mark}{tables}\n{mark}{after}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(BENCHMARKS)}; all by default")
    parser.add_argument("--subscriptions", type=int, default=100_000)
    parser.add_argument("--triples", type=int, default=Settings.triples)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--write", action="store_true", help="also put the tables in docs/performance.md")
    args = parser.parse_args()
    if unknown := set(args.names) - set(BENCHMARKS):
        parser.error(f"no benchmark is named {', '.join(unknown)}")
    for name in args.names or BENCHMARKS:
        with redirect_stdout(io.StringIO()) as tables:
            BENCHMARKS[name](Settings(args.subscriptions, args.repeats, args.triples))
        print(tables.getvalue(), end="", flush=True)
        if args.write:
            write_to_docs(name, tables.getvalue())


if __name__ == "__main__":
    main()
