"""The store as a graph database, through `owlpost serve` with OWL reasoning, on a real disk."""

import json
import subprocess
import tempfile
from pathlib import Path

from knowledge_data import campus
from measure import BUILD, OWLPOST, PEER_PYTHON, Settings, print_table, run, verdict
from server import Server, disk_bytes, memory_bytes, new_server, sync_seconds, timed

SMALL_TRIPLES = 10_000

# Timed from inside, so that starting Python does not count against it.
BULK_LOAD = """
import sys, time, pyoxigraph
store = pyoxigraph.Store(sys.argv[2])
start = time.perf_counter()
store.bulk_load(path=sys.argv[1], format=pyoxigraph.RdfFormat.N_TRIPLES)
print(time.perf_counter() - start)
"""


def oxigraph_load_seconds(data: Path) -> float:
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        return float(run([PEER_PYTHON, "-c", BULK_LOAD, data, folder]).output)


def peak_memory_bytes(server: Server) -> int:
    status = Path(f"/proc/{server.process.child.pid}/status").read_text()
    return 1024 * int(status.partition("VmHWM:")[2].split()[0])


def measure_store(server: Server, triples: int) -> dict[str, float]:
    data = campus(triples)
    figures = {"load": timed(lambda: server.run("load", data))}
    figures["memory"] = memory_bytes(server) / 1e6
    figures["peak"] = peak_memory_bytes(server) / 1e6
    figures["disk"] = disk_bytes(server) / 1e6
    figures["sync"] = 1e6 * sync_seconds(server.folder)
    driver = BUILD / "tests/bin/transactions_bench"
    figures.update(json.loads(run([driver, server.address, str(triples // 10)]).output))

    server.kill()
    figures["restart"] = timed(server.start)
    figures["memory again"] = memory_bytes(server) / 1e6
    assert sum(graph["statements"] for graph in server.run("graphs").records()) == triples
    export: list[str | Path] = [OWLPOST, "export", "--server", server.address]
    nowhere = subprocess.DEVNULL
    figures["export"] = timed(lambda: subprocess.check_call(export, stdout=nowhere, stderr=nowhere))
    figures["backup"] = timed(lambda: server.run("backup", "backup"))
    restore = [server.folder / "backup", "--data", server.folder / "restored"]
    figures["restore"] = timed(lambda: run([OWLPOST, "restore", *map(str, restore)]))
    return figures


def measure_size(triples: int) -> dict[str, float]:
    with new_server() as server:
        return measure_store(server, triples)


def knowledge(settings: Settings) -> None:
    small, large = measure_size(SMALL_TRIPLES), measure_size(settings.triples)
    rows = {
        "load": "`load`: parse, sync and reason (s)",
        "restart": "restart after kill -9 (s)",
        "memory": "memory after the load (MB)",
        "peak": "memory at its peak (MB)",
        "memory again": "memory after the restart (MB)",
        "disk": "disk (MB)",
        "sync": "one sync of this disk, for comparison (µs)",
        "patch": "a one-triple patch, synced and in force (µs)",
        "update": "an update that reads and replaces a value (µs)",
        "rate": "patches a second, from 8 writers",
        "query": "a query of three patterns and ten rows (µs)",
        "export": "`export` (s)",
        "backup": "`backup` (s)",
        "restore": "`restore` (s)",
    }
    print_table(
        "The store",
        ["", f"{SMALL_TRIPLES:,} triples", f"{settings.triples:,} triples"],
        [
            [label, *(f"{one[key]:,.{2 if one[key] < 100 else 0}f}" for one in (small, large))]
            for key, label in rows.items()
        ],
    )
    print(f"\nA patch, large store over small: {verdict(large['patch'] / small['patch'], 2)}.")
    if not PEER_PYTHON.exists():
        print("Oxigraph is absent: install micromamba, and `./dev bench` gets it from conda-forge.")
        return
    peer = oxigraph_load_seconds(campus(settings.triples))
    print(f"Oxigraph's bulk loader takes {peer:.2f} s; ours over it: {verdict(large['load'] / peer, 1)}.")
