"""`owlpost explain`, with and without a server."""

import json

from harness import PREFIXES, ROOT, Case, Result, Word, main, run

DEMO = ROOT / "examples/demo"
KNOWLEDGE = ":Probe rdfs:subClassOf :Sensor . :s1 a :Probe ."
HOT = "SELECT ?v { ?o :by ?s ; :value ?v . ?s a :Sensor FILTER(?v > 30) }"
EVENTS = "<urn:hot> { [] :by :s1 ; :value 31 } <urn:text> { [] :by :s1 ; :value '31' }"


class ExplainTest(Case):
    def setUp(self) -> None:
        super().setUp()
        self.write("knowledge.trig", PREFIXES + f"<urn:graph> {{ {KNOWLEDGE} }}")
        self.write("hot.rq", PREFIXES + HOT)
        self.write("events.trig", PREFIXES + EVENTS)

    def offline(self, *words: Word, status: int = 0) -> Result:
        return run("explain", "--knowledge", "knowledge.trig", *words, cwd=self.folder, status=status)

    def test_a_server_says_what_is_said_offline_and_delivers_nothing(self) -> None:
        server = self.serve()
        server.load(KNOWLEDGE)
        server.subscribe("hot", HOT)
        for event, shown in [("urn:hot", ":s1 a :Probe   [stored in <urn:graph>]"), ("urn:text", "is text")]:
            expected = self.offline("hot.rq", "events.trig", "--event", event).output
            self.assertIn(shown, expected)
            for subscription in ["hot", "hot.rq"]:
                explained = server.run("explain", subscription, "events.trig", "--event", event)
                self.assertEqual(explained.output, expected)
        self.assertEqual(server.backlogs(), {"box": 0})
        missing = server.run("explain", "cold", "events.trig", "--event", "urn:hot", status=1)
        self.assertIn("cold", missing.messages)

    def test_json_has_the_rows_of_match_and_the_proofs(self) -> None:
        [answer] = self.offline("hot.rq", "events.trig", "--event", "urn:hot", "--output", "json").records()
        match = ["match", "--knowledge", "knowledge.trig", "--subscriptions", "hot.rq", "events.trig"]
        [notification] = run(*match, cwd=self.folder).records()
        self.assertEqual({key: answer[key] for key in notification}, notification)
        sensor = answer["statements"][answer["solutions"][0]["evidence"][2]["statement"]]
        self.assertEqual(sensor["rule"], "cax-sco")
        self.assertEqual([answer["statements"][n]["origin"] for n in sensor["premises"]], ["stored", "axiom"])

    def test_a_dropped_key_is_blamed_only_on_its_own_line(self) -> None:
        terms = {"value": "http://example.org/value", "by": {"@id": "http://example.org/by", "@type": "@id"}}
        self.write("context.json", json.dumps({"@context": terms}))
        lines = [{"by": "http://example.org/s1", "Value": 31}, {"by": "http://example.org/s1"}]
        self.write("events.jsonl", "".join(json.dumps(line) + "\n" for line in lines))
        for line, causes in [("1", ["dropped-key"]), ("events.jsonl:2", [])]:
            flags = ["--context", "context.json", "--event", line, "--output", "json"]
            [answer] = self.offline("hot.rq", "events.jsonl", *flags).records()
            self.assertEqual([cause["kind"] for cause in answer["causes"]], causes)

    def test_it_says_what_to_choose_and_what_is_wrong(self) -> None:
        self.write("both.jsonl", "".join(json.dumps({"name": n, "query": "ASK {}"}) + "\n" for n in "ab"))
        self.write("bad.rq", "SELECT * { ?s ?p }")
        for words, status, message in [
            ("hot.rq events.trig", 1, "choose with --event among urn:hot, urn:text"),
            ("hot.rq events.trig --event urn:cold", 1, "no event 'urn:cold'; it has urn:hot, urn:text"),
            ("both.jsonl events.trig", 1, "choose with --name among a, b"),
            ("bad.rq events.trig", 1, "bad.rq: line 1, column 18"),
            ("- -", 2, "only one input"),
        ]:
            self.assertIn(message, self.offline(*words.split(), status=status).messages)
        chosen = self.offline("both.jsonl", "events.trig", "--name", "b", "--event", "urn:hot")
        self.assertIn("b does not fire on urn:hot", chosen.output)

    def test_the_manual_shows_real_output(self) -> None:
        manual = (ROOT / "docs/explain.md").read_text()
        for event in ["urn:reading:2", "urn:reading:3"]:
            files = ["--knowledge", "building.ttl", "overheating.rq", "readings.trig"]
            self.assertIn(run("explain", *files, "--event", event, cwd=DEMO).output, manual)


if __name__ == "__main__":
    main()
