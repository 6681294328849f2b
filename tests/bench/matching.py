"""`owlpost match` against `rapper -c`, and the engine's stages."""

import json
import subprocess
from pathlib import Path

from measure import BUILD, EVENTS, OWLPOST, Settings, medians, print_table, run, workload


def match_command(folder: Path, events: Path) -> list[str | Path]:
    command: list[str | Path] = [OWLPOST, "match", "--count", "--threads", "1", events]
    if events.suffix == ".jsonl":
        command += ["--context", folder / "context.jsonld"]
    return [*command, "--knowledge", folder / "knowledge.ttl", "--subscriptions", folder / "subscriptions.jsonl"]


def first_line_of(events: Path) -> Path:
    """One event, so that a run on it costs only the loading."""
    short = events.with_stem("first")
    with events.open() as file:
        short.write_text(file.readline())
    return short


def matching_row(kind: str, file: str, most: float | None, settings: Settings) -> list[str]:
    folder = workload(kind, settings.subscriptions)
    whole = match_command(folder, folder / file)
    loading = match_command(folder, first_line_of(folder / file))
    counts = json.loads(run(whole).output)
    assert counts["events"] == EVENTS[kind], counts
    total, load, rapper = medians(
        settings.repeats,
        lambda: run(whole).cpu_seconds,
        lambda: run(loading).cpu_seconds,
        lambda: run(["rapper", "-q", "-c", "-i", "nquads", folder / "events.nq"]).cpu_seconds,
    )
    ratio = (total - load) / rapper
    return [
        f"`{kind}`" + (" from JSON" if file.endswith(".jsonl") else ""),
        f"{counts['notifications'] / counts['events']:.1f}",
        f"{counts['events'] / (total - load):,.0f}",
        f"{counts['events'] / rapper:,.0f}",
        f"{ratio:.2f}",
        "" if most is None else f"{most:.2f}, {'met' if ratio <= most else 'MISSED'}",
        f"{load:.2f}",
    ]


def matching(settings: Settings) -> None:
    cases = [
        ("building", "events.nq", 1.0),
        ("graph", "events.nq", 2.0),
        ("rich", "events.nq", 2.0),
        ("flat", "events.nq", None),
        ("flat", "events.jsonl", 1 / 3),
    ]
    print_table(
        f"`owlpost match --count` with {settings.subscriptions:,} subscriptions",
        ["workload", "notifications an event", "events a CPU second", "`rapper -c`",
         "time / rapper's", "target", "loading (s)"],
        [matching_row(*case, settings) for case in cases],
    )


def engine(settings: Settings) -> None:
    folders = [workload(kind, settings.subscriptions) for kind in EVENTS]
    subprocess.run([BUILD / "tests/bin/engine_bench", "--methods", *folders], check=True)
