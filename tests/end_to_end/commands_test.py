"""What each command that talks to a server prints, and how it fails."""

import json
import os
import socket
from unittest import mock

from harness import PREFIXES, Case, briefly, main, run

VALUES = "SELECT ?v { ?o :value ?v }"


class UsageTest(Case):
    def test_wrong_usage_is_status_2(self) -> None:
        cases: list[tuple[list[str], str]] = [
            ([], "Subcommands"),
            (["lisen"], "lisen"),
            (["load"], "FILE is required"),
            (["subscribe", "a.rq", "--payload", "all"], "--payload"),
            (["unsubscribe"], "NAME is required"),
            (["publish", "a.nq", "--server", ""], "--server: '' is not HOST:PORT"),
            (["listen"], "takes one of"),
            (["listen", "box", "--query", "a.rq"], "takes one of"),
            (["listen", "box", "--payload", "none"], "go with --query"),
            (["listen", "box", "--max", "-1"], "--max"),
            (["listen", "box", "--idle", "soon"], "--idle"),
            (["listen", "box", "--output", "xml"], "--output"),
            (["expand", "a.ttl", "--format", "csv"], "--format: unknown format"),
            (["expand", "a.ttl", "--base", "here"], "--base"),
            (["match", "--subscriptions", "-", "--format", "trig", "-"], "only one input"),
            (["load", "-", "-"], "only one input"),
            (["context"], "subcommand is required"),
            (["serve", "--reasoning", "dl"], "--reasoning"),
        ]
        for words, message in cases:
            with self.subTest(words):
                result = run(*words, status=2, cwd=self.folder)
                self.assertIn(message, result.messages)
                self.assertEqual(result.output, "")

    def test_says_how_to_start_a_server_if_there_is_none(self) -> None:
        with socket.socket() as unheard:
            unheard.bind(("127.0.0.1", 0))
            address = f"127.0.0.1:{unheard.getsockname()[1]}"
            result = run("subscriptions", "--server", address, status=1)
        self.assertIn(f"cannot reach a server at {address}; start one with `owlpost serve`", result.messages)

    def test_the_environment_can_name_the_server(self) -> None:
        server = self.serve()
        server.subscribe("values", VALUES)
        with mock.patch.dict(os.environ, OWLPOST_SERVER=server.address):
            self.assertEqual(run("subscriptions").records()[0]["name"], "values")
        with mock.patch.dict(os.environ, OWLPOST_SERVER=""):
            self.assertIn("OWLPOST_SERVER is empty", run("subscriptions", status=2).messages)
            server.run("subscriptions")


class MatchTest(Case):
    def test_large_results_keep_their_order_on_any_number_of_threads(self) -> None:
        facts = self.write("facts.ttl", PREFIXES + f':s :text "{"x" * 40_000}" .')
        query = self.write("q.rq", PREFIXES + "SELECT ?t { ?o :by ?s . ?s :text ?t }")
        ids = [f"urn:e{n}" for n in range(600)]
        events = self.write("e.trig", PREFIXES + "".join(f"<{one}> {{ :o :by :s }}\n" for one in ids))
        for threads in ("1", "3"):
            words = ["--knowledge", facts, "--subscriptions", query, "--threads", threads, events]
            self.assertEqual([one["event"] for one in run("match", *words, cwd=self.folder).records()], ids)


