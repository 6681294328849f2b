"""Does what query/query_bench.cc does, in Oxigraph's in-memory store.

Usage: query_peer.py KNOWLEDGE SECONDS < QUERIES. A query that takes longer gives -1 rows.
"""

import os
import signal
import sys
import time

import pyoxigraph


def main() -> None:
    store = pyoxigraph.Store()
    store.bulk_load(path=sys.argv[1])
    limit = float(sys.argv[2])
    for query in sys.stdin.readlines():
        if os.fork() == 0:  # A query cannot be interrupted, but its process can.
            for _ in range(2):  # The first run pays for the pages that the fork left shared.
                signal.setitimer(signal.ITIMER_PROF, limit)
                start = time.thread_time()  # An armed timer makes the process clock coarse.
                rows = store.query(query).serialize(format=pyoxigraph.QueryResultsFormat.TSV)
            print(time.thread_time() - start, rows.count(b"\n") - 1, flush=True)
            os._exit(0)
        _, status = os.wait()
        if os.waitstatus_to_exitcode(status) == -signal.SIGPROF:
            print(limit, -1, flush=True)
        elif status != 0:
            sys.exit(f"Oxigraph failed on {query}")


if __name__ == "__main__":
    main()
