"""The reasoner: loading, classifying, changing, and expanding events."""

import os
import shutil
import tempfile
from pathlib import Path

from el_ontology import el_ontology
from measure import BUILD, OWLPOST, ROOT, Settings, medians, print_table, run, verdict, workload

PROGRAM = BUILD / "tests/bin/reasoning_bench"
BRICK = ROOT.parent / "shared/real/brick"
HEADER = ["what", "owlpost", "compared with", "its time", "ratio"]


def figures(*words: str | Path) -> list[float]:
    return [float(word) for word in run([PROGRAM, *words]).output.split()]


def brick_rows(settings: Settings) -> list[list[str]]:
    files = [BRICK / "Brick-1.4.4.ttl", BRICK / "buildings/soda_brick.ttl"]
    if not BRICK.exists():
        print("skipped Brick: it needs ../shared")
        return []
    ours, rapper = medians(
        settings.repeats,
        lambda: run([OWLPOST, "check", *files]).cpu_seconds,
        lambda: sum(run(["rapper", "-q", "-c", "-i", "turtle", file]).cpu_seconds for file in files),
    )
    what = "Brick 1.4.4 with Soda Hall, ready"
    return [[what, f"{ours * 1e3:.0f} ms", "`rapper -c`", f"{rapper * 1e3:.0f} ms", verdict(ours / rapper, 10)]]


def change_rows() -> list[list[str]]:
    size, build, *rest = figures("changes")
    assert size >= 2_000_000 and min(rest[0], rest[2]) > 10, (size, rest)
    return [
        [
            f"{verb} a triple with {changed - 1:.0f} or more consequences",
            f"{seconds * 1e6:.1f} µs",
            f"1/10,000 of building the {size:,.0f} triples",
            f"{build * 100:.1f} µs",
            verdict(seconds / build * 10_000, 1),
        ]
        for verb, changed, seconds in zip(("adding", "removing"), rest[::2], rest[1::2], strict=True)
    ]


def growth_row() -> list[str]:
    small, large = figures("growth")
    what = "expanding an event among 100,000 sensors"
    return [what, f"{large * 1e6:.2f} µs", "among 1,000", f"{small * 1e6:.2f} µs", verdict(large / small, 2)]


def reasoning(settings: Settings) -> None:
    print_table("The reasoner, in CPU time", HEADER, [*brick_rows(settings), *change_rows(), growth_row()])
    print_table(
        "Expanding an event",
        ["workload", "µs"],
        [
            [f"`{kind}`", f"{figures('events', workload(kind, settings.subscriptions))[0] * 1e6:.2f}"]
            for kind in ("building", "graph")
        ],
    )
    stages = ["load", "removal", "event"]
    print_table(
        "Nanoseconds for each triple of the result, and the same for an input 4 times as long",
        ["shape", *stages, *(f"{stage}, 4 times" for stage in stages)],
        [line.split("\t") for line in run([PROGRAM, "shapes"]).output.splitlines()],
    )


def classification(_: Settings) -> None:
    """Both read a file and classify it. Konclude gets its quickest syntax, and one core."""
    if not shutil.which("Konclude"):
        print("skipped classification: it needs Konclude")
        return
    turtle, functional = el_ontology(300_000)
    one_core = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
    ours = run([*one_core, OWLPOST, "check", turtle]).cpu_seconds
    with tempfile.TemporaryDirectory() as folder:
        # With `-w 1`, Konclude 0.7 waits for itself for ever.
        command = ["Konclude", "classification", "-w", "2", "-i", str(functional), "-o", f"{folder}/out.xml"]
        theirs = run([*one_core, *command]).cpu_seconds
    what = "300,000 classes of OWL 2 EL, read and classified"
    row = [what, f"{ours:.1f} s", "Konclude", f"{theirs:.1f} s", verdict(ours / theirs, 0.5)]
    print_table("Classification, in CPU time", HEADER, [row])