class LoadTest(Case):
    def test_a_file_replaces_its_own_graph_or_the_one_named(self) -> None:
        server = self.serve()
        server.subscribe("where", "SELECT ?g ?v { ?s :asks [] GRAPH ?g { ?s :value ?v } } ORDER BY ?v")
        own = (self.folder / "a.ttl").resolve().as_uri()
        for text, flags, expected in [
            (":s :value 1 .", "", f"{own} 1"),
            (":s :value 2 .", "", f"{own} 2"),
            (":s :value 3 .", "--graph urn:g", f"{own} 2 urn:g 3"),
            ("<urn:g> { :s :value 4 }", "--format trig", "urn:g 4"),
        ]:
            loaded = server.run("load", self.write("a.ttl", PREFIXES + text), *flags.split())
            self.assertIn("loaded 1 statement (", loaded.messages)
            self.assertEqual(server.fire(":s :asks true"), [f"urn:e1 where {expected}"])

    def test_reports_what_is_unused_missing_or_contradictory(self) -> None:
        result = self.serve().load(
            "<urn:o> owl:imports <urn:absent> . :Hot owl:disjointWith :Cold . :x a :Hot, :Cold ."
            ":Pet rdfs:subClassOf [ owl:unionOf (:Cat :Dog) ] ."
        )
        for message in ("not used in full", "import not loaded: .*urn:absent", r"contradiction \(cax-dw\)"):
            self.assertRegex(result.messages, message)

    def test_long_literals_may_add_up_to_more_than_a_request(self) -> None:
        facts = "".join(f'<urn:s> <urn:p> "{n:0100000}" .\n' for n in range(700))
        self.assertIn("loaded 700 statements", self.serve().run("load", self.write("long.nt", facts)).messages)

    def test_ontologies_that_import_each_other_both_apply(self) -> None:
        server = self.serve()
        ontology = "<urn:{0}> a owl:Ontology ; owl:imports <urn:{1}> . :{0} rdfs:subClassOf :{2} ."
        files = [self.write(f"{n[0]}.ttl", PREFIXES + ontology.format(*n)) for n in ("abb", "bac")]
        self.assertNotIn("import", server.run("load", *files).messages)
        server.subscribe("c", "ASK { ?s a :c }")
        self.assertEqual(server.fire(":x a :a"), ["urn:e1 c"])

    def test_a_failed_load_names_the_place_and_changes_nothing(self) -> None:
        server = self.serve()
        server.load(":Canoe rdfs:subClassOf :Boat .")
        server.subscribe("boats", "ASK { ?s a :Boat }")
        good = self.write("good.ttl", PREFIXES + ":Kayak rdfs:subClassOf :Boat .")
        for name, message in [
            (self.write("bad.ttl", PREFIXES + "\n:a :b :c .\n:a ex:b :c ."), r"bad.ttl: line 3, column \d+: .*ex:"),
            (self.write("bad.nt", "<urn:a> <urn:b> <urn:c> .\n<urn:a> <b c> ."), r"bad.nt: line 2, column \d+"),
            (self.write("special.nq", "<urn:a> <urn:b> <urn:c> <urn:owlpost:event> ."), "urn:owlpost:event"),
            (self.write("notes.txt", ""), "notes.txt: .*--format"),
            ("absent.ttl", "absent.ttl: .*No such file"),
        ]:
            with self.subTest(name):
                self.assertRegex(server.run("load", good, name, "--graph", "urn:graph", status=1).messages, message)
        self.assertEqual(server.fire(":a a :Kayak", ":a a :Canoe"), ["urn:e2 boats"])


