"""How fast files are read, with nothing done to what they hold."""

from pathlib import Path

from knowledge_data import campus
from measure import BUILD, PEER_PYTHON, Settings, medians, print_table, rapper_seconds, run, verdict, workload

READER = BUILD / "tests/bin/reading_bench"

CONVERT = """
import sys, pyoxigraph
prefixes = {"": sys.argv[3], "sosa": "http://www.w3.org/ns/sosa/", "xsd": "http://www.w3.org/2001/XMLSchema#"}
pyoxigraph.serialize(pyoxigraph.parse(path=sys.argv[1]), sys.argv[2], prefixes=prefixes)
"""

TIME_OXIGRAPH = """
import collections, sys, time, pyoxigraph
start = time.process_time()
if sys.argv[1] == "parse":
    collections.deque(pyoxigraph.parse(path=sys.argv[2]), maxlen=0)
else:
    pyoxigraph.Store().bulk_load(path=sys.argv[2])
print(time.process_time() - start)
"""


def converted(source: Path, suffix: str, namespace: str) -> Path:
    target = source.with_suffix(suffix)
    if not target.exists():
        partial = target.with_stem("partial")
        run([PEER_PYTHON, "-c", CONVERT, source, partial, namespace])
        partial.rename(target)
    return target


def events_row(kind: str, suffix: str, settings: Settings) -> list[str]:
    folder = workload(kind, settings.subscriptions)
    path = converted(folder / "events.nq", suffix, "http://example.org/")
    command: list[str | Path] = [READER, "events", path, *folder.glob("context.jsonld")]
    count, megabytes = run(command).output.split()
    ours, rapper = medians(settings.repeats, lambda: run(command).cpu_seconds, lambda: rapper_seconds(folder))
    size = f"{path.stat().st_size / 1e6:.0f}"
    return [f"`{kind}`, `{suffix}`", f"{ours * 1e6 / int(count):.2f}", f"{ours / rapper:.2f}", size, megabytes]


def knowledge_row(suffix: str, settings: Settings) -> list[str]:
    path = converted(campus(200_000), suffix, "http://example.org/campus/")
    command: list[str | Path] = [READER, "knowledge", path]
    count = int(run(command).output.split()[0])
    ours, parse, load = medians(
        settings.repeats,
        lambda: run(command).cpu_seconds,
        lambda: float(run([PEER_PYTHON, "-c", TIME_OXIGRAPH, "parse", path]).output),
        lambda: float(run([PEER_PYTHON, "-c", TIME_OXIGRAPH, "load", path]).output),
    )
    return [f"`{suffix}`", f"{count / ours:,.0f}", verdict(ours / parse, 1), f"{ours / load:.2f}"]


def reading(settings: Settings) -> None:
    has_peer = PEER_PYTHON.exists()
    cases = [("flat", ".jsonl"), ("flat", ".nq"), ("building", ".nq"), *([("building", ".trig")] if has_peer else [])]
    print_table(
        "Reading events",
        ["file", "CPU µs an event", "time / `rapper -c` on N-Quads", "file (MB)", "peak memory (MB)"],
        [events_row(kind, suffix, settings) for kind, suffix in cases],
    )
    if not has_peer:
        print("\nReading knowledge is left out, as it needs pyoxigraph.")
        return
    print_table(
        "Reading knowledge",
        ["file", "statements a CPU second", "time / Oxigraph's parser", "time / its bulk loader"],
        [knowledge_row(suffix, settings) for suffix in (".nt", ".ttl", ".rdf")],
    )
