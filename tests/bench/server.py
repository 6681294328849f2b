"""Events through `owlpost serve`, durably, from `publish` to `listen`, all on this machine."""

import json
import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby, islice, pairwise
from pathlib import Path

from measure import BUILD, EVENTS, OWLPOST, ROOT, Settings, print_table, run, workload

sys.path.append(str(ROOT / "tests/end_to_end"))
from harness import PATIENCE_SECONDS  # noqa: E402
from harness import Server as Server  # noqa: E402

INBOXES = 100
TARGET_EVENTS_A_SECOND = 70_000
LONE_EVENTS = 500


@dataclass(frozen=True)
class Passage:
    """All of a workload's events, once through. Times are in seconds."""

    elapsed: float
    server_cpu: float
    publisher_cpu: float
    consumer_cpu: float
    memory_bytes: int
    disk_bytes: int


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def cpu_seconds(server: Server) -> float:
    fields = Path(f"/proc/{server.process.child.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def memory_bytes(server: Server) -> int:
    pages = Path(f"/proc/{server.process.child.pid}/statm").read_text().split()[1]
    return int(pages) * os.sysconf("SC_PAGE_SIZE")


def disk_bytes(server: Server) -> int:
    # RocksDB may delete a file while it is being counted, which `du` complains of and passes over.
    counted = subprocess.run(["du", "-sB1", server.data], capture_output=True, text=True)
    return int(counted.stdout.split()[0])


def cpu_seconds_at_end(process: subprocess.Popen[bytes]) -> float:
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    assert process.returncode == 0, process.args
    return float(usage.ru_utime + usage.ru_stime)


def spread_over_inboxes(subscriptions: Path, spread: Path) -> Path:
    with subscriptions.open() as lines, spread.open("w") as out:
        for number, line in enumerate(lines):
            print(json.dumps({**json.loads(line), "inbox": f"inbox{number % INBOXES}"}), file=out)
    return spread


def pass_events(server: Server, events: Path, notifications: int, *words: str | Path) -> Passage:
    """The consumer ends when it has printed, and acknowledged, what `match` said there would be."""
    address = ["--server", server.address]
    listen: list[str | Path] = [OWLPOST, "listen", "--all", "--max", str(notifications), *address]
    start, cpu_before = time.perf_counter(), cpu_seconds(server)
    with events.open() as source:
        consumer = subprocess.Popen([*listen, "--idle", str(PATIENCE_SECONDS)], stdout=subprocess.DEVNULL)
        publisher = subprocess.Popen([OWLPOST, "publish", *words, *address], stdin=source, stderr=subprocess.PIPE)
        clients = [cpu_seconds_at_end(process) for process in (publisher, consumer)]
    elapsed, cpu = time.perf_counter() - start, cpu_seconds(server) - cpu_before
    said = publisher.communicate()[1].decode()
    assert re.search(f"made {notifications} notifications", said), said
    assert not any(server.backlogs().values())
    return Passage(elapsed, cpu, clients[0], clients[1], memory_bytes(server), disk_bytes(server))


def lone_events(server: Server, events: Path) -> tuple[list[float], float, float]:
    """From writing an event to `publish` to reading its notification from `listen`, one at a time.

    The last event follows a crash. Gives the others' seconds, the restart's and the last one's.
    """
    server.subscribe("every", "ASK { ?o <http://www.w3.org/ns/sosa/madeBySensor> ?s }", inbox="every")
    consumer = server.spawn("listen", "every")
    publisher = server.spawn("publish", "-", "--format", "nquads")

    def send(text: str) -> None:
        publisher.write(text)
        assert consumer.output.next()

    with events.open() as lines:
        graphs = [list(quads) for _, quads in islice(groupby(lines, lambda quad: quad.split()[-2]), LONE_EVENTS + 3)]
    # An event ends where the next begins.
    publisher.write(graphs[0][0])
    *texts, last = ("".join(event[1:] + after[:1]) for event, after in pairwise(graphs))
    seconds = [timed(lambda: send(text)) for text in texts][1:]  # The first waits for the two to start.
    restarting = timed(server.crash_and_restart)
    resuming = timed(lambda: send(last))
    assert publisher.finish().status == consumer.finish(signal.SIGTERM).status == 0
    return seconds, restarting, resuming


def sync_seconds(folder: Path) -> float:
    """What the disk takes to sync a small append, which no durable server can beat."""
    with (folder / "probe").open("wb", buffering=0) as file:

        def append() -> None:
            file.write(bytes(1000))
            os.fdatasync(file.fileno())

        return statistics.median(timed(append) for _ in range(100))


@contextmanager
def new_server() -> Iterator[Server]:
    # Not in /tmp, which may be memory, where a sync costs nothing.
    with tempfile.TemporaryDirectory(dir=BUILD) as scratch:
        server = Server(Path(scratch))
        try:
            yield server
        finally:
            server.kill()


def throughput(passages: list[Passage], target: int | None) -> list[str]:
    events = EVENTS["building"]
    rate = events / statistics.median(one.elapsed for one in passages)
    costs = zip(*((one.server_cpu, one.publisher_cpu, one.consumer_cpu) for one in passages), strict=True)
    return [
        f"{rate:,.0f}",
        "" if target is None else f"{target:,}, {'met' if rate >= target else 'MISSED'}",
        *(f"{statistics.median(seconds) / events * 1e6:.1f}" for seconds in costs),
    ]


def through_a_server(settings: Settings) -> None:
    folder = workload("building", settings.subscriptions)
    knowledge, subscriptions, events = (folder / name for name in ("knowledge.ttl", "subscriptions.jsonl", "events.nq"))
    counted = run([OWLPOST, "match", "--count", "--knowledge", knowledge, "--subscriptions", subscriptions, events])
    notifications = json.loads(counted.output)["notifications"]
    streamed = ("-", "--format", "nquads")
    with new_server() as server:
        spread = spread_over_inboxes(subscriptions, server.folder / "spread.jsonl")
        loading = timed(lambda: server.run("load", knowledge))
        subscribing = timed(lambda: server.run("subscribe", spread))
        streams, files = [], []
        for _ in range(settings.repeats):
            streams.append(pass_events(server, events, notifications, *streamed))
            files.append(pass_events(server, events, notifications, events))
        lone, restarting, resuming = lone_events(server, events)
        sync = sync_seconds(server.folder)
    with new_server() as server:
        server.run("load", knowledge)
        server.run("subscribe", subscriptions)
        apart = [pass_events(server, events, notifications, *streamed) for _ in range(settings.repeats)]

    print_table(
        f"`building` through a server: {settings.subscriptions:,} subscriptions, "
        f"{notifications / EVENTS['building']:.1f} notifications an event",
        ["N-Quads from", "inboxes", "events a second", "target", "server (CPU µs an event)", "`publish`", "`listen`"],
        [
            ["standard input", f"{INBOXES}", *throughput(streams, TARGET_EVENTS_A_SECOND)],
            ["a file", f"{INBOXES}", *throughput(files, TARGET_EVENTS_A_SECOND)],
            ["standard input", f"{settings.subscriptions:,}", *throughput(apart, None)],
        ],
    )
    print_table(
        f"Other times, with {INBOXES} inboxes",
        ["what", "milliseconds"],
        [
            [what, f"{seconds * 1000:,.{0 if seconds > 0.1 else 2}f}"]
            for what, seconds in [
                ("`load`", loading),
                ("`subscribe`", subscribing),
                ("serving again after `kill -9`", restarting),
                ("then, until its clients have passed an event", resuming),
                ("one event, publisher to consumer: median", statistics.median(lone)),
                ("the same: 99th percentile", statistics.quantiles(lone, n=100)[98]),
                ("a bare sync of the disk", sync),
            ]
        ],
    )
    print_table(
        "Its size, with every notification acknowledged",
        ["events so far", "memory (MiB)", "disk (MiB)"],
        [
            [f"{2 * n * EVENTS['building']:,}", f"{last.memory_bytes >> 20}", f"{last.disk_bytes >> 20}"]
            for n, last in enumerate(files, 1)
        ],
    )