class SubscribeTest(Case):
    def test_takes_a_file_a_folder_or_lines_and_is_safe_to_repeat(self) -> None:
        server = self.serve()
        for name in ("one.rq", "rules/two é.rq", "rules/three.RQ"):
            self.write(name, PREFIXES + VALUES)
        self.write("more.jsonl", json.dumps({"name": "four", "query": PREFIXES + VALUES}))
        paths = ["one.rq", "rules", "more.jsonl"]
        first = server.run("subscribe", *paths).messages
        self.assertIn("one: indexed by <http://example.org/value>", first)
        self.assertIn("4 subscriptions in force (4 new, 0 replaced, 0 unchanged)", first)
        self.write("one.rq", PREFIXES + "ASK { ?s :other ?o }")
        self.assertIn("(0 new, 1 replaced, 3 unchanged)", server.run("subscribe", *paths).messages)
        server.publish(":o :value 1")
        self.assertEqual(server.backlogs(), {"four": 1, "one": 0, "three": 1, "two é": 1})

    def test_a_listing_subscribes_another_server_to_the_same(self) -> None:
        first, second = self.serve(), self.serve()
        first.subscribe("a", "ASK { ?s <p> ?o }", "--payload", "none", "--base", "http://example.org/")
        first.subscribe("b", VALUES, inbox="other")
        listing = first.run("subscriptions")
        self.assertEqual(
            [(one["name"], one["inbox"], one["payload"]) for one in listing.records()],
            [("a", "box", "none"), ("b", "other", "event")],
        )
        second.run("subscribe", "-", stdin=listing.output)
        self.assertEqual(second.run("subscriptions").output, listing.output)
        self.assertEqual(second.fire(":o :p 1"), ["urn:e1 a"])
        self.assertEqual(len(second.run("subscriptions", "--prefix", "b").records()), 1)
        self.assertRegex(second.run("subscriptions", "--output", "table").output, r"\nb +other +event +PREFIX")

    def test_warns_of_what_is_probably_not_meant(self) -> None:
        server = self.serve("--shards", "2")
        server.load("<http://example.org/> a owl:Ontology . :Sensor a owl:Class . :value a owl:DatatypeProperty .")
        for query, warning in [
            ("ASK { ?s a :Senser }", "Senser.*Sensor"),
            ("ASK { GRAPH <urn:owlpost:knowledge> { ?s a :Sensor } }", "never fire"),
            ("SELECT * { ?s ?p ?o }", "slow lane"),
        ]:
            with self.subTest(query):
                self.assertRegex(server.subscribe("odd", query).messages, f"odd: warning: .*{warning}")
                self.assertRegex(server.run("subscriptions", "odd").messages, f"odd: warning: .*{warning}")
        self.assertNotIn("warning", server.subscribe("fine", "ASK { ?s a :Sensor ; :value ?v }").messages)

    def test_a_failed_subscribe_names_the_place_and_changes_nothing(self) -> None:
        server = self.serve()
        good = self.write("good.rq", PREFIXES + VALUES)
        lines = '{"name": "a", "query": "ASK { ?s ?p 1 }"}\n'
        for name, text, message in [
            ("bad.rq", "SELECT * {\n  ?s ex:p ?o }", "bad.rq: line 2, column 6: unknown prefix 'ex:'"),
            ("far.rq", "ASK { SERVICE <urn:x> { ?s ?p ?o } }", "far.rq: .*SERVICE"),
            ("from.rq", "ASK FROM <urn:x> { ?s ?p ?o }", "from.rq: .*FROM"),
            ("about.rq", "DESCRIBE <urn:x>", "about.rq: .*DESCRIBE"),
            ("cut.jsonl", lines + '{"name": "b", "query": "ASK {"}', r"cut.jsonl: line 2 \(b\): line 1, column 6"),
            ("twice.jsonl", lines * 2, "twice.jsonl: line 2 .*same name"),
            ("sub/good.rq", "ASK { ?s ?p 1 }", "sub/good.rq: its name is given twice"),
            ("kind.jsonl", lines.replace("{", '{"payload": "all", ', 1), "kind.jsonl: line 1.*payload"),
        ]:
            with self.subTest(name):
                self.assertRegex(server.run("subscribe", good, self.write(name, text), status=1).messages, message)
        self.assertEqual((server.run("subscriptions").output, server.backlogs()), ("", {}))
        self.assertIn("bad.rq: line 2, column 6", server.run("listen", "--query", "bad.rq", status=1).messages)

    def test_unsubscribing_is_all_or_none_and_leaves_the_inbox(self) -> None:
        server = self.serve()
        server.subscribe("values", VALUES)
        failed = server.run("unsubscribe", "values", "absent", status=1)
        self.assertIn("there is no subscription named 'absent'", failed.messages)
        server.publish(":o :value 1")
        server.run("unsubscribe", "values")
        self.assertEqual(server.backlogs(), {"box": 1})
        server.run("inboxes", "delete", "box")
        for words in (["listen", "box"], ["inboxes", "delete", "box"]):
            self.assertIn("there is no inbox 'box'", server.run(*words, status=1).messages)


