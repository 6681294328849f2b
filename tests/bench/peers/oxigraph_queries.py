"""Times queries in Oxigraph, in memory:  oxigraph_queries.py CAMPUS.nt < QUERIES.json

Prints [rows, CPU microseconds] for each. Oxigraph does not reason, so it is given the inferred types first.
"""

import json
import sys
import time

import pyoxigraph


def main() -> None:
    queries = json.load(sys.stdin)
    store = pyoxigraph.Store()
    store.bulk_load(path=sys.argv[1], format=pyoxigraph.RdfFormat.N_TRIPLES)
    store.update("INSERT { ?s a ?d } WHERE { ?c <http://www.w3.org/2000/01/rdf-schema#subClassOf> ?d . ?s a ?c }")
    results = []
    for query in queries:
        start = time.process_time()
        rows = sum(1 for _ in store.query(query))
        results.append([rows, (time.process_time() - start) * 1e6])
    print(json.dumps(results))


if __name__ == "__main__":
    main()
