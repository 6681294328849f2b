"""`owlpost check`, and `--classify` with and without a server."""

import os
import shutil
import sys
import unittest
from unittest import mock

from harness import PREFIXES, SHARED, Case, main, needs_shared, run

needs_konclude = unittest.skipUnless(shutil.which("Konclude"), "needs Konclude")

# Only reasoning by cases shows that a pet is an animal. Nothing is declared.
PETS = """
    :Pet rdfs:subClassOf [owl:unionOf (:Cat :Dog)] .
    :Cat rdfs:subClassOf :Animal ."""
DOGS = ":Dog rdfs:subClassOf :Animal . <urn:dogs> owl:imports <urn:nowhere> ."
DROPPED = "class hierarchy of --classify was dropped"


class Check(Case):
    def check(self, turtle: str, status: int) -> str:
        return run("check", "-", "--format", "turtle", stdin=PREFIXES + turtle, status=status).output

    def test_reports_what_it_read_and_what_it_cannot_use(self) -> None:
        lines = self.check(PETS + DOGS, 0).splitlines()
        self.assertRegex(lines[0], "^read 9 statements from 1 file")
        self.assertRegex(lines[1], r"^not used in full: owl:unionOf .*\(1\), such as .*/Pet> rdfs:subClassOf \[")
        self.assertRegex(lines[2], "^import not loaded: urn:nowhere")
        self.assertEqual(len(lines), 3)

    def test_fails_on_a_contradiction(self) -> None:
        report = self.check(":Cat owl:disjointWith :Dog . :rex a :Cat, :Dog .", 1)
        self.assertRegex(report, r"contradiction \(cax-dw\): .*/rex> a .*/Cat> and .*/rex> a .*/Dog>")

    @needs_shared
    def test_finds_no_contradiction_in_real_ontologies(self) -> None:
        for names in (
            ["brick/Brick-1.4.4.ttl", "brick/buildings/soda_brick.ttl"],
            ["brick/Brick-1.2.1.ttl", "brick/buildings/rice_brick.ttl"],
            ["sosa-ssn/sosa.ttl", "sosa-ssn/ssn.ttl", "sosa-ssn/ssn-system.ttl"],
            ["lubm/univ-bench.owl", "lubm/university0-0.owl"],
            ["pizza/pizza.owl", "prov-o/prov-o.ttl", "foaf/FOAF.rdf", "saref/saref.ttl"],
        ):
            with self.subTest(names[0]):
                classify = ["--classify"] if shutil.which("Konclude") else []
                result = run("check", *classify, *(SHARED / "real" / name for name in names))
                self.assertRegex(result.output, "^read ")


class Classify(Case):
    def classify_with(self, script: str | None, *flags: str) -> str:
        """What is said when `Konclude` is this shell script, or is missing."""
        if script:
            (self.folder / self.write("Konclude", f"#!/bin/sh\n{script}\n")).chmod(0o755)
        with mock.patch.dict(os.environ, PATH=str(self.folder), TMPDIR=str(self.folder)):
            words = ("check", "-", "--format", "turtle", "--classify", *flags)
            messages = run(*words, stdin=PREFIXES + PETS + DOGS, status=1).messages
        self.assertEqual(list(self.folder.glob("owlpost-*")), [])
        return messages

    def test_says_how_to_install_konclude(self) -> None:
        self.assertIn("apt-get install konclude", self.classify_with(None))

    def test_ends_konclude_at_its_time_limit(self) -> None:
        messages = self.classify_with("exec /bin/sleep 600", "--classify-seconds", "1")
        self.assertIn("did not finish within 1 s; raise --classify-seconds", messages)

    def test_ends_konclude_at_its_memory_limit(self) -> None:
        script = f"exec {sys.executable} -c 'import time; held = b\"x\" * 99_000_000; time.sleep(600)'"
        messages = self.classify_with(script, "--classify-megabytes", "64")
        self.assertIn("needs more than 64 MB; raise --classify-megabytes", messages)

    def test_shows_konclude_no_import(self) -> None:
        script = 'echo "{error} >> $(/bin/grep -ci -e import -e nowhere in.ofn) imports"'
        self.assertIn("Konclude failed: 0 imports", self.classify_with(script))

    @needs_konclude
    @needs_shared
    def test_a_margherita_is_a_vegetarian_pizza(self) -> None:
        pizza = SHARED / "real/pizza/pizza.owl"
        name = "<http://www.co-ode.org/ontologies/pizza/pizza.owl#{}>".format
        event = f":lunch a {name('Margherita')} ."
        expand = ("expand", "--knowledge", pizza, self.folder / self.write("event.ttl", PREFIXES + event))
        self.assertNotIn(name("VegetarianPizza"), run(*expand).output)
        self.assertIn(name("VegetarianPizza"), run(*expand, "--classify").output)

        server = self.serve()
        server.run("load", "--classify", pizza)
        server.subscribe("veggie", f"ASK {{ ?x a {name('VegetarianPizza')} }}")
        self.assertEqual(server.fire(event, f":dinner a {name('American')} ."), ["urn:e1 veggie"])

    @needs_konclude
    def test_the_hierarchy_lasts_until_the_schema_changes(self) -> None:
        server = self.serve()
        server.subscribe("animals", "ASK { ?x a :Animal }")
        server.load(DOGS, graph="urn:dogs")
        pets = self.write("pets.ttl", PREFIXES + PETS)

        def is_classified() -> bool:
            return server.fire(":rex a :Pet .") == ["urn:e1 animals"]

        for _ in range(2):
            self.assertNotIn(DROPPED, server.run("load", "--classify", pets).messages)
            self.assertTrue(is_classified())
        self.assertNotIn(DROPPED, server.load("<urn:data> a owl:Ontology . :tom a :Cat ; :likes (:fish) .").messages)
        server.crash_and_restart()
        self.assertTrue(is_classified())

        for change in (
            "DELETE WHERE { GRAPH ?g { ?cell <http://www.w3.org/1999/02/22-rdf-syntax-ns#first> :Dog } }",
            "DROP GRAPH <urn:dogs>",
        ):
            server.run("load", "--classify", pets)
            self.assertIn(DROPPED, server.run("update", self.write("change.ru", PREFIXES + change)).messages)
            self.assertFalse(is_classified())

    @needs_konclude
    def test_warns_of_a_class_that_can_have_no_member(self) -> None:
        schema = PETS + DOGS + ":Rock rdfs:subClassOf :Pet ; owl:disjointWith :Animal ."
        result = run("check", "-", "--format", "turtle", "--classify", stdin=PREFIXES + schema)
        self.assertIn("/Rock> can have no member", result.messages)

    @needs_konclude
    def test_an_inconsistent_schema_loads_nothing(self) -> None:
        server = self.serve()
        schema = self.write("schema.ttl", PREFIXES + "owl:Thing rdfs:subClassOf :A, [owl:complementOf :A] .")
        self.assertIn("inconsistent", server.run("load", "--classify", schema, status=1).messages)
        self.assertEqual(server.run("export").output, "")


if __name__ == "__main__":
    main()
