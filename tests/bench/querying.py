"""One-off queries on a million triples, against Oxigraph."""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import knowledge_data
import measure

TRIPLES = 1_000_000
PEER_SECONDS = 3  # For each query.
PROLOGUE = f"PREFIX : <{knowledge_data.NS}> PREFIX rdfs: <{knowledge_data.RDFS}> "
QUERIES = {
    "one resource": "SELECT * { :sensor77 ?p ?o }",
    "star, filtered": "SELECT * { ?s a :Thermometer ; rdfs:label ?l ; :madeBy ?m ; :threshold ?t "
                      "FILTER(?t > 90) }",
    "chain": "SELECT ?s ?b { ?s :locatedIn ?r . ?r :onFloor ?f . ?f :partOf ?b . "
             "?s :status :faulty }",
    "self-join": "SELECT ?a ?b { ?a :locatedIn ?r ; :madeBy ?m . ?b :locatedIn ?r ; :madeBy ?m "
                 "FILTER(?a != ?b) }",
    "optional": "SELECT ?r ?s { ?r a :Room OPTIONAL { ?s :locatedIn ?r ; :status :faulty } }",
    "minus": "SELECT ?r { ?r a :Room MINUS { ?s :locatedIn ?r ; a :SmokeDetector } }",
    "not exists": "SELECT ?r { ?r a :Room "
                  "FILTER NOT EXISTS { ?s :locatedIn ?r ; a :SmokeDetector } }",
    "regex": "SELECT ?s { ?s :serial ?n FILTER REGEX(?n, 'a.*bc.*d$') }",
    "group": "SELECT ?m (AVG(?t) AS ?a) (MAX(?d) AS ?z) "
             "{ ?s :madeBy ?m ; :threshold ?t ; :installed ?d } GROUP BY ?m",
    "count all": "SELECT ?p (COUNT(DISTINCT ?o) AS ?n) { ?s ?p ?o } GROUP BY ?p",
    "subquery": "SELECT ?s { ?s :locatedIn ?r ; :threshold ?t "
                "{ SELECT ?r (MAX(?u) AS ?t) { ?x :locatedIn ?r ; :threshold ?u } GROUP BY ?r } }",
    "top 10": "SELECT ?s ?d { ?s :installed ?d } ORDER BY DESC(?d) ?s LIMIT 10",
    "full sort": "SELECT ?s ?n { ?s :serial ?n } ORDER BY ?n",
    "path, one end": "SELECT ?x { ?x (:locatedIn|:onFloor|:partOf)+ :building7 }",
    "path, no end": "SELECT (COUNT(*) AS ?n) { ?x (:locatedIn|:onFloor|:partOf)+ ?y }",
    "everything": "SELECT * { ?s ?p ?o }",
}


def time_each(command: list[Path | str], repeats: int) -> list[tuple[float, int]]:
    """For each query, the median of its CPU seconds, and its rows."""
    queries = "".join(f"{PROLOGUE}{query}\n" for query in QUERIES.values()) * repeats
    output = subprocess.run(command, input=queries, text=True, check=True, stdout=subprocess.PIPE)
    lines = [line.split() for line in output.stdout.splitlines()]
    runs = [lines[n::len(QUERIES)] for n in range(len(QUERIES))]
    return [(statistics.median(float(run[0]) for run in same), int(same[0][1])) for same in runs]


def queries(settings: measure.Settings) -> None:
    if not measure.PEER_PYTHON.exists():
        print("\nThe query benchmark needs pyoxigraph, which ./dev installs with micromamba.")
        return
    data = knowledge_data.campus(TRIPLES)
    theirs = time_each([measure.PEER_PYTHON, measure.HERE / "query_peer.py", data,
                        str(PEER_SECONDS)], settings.repeats)
    ours = time_each([measure.BUILD / "tests/bin/query_bench", data], settings.repeats)
    rows = []
    for name, (seconds, count), (peer_seconds, peer_count) in zip(QUERIES, ours, theirs,
                                                                  strict=True):
        if peer_count not in (count, -1):
            sys.exit(f"{name}: {count} rows, but Oxigraph gives {peer_count}")
        peer_time = f"{peer_seconds * 1e3:.2f}" if peer_count >= 0 else f"over {PEER_SECONDS}000"
        rows.append([name, f"{count:,}", f"{seconds * 1e3:.2f}", peer_time,
                     measure.verdict(seconds / peer_seconds, 1)])

    with tempfile.NamedTemporaryFile("w", suffix=".rq") as query:
        query.write(PROLOGUE + QUERIES["chain"])
        query.flush()
        whole, loading = measure.medians(
            settings.repeats,
            lambda: measure.run([measure.OWLPOST, "query", "--knowledge", data,
                                 query.name]).cpu_seconds,
            lambda: measure.run([measure.PEER_PYTHON, "-c", "import pyoxigraph, sys; "
                                 "pyoxigraph.Store().bulk_load(path=sys.argv[1])",
                                 data]).cpu_seconds)
    rows.append(["`owlpost query` whole, with reasoning, against loading alone", "",
                 f"{whole * 1e3:.0f}", f"{loading * 1e3:.0f}", measure.verdict(whole / loading, 1)])
    measure.print_table(f"Queries on {TRIPLES:,} triples, in ms of CPU",
                        ["query", "rows", "owlpost", "Oxigraph", "ratio"], rows)
