"""`owlpost match` against `rapper -c`, which only parses, and against the CLIPS rule engine."""

import json
from itertools import takewhile
from pathlib import Path

import clips
from engine import stage_times
from measure import EVENTS, OWLPOST, Settings, medians, print_table, rapper_seconds, run, verdict, workload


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
        lambda: rapper_seconds(folder),
    )
    ratio = (total - load) / rapper
    return [
        f"`{kind}`" + (" from JSON" if file.endswith(".jsonl") else ""),
        f"{counts['notifications'] / counts['events']:.1f}",
        f"{counts['events'] / (total - load):,.0f}",
        f"{counts['events'] / rapper:,.0f}",
        f"{ratio:.2f}" if most is None else verdict(ratio, most),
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
         "time / rapper's (target)", "loading (s)"],
        [matching_row(*case, settings) for case in cases],
    )


def first_events_of(folder: Path, count: int) -> Path:
    with (folder / "events.nq").open() as lines:
        text = "".join(takewhile(lambda line: not line.endswith(f"<urn:event:{count}> .\n"), lines))
    (folder / "some.nq").write_text(text)
    return folder / "some.nq"


def against_clips(settings: Settings) -> None:
    rows = []
    for kind, count, least in (("building", 20_000, 10), ("graph", 500, 100)):
        folder = workload(kind, settings.subscriptions)
        events = first_events_of(folder, count)
        peer, ours = clips.match(kind, folder, events), stage_times(folder)
        assert peer.notifications == json.loads(run(match_command(folder, events)).output)["notifications"]
        reasoning = clips.match(kind, folder, folder / "events.nq", with_subscriptions=False)
        for job, micros, theirs, target in (
            ("the whole job", ours["all"], peer.seconds / peer.events, least),
            ("reasoning alone", ours["reason"], reasoning.rule_seconds / reasoning.events, 10),
        ):
            times = theirs * 1e6 / micros
            rows.append([f"`{kind}`, {job}", f"{1e6 / micros:,.0f}", f"{1 / theirs:,.0f}",
                         f"{times:,.1f} (at least {target}{'' if times >= target else ': MISSED'})"])
    print_table("Events a CPU second against CLIPS", ["workload", "owlpost", "CLIPS", "ratio (target)"], rows)
