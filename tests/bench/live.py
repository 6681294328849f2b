"""What a transaction costs with many live queries, against running them again in Oxigraph."""

import json
import statistics
import subprocess
from collections import defaultdict

import following
from measure import HERE, PEER_PYTHON, Settings, print_table


def live_queries(settings: Settings) -> None:
    following.print_transaction_costs(settings, "live", "live queries")
    if not PEER_PYTHON.exists():
        print("\nOxigraph is not installed, so that comparison is left out.")
        return
    sample = [record for record in following.records(settings) if "query" in record]
    peer = subprocess.run([PEER_PYTHON, HERE / "peers/oxigraph_queries.py", following.campus_for(settings)],
                          input=json.dumps([record["query"] for record in sample]),
                          stdout=subprocess.PIPE, text=True, check=True)
    times = defaultdict(list)
    for record, (rows, micros) in zip(sample, json.loads(peer.stdout), strict=True):
        if rows != record["rows"]:
            raise SystemExit(f"Oxigraph has {rows} rows, and we have {record['rows']}, for {record['query']}")
        times[record["template"]].append(micros)
    means = {name: statistics.mean(values) for name, values in times.items()}
    ours = following.figures(settings, "live")
    ratios = {name: mean * ours["count"] / ours["many_spread"] for name, mean in means.items()}
    print_table(
        f"Running all {ours['count']:,} again in Oxigraph, from a sample of {len(sample):,}",
        ["if all were of this template", "µs a query", "times our transaction (at least 1,000)"],
        [[name, f"{means[name]:,.0f}", f"{ratio:,.0f}{'' if ratio >= 1000 else ': MISSED'}"]
         for name, ratio in ratios.items()])
