"""Updates, queries, graphs, exports and backups, through the binary."""

from harness import PREFIXES, Case, Result, Server, briefly, main, run

BUILDING = ":Thermometer rdfs:subClassOf :Sensor . :s1 a :Thermometer ; :in :hall ."
IN_LAB = "SELECT ?v { ?o :by ?s ; :value ?v . ?s a :Sensor ; :in :lab }"
MOVE = "WITH <urn:graph> DELETE { ?s :in :hall } INSERT { ?s :in :lab } WHERE { ?s :in :hall }"


def update(server: Server, text: str, *flags: str, status: int = 0) -> Result:
    return server.run("update", "-", *flags, stdin=PREFIXES + text, status=status)


def sizes(server: Server) -> dict[str, int]:
    return {one["graph"]: one["statements"] for one in server.run("graphs").records()}


def exported(server: Server, *flags: str) -> list[str]:
    return sorted(server.run("export", *flags).output.splitlines())


class Knowledge(Case):
    def test_an_update_changes_what_later_events_match(self) -> None:
        server = self.serve()
        server.load(BUILDING)
        server.subscribe("lab", IN_LAB)
        self.assertEqual(server.fire(":o :by :s1 ; :value 1"), [])
        moved = update(server, MOVE, "--if-revision", "1", "--author", "ada")
        self.assertIn("added 1 statement and removed 1 (revision 2", moved.messages)
        self.assertEqual(server.fire(":o :by :s1 ; :value 2"), ["urn:e1 lab 2"])
        server.crash_and_restart()
        self.assertEqual(server.fire(":o :by :s1 ; :value 3"), ["urn:e1 lab 3"])
        update(server, "DELETE DATA { :Thermometer rdfs:subClassOf :Sensor }")
        self.assertEqual(server.fire(":o :by :s1 ; :value 4"), [])

        stale = update(server, "DROP ALL", "--if-revision", "2", status=1)
        self.assertIn("at revision 3, not the expected 2", stale.messages)
        self.assertIn("line 2, column 1", update(server, "\nLOAD <urn:x>", status=1).messages)

    def test_a_server_prints_what_the_offline_query_prints(self) -> None:
        server = self.serve()
        file = self.write("k.trig", PREFIXES + BUILDING + ' :s1 :name "é\\n"@fr . :g { :s2 a :Sensor }')
        server.run("load", "-", "--format", "trig", stdin=(self.folder / file).read_text())
        for query in (
            "SELECT * { ?s a :Sensor OPTIONAL { ?s :name ?n } } ORDER BY ?s",
            "SELECT ?s { ?s a :Nothing }",
            "ASK { :s2 a :Sensor }",
            "CONSTRUCT { ?s :called ?n } { ?s :name ?n }",
        ):
            words = ["query", self.write("q.rq", PREFIXES + query)]
            for flags in ((), ("--no-union",), ("--output", "table"), ("--output", "csv")):
                offline = run(*words, *flags, "--knowledge", file, cwd=self.folder)
                self.assertEqual(server.run(*words, *flags).output, offline.output)
        server.run("query", "q.rq", "--reasoning", "none", status=2)

    def test_graphs_are_listed_exported_and_dropped(self) -> None:
        server = self.serve()
        update(server, "INSERT DATA { :a :p :b GRAPH <urn:g> { :a :p 'x\\ny', :c } }")
        self.assertEqual(sizes(server), {"": 1, "urn:g": 2})
        everything = exported(server)
        triple = "<http://example.org/a> <http://example.org/p> <http://example.org/c> ."
        self.assertEqual(exported(server, "--graph", "urn:g")[1:], [triple])
        self.assertIn("removed 2 statements", server.run("graphs", "drop", "urn:g").messages)
        self.assertEqual(sizes(server), {"": 1})
        server.run("graphs", "drop", status=2)
        for command in (["graphs", "drop"], ["export", "--graph"]):
            self.assertIn("there is no graph <urn:g>", server.run(*command, "urn:g", status=1).messages)
        server.run("graphs", "drop", "--unnamed")
        self.assertEqual(exported(server), [])
        server.run("load", "-", "--format", "nquads", stdin="\n".join(everything))
        self.assertEqual(exported(server), everything)

    def test_standard_input_replaces_the_unnamed_graph_only_with_triples(self) -> None:
        server = self.serve()
        update(server, "INSERT DATA { :a :p 1, 2 }")
        server.run("load", "-", "--format", "nquads", stdin="<urn:a> <urn:p> <urn:b> <urn:g> .")
        server.run("load", "-", "--format", "turtle", stdin="")
        self.assertEqual(sizes(server), {"": 2, "urn:g": 1})
        server.run("load", "-", "--format", "nquads", stdin="<urn:a> <urn:p> <urn:b> .")
        self.assertEqual(sizes(server), {"": 1, "urn:g": 1})

    def test_a_loaded_triple_that_is_deleted_and_inserted_stays_in_its_graphs(self) -> None:
        server = self.serve()
        server.load(":a :p 1, 2 .", "urn:g")
        server.load(":a :p 1 .", "urn:h")
        for text in (
            "DELETE DATA { :a :p 1 } ; INSERT DATA { :a :p 1 }",
            "DELETE { :a :p ?v } INSERT { :a :p 1, 2 } WHERE { :a :p ?v }",
        ):
            self.assertIn("added 0 statements and removed 0", update(server, text).messages)
        update(server, "DELETE DATA { GRAPH <urn:h> { :a :p 1 } } ; INSERT DATA { :a :p 1 }")
        self.assertEqual(sizes(server), {"": 1, "urn:g": 2})
        update(server, "DELETE DATA { :a :p 2 } ; DROP GRAPH <urn:g> ; INSERT DATA { :a :p 2 }")
        self.assertEqual(sizes(server), {"": 2})

    def test_a_load_is_whole_or_nothing_when_either_end_is_killed(self) -> None:
        server = self.serve()
        server.load(":old :p 1 .")
        lines = "".join(f'<urn:s{n}> <urn:p> "{n:0200}" .\n' for n in range(100_000))
        for victim in ("client", "server"):
            load = self.spawn(server, "load", "-", "--format", "ntriples", "--graph", "urn:graph")
            load.write(lines)  # Far more than a pipe holds, so the load is under way.
            if victim == "client":
                load.kill()
            else:
                server.crash_and_restart()
                self.assertEqual(load.finish().status, 1)
            self.assertEqual(sizes(server), {"urn:graph": 1})
        server.run("load", "-", "--format", "ntriples", "--graph", "urn:graph", stdin=lines)
        server.crash_and_restart()
        self.assertEqual(sizes(server), {"urn:graph": 100_000})