class PublishTest(Case):
    def test_an_event_has_the_id_that_its_file_gives_it(self) -> None:
        server = self.serve()
        server.subscribe("values", VALUES)
        value = "http://example.org/value"
        files = {
            "a b.ttl": f"\ufeff{PREFIXES} :o :value 1 .",
            "b.nq": f'<urn:o> <{value}> "2" <urn:g> .\r\n<urn:o> <{value}> "3" .\r\n<urn:o> <urn:p> "x" <urn:g> .',
            "c.jsonld": json.dumps({value: 4}),
            "d.jsonl": f"{json.dumps({value: 5})}\n\n{json.dumps({value: 6})}",
            "e.rdf": '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://example.org/">'
            "<r:Description><value>7</value></r:Description></r:RDF>",
        }
        result = server.run("publish", *(self.write(*file) for file in files.items()))
        self.assertEqual(result.output, "")
        self.assertEqual(result.messages, "owlpost: published 7 events, which made 7 notifications\n")
        ids = ["a b.ttl", "urn:g", "b.nq", "c.jsonld", "d.jsonl:1", "d.jsonl:3", "e.rdf"]
        self.assertEqual(briefly(server.drain().records()), [f"{id} values {n}" for n, id in enumerate(ids, 1)])

    def test_a_bad_event_in_a_stream_fails_alone(self) -> None:
        server = self.serve()
        server.subscribe("values", VALUES)
        quad = '<urn:o> <http://example.org/value> "{0}" <urn:{0}> .\n'
        line = '{{"http://example.org/value": {0}}}\n'
        for form, text, ids in [
            ("nquads", quad.format(1) + quad.format(2).replace("urn:o", "a b") + quad.format(3), ["urn:1", "urn:3"]),
            ("jsonl", line.format(1) + line.format("2,") + line.format(3), ["-:1", "-:3"]),
        ]:
            with self.subTest(form):
                result = server.run("publish", "-", "--format", form, stdin=text, status=1)
                self.assertRegex(result.messages, r"(?s)line 2, column \d+: .*published 2 events.*1 bad event")
                self.assertEqual([one["event"] for one in server.drain().records()], ids)

    def test_a_bad_file_fails_alone_and_a_missing_one_stops_it(self) -> None:
        server = self.serve()
        server.subscribe("values", VALUES)
        good, bad = self.write("good.ttl", PREFIXES + ":o :value 1 ."), self.write("bad.ttl", "\n<urn:o> <urn:p> .")
        result = server.run("publish", bad, good, "absent.ttl", good, status=1)
        self.assertRegex(result.messages, r"(?s)bad.ttl: line 2, column \d+.*published 1 event,.*absent.ttl")
        self.assertEqual(briefly(server.drain().records()), ["good.ttl values 1"])

    def test_a_contradiction_is_reported_and_matched_all_the_same(self) -> None:
        server = self.serve()
        server.load(":Hot owl:disjointWith :Cold . :x a :Hot .")
        server.subscribe("cold", "ASK { ?s a :Cold }")
        self.assertIn("event urn:e2: contradiction (cax-dw)", server.publish(":y a :Cold", ":x a :Cold").messages)
        self.assertEqual(briefly(server.drain().records()), ["urn:e1 cold", "urn:e2 cold"])


