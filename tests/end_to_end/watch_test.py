"""`owlpost watch`, as a user runs it."""

import signal

from harness import PREFIXES, Case, Record, main

INTEGER = "http://www.w3.org/2001/XMLSchema#integer"


def iri(name: str) -> Record:
    return {"type": "uri", "value": "http://example.org/" + name}


class Watch(Case):
    def test_prints_the_first_rows_then_each_change_and_rides_out_a_crash(self) -> None:
        server = self.serve()
        query = self.write("vans.rq", PREFIXES + "SELECT * { ?s a :Van OPTIONAL { ?s :route ?r } }")
        watch = self.spawn(server, "watch", query)
        self.assertEqual(watch.records(1), [{"revision": 0, "added": [], "removed": []}])

        server.load(":Minivan rdfs:subClassOf :Van . :a a :Minivan .")
        parked = {"s": iri("a")}
        self.assertEqual(watch.records(1), [{"revision": 1, "added": [parked], "removed": []}])

        server.crash_and_restart()
        server.run("update", "-", stdin=PREFIXES + "INSERT DATA { :a :route 5 }")
        routed = {**parked, "r": {"type": "literal", "value": "5", "datatype": INTEGER}}
        self.assertEqual(watch.records(1), [{"revision": 2, "added": [routed], "removed": [parked]}])

        ended = watch.finish(signal.SIGINT)
        self.assertEqual((ended.status, ended.output), (0, ""))

    def test_prints_a_large_result_as_one_line_and_ends_when_idle(self) -> None:
        server = self.serve()
        server.load("".join(f":s{n} :n {n} . " for n in range(150)))
        query = PREFIXES + "SELECT ?a { ?a :n ?x . ?b :n ?y }"
        (snapshot,) = server.run("watch", "-", "--idle", "0.1", stdin=query).records()
        self.assertEqual(len(snapshot["added"]), 150 * 150)
        self.assertEqual(snapshot["added"].count({"a": iri("s7")}), 150)

    def test_says_why_it_refuses_or_ends_a_query(self) -> None:
        server = self.serve("--max-live-steps", "20000", "--max-live-memory", "1")
        server.load("".join(f":s{n} :n {n} ; :text '{'x' * 9000}' . " for n in range(200)))
        cases = {
            "SELECT * {\n?s ?p }": "q.rq: line 2, column 7",
            "ASK { ?s ?p ?o }": "must be a SELECT",
            "SELECT * { ?s :at ?t FILTER(?t > NOW()) }": "cannot call NOW()",
            "SELECT (COUNT(*) AS ?c) { ?a :n ?x . ?b :n ?y }": "more than 20000 steps",
            "SELECT * { ?s :text ?t }": "more than 1 MiB",
        }
        for query, error in cases.items():
            result = server.run("watch", self.write("q.rq", PREFIXES + query), status=1)
            self.assertIn(error, result.messages)
            self.assertEqual(result.output, "")


if __name__ == "__main__":
    main()