class Backup(Case):
    def restore(self, server: Server, file: str) -> None:
        server.kill()
        server.data = self.folder / "restored"
        run("restore", file, "--data", server.data, cwd=self.folder)
        server.start()

    def test_a_backup_brings_back_everything(self) -> None:
        server = self.serve()
        server.load(BUILDING + " :s1 :madeBy [ :name 'Acme' ] .")
        update(server, MOVE)
        server.run("context", "put", "urn:c", self.write("c.json", '{"@context": {"v": "urn:v"}}'))
        server.subscribe("lab", IN_LAB)
        server.publish(":o :by :s1 ; :value 1", ":o :by :s1 ; :value 2")
        server.run("listen", "box", "--max", "1")
        listings = [["export"], ["graphs"], ["subscriptions"], ["context", "get", "urn:c"]]
        before = [sorted(server.run(*words).output.splitlines()) for words in listings]
        server.run("backup", "all.backup")
        update(server, "DROP ALL")
        server.run("unsubscribe", "lab")

        self.restore(server, "all.backup")
        self.assertEqual([sorted(server.run(*words).output.splitlines()) for words in listings], before)
        server.publish(":o :by :s1 ; :value 3")
        waiting = server.drain("--full").records()
        self.assertEqual(briefly(waiting), ["urn:e2 lab 2", "urn:e1 lab 3"])
        self.assertEqual([one["sequence"] for one in waiting], [2, 3])

    def test_a_consumer_does_not_mistake_a_restored_inbox_for_the_one_it_knew(self) -> None:
        server = self.serve()
        server.subscribe("all", "SELECT ?v { ?o :value ?v }")
        server.run("backup", "all.backup")
        listener = self.spawn(server, "listen", "box")
        server.publish(":o :value 1")
        listener.records(1)
        self.restore(server, "all.backup")
        listener.messages.find("restored from a backup")
        self.assertEqual(listener.finish().status, 1)
        self.assertEqual(server.fire(":o :value 2"), ["urn:e1 all 2"])

    def test_a_tracker_does_not_resume_in_another_history_with_the_same_revision(self) -> None:
        server = self.serve()
        server.run("backup", "all.backup")
        update(server, "INSERT DATA { :a :p 'lost' }")
        tracker = self.spawn(server, "track")
        tracker.output.find("^A .*lost")
        address, server.address = server.address, "127.0.0.1:0"  # Out of the tracker's sight.
        self.restore(server, "all.backup")
        update(server, "INSERT DATA { :a :p 'new' }")
        server.address = address
        server.crash_and_restart()
        tracker.output.find("^D .*lost")
        tracker.output.find("^A .*new")

    def test_restore_refuses_a_bad_file_or_a_used_folder(self) -> None:
        server = self.serve()
        server.load(BUILDING)
        server.run("backup", "good")
        good = (self.folder / "good").read_bytes()
        for content, cause in (
            (good[:-20], "cut off"),
            (good.replace(b"Thermometer", b"Thermometre"), "damaged"),
            (b"", "not an owlpost backup"),
        ):
            (self.folder / "bad").write_bytes(content)
            refusal = run("restore", "bad", "--data", "new", cwd=self.folder, status=1)
            self.assertIn(cause, refusal.messages)
            self.assertFalse((self.folder / "new").exists())

        again = ["restore", str(self.folder / "good"), "--data", str(server.data)]
        self.assertIn("another owlpost server", run(*again, status=1).messages)
        self.assertIn("cannot write", server.run("backup", "nowhere/file", status=1).messages)
        server.kill()
        self.assertIn("already has data", run(*again, status=1).messages)


if __name__ == "__main__":
    main()
