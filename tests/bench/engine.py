"""The engine's stages, timed inside one process: by workload, by size, and by method."""

import json
import random
from pathlib import Path

from measure import BUILD, EVENTS, Settings, print_table, rapper_seconds, run, verdict, workload
from other_workloads import shapes, write_shape

METHODS = ["linking", "selectivity order", "saturation", "chain ordering", "index"]


def stage_times(folder: Path, *flags: str) -> dict[str, float]:
    times: dict[str, float] = json.loads(run([BUILD / "tests/bin/engine_bench", folder, *flags]).output)
    return times | {"all": times["parse"] + times["reason"] + times["match"]}


def stages(settings: Settings) -> None:
    times = {kind: stage_times(workload(kind, settings.subscriptions), "--methods") for kind in EVENTS}
    print_table(
        "Microseconds an event by stage, and the cost of a subscription",
        ["workload", "parse", "reason", "match", "to load one (µs)", "bytes", "plans"],
        [[f"`{kind}`", *(f"{t[stage]:.2f}" for stage in ("parse", "reason", "match", "load")),
          f"{t['bytes']:.0f}", f"{t['plans']:,}"] for kind, t in times.items()])
    print_table(
        "Matching time with one method off, as a multiple of the time with all on",
        ["workload", *METHODS],
        [[f"`{kind}`", *(f"{t[method] / t['match']:,.2f}" for method in METHODS)] for kind, t in times.items()])


def scale(settings: Settings) -> None:
    rows = []
    for kind in EVENTS:
        small, large = (stage_times(workload(kind, size))["all"] for size in (10_000, 1_000_000))
        rapper = rapper_seconds(workload(kind, 1_000_000)) * 1e6 / EVENTS[kind]
        target = f"of `rapper -c`: {verdict(large / rapper, 2)}" if kind == "graph" else verdict(large / small, 2.5)
        rows.append([f"`{kind}`", f"{small:.1f}", f"{large:.1f}", target])
    print_table("Microseconds an event, by the number of subscriptions",
                ["workload", "10,000", "1,000,000", "ratio (target)"], rows)


def others(settings: Settings) -> None:
    rows = []
    for name in shapes(random.Random(1)):
        shape, folder = shapes(random.Random(1))[name], BUILD / "workloads" / name
        write_shape(shape, folder)
        t = stage_times(folder)
        rows.append([f"`{name}`", shape.about, f"{t['notifications']:,.1f}", f"{t['match']:,.1f}", f"{t['all']:,.1f}",
                     f"{rapper_seconds(folder) * 1e6 / shape.events:,.1f}"])
    print_table("Other workloads, in microseconds an event",
                ["workload", "what", "notifications", "matching", "in all", "`rapper -c`"], rows)