class ListenTest(Case):
    def test_prints_what_match_prints(self) -> None:
        server = self.serve()
        events = self.write("events.ttl", PREFIXES + ':o :value 31.5, "a\\n\\"é"@en-GB, [] .')
        for query in (
            "SELECT ?v ?unbound { ?o :value ?v FILTER(!isBlank(?v)) } ORDER BY STR(?v)",
            "ASK { ?o :value [] }",
            "CONSTRUCT { ?o :saw ?v } { ?o :value ?v FILTER isNumeric(?v) }",
        ):
            server.run("subscribe", self.write("q.rq", PREFIXES + query))
            for style in ("json", "table"):
                with self.subTest(query=query, style=style):
                    offline = run("match", "--subscriptions", "q.rq", events, "--output", style, cwd=self.folder)
                    server.run("publish", events)
                    self.assertEqual(server.run("listen", "q", "--max", "1", "--output", style).output, offline.output)
                    self.assertIn("events.ttl", offline.output)

    def test_a_table_has_prefixed_names(self) -> None:
        server = self.serve()
        server.subscribe("hot", "SELECT ?o ?v { ?o :value ?v }")
        server.publish(":o7 :value 31.5")
        self.assertRegex(server.drain("--output", "table").output, r"(?s)^hot matched urn:e1\n.*\s:o7\b.*31\.5")

    def test_reads_several_inboxes_and_ends_when_idle(self) -> None:
        server = self.serve()
        for name in "abc":
            server.subscribe(name, VALUES, inbox=name)
        server.publish(":o :value 1")
        heard = server.run("listen", "a", "c", "a", "--max", "2").records()
        self.assertCountEqual(briefly(heard), ["urn:e1 a 1", "urn:e1 c 1"])
        self.assertEqual(server.run("listen", "a", "c", "--idle", "0.1").output, "")
        self.assertEqual(server.backlogs(), {"a": 0, "b": 1, "c": 0})


class ContextTest(Case):
    URL = "https://example.org/context"

    def setUp(self) -> None:
        super().setUp()
        self.server = self.serve()
        self.server.subscribe("values", VALUES)
        self.context = json.dumps({"@context": {"v": "http://example.org/value"}})
        self.linked = self.write("linked.jsonld", json.dumps({"@context": self.URL, "v": 1}))

    def assert_unknown(self) -> None:
        for command in ("publish", "load"):
            refused = self.server.run(command, self.linked, status=1)
            self.assertRegex(refused.messages, f"linked.jsonld: .*owlpost context put {self.URL}")

    def test_a_registered_context_serves_until_it_is_deleted(self) -> None:
        server = self.server
        self.assert_unknown()
        server.run("context", "put", self.URL, self.write("c.jsonld", self.context))
        server.crash_and_restart()
        self.assertEqual(server.run("context", "list").output, self.URL + "\n")
        self.assertEqual(server.run("context", "get", self.URL).output, self.context + "\n")
        server.run("publish", self.linked)
        server.run("publish", self.write("plain.json", '{"v": 2}'), "--context", self.URL)
        self.assertEqual(briefly(server.drain().records()), ["linked.jsonld values 1", "plain.json values 2"])

        server.run("context", "delete", self.URL)
        self.assert_unknown()
        self.assertIn("no context is registered", server.run("context", "delete", self.URL, status=1).messages)

    def test_a_broken_context_is_refused_each_time(self) -> None:
        cut = self.write("cut.jsonld", self.context[:-10])
        for _ in range(2):
            refused = self.server.run("context", "put", self.URL, cut, status=1)
            self.assertRegex(refused.messages, r"cut.jsonld: .*line 1, column \d+")
            self.assert_unknown()
        self.assertEqual(self.server.backlogs(), {"box": 0})

    def test_dropped_keys_are_reported_and_no_triples_is_an_error(self) -> None:
        lines = '{"v": 1, "colour": "red"}\n{"colour": "blue"}\n{"v": 3}\n'
        context = self.write("c.jsonld", self.context)
        result = self.server.run("publish", self.write("e.jsonl", lines), "--context", context, status=1)
        self.assertEqual(result.messages.count('warning: the key "colour" is dropped'), 1)
        self.assertRegex(result.messages, "e.jsonl: line 2.*no triple")
        self.assertEqual(briefly(self.server.drain().records()), ["e.jsonl:1 values 1", "e.jsonl:3 values 3"])


if __name__ == "__main__":
    main()
