"""Users' jobs give their expected notifications, with and without a server."""

import shlex
import subprocess
import sys
import unittest
from pathlib import Path

from harness import PATIENCE_SECONDS, ROOT, SHARED, Case, Word, binary, briefly, main, needs_shared

THROUGH_SERVER: list[Word] = [sys.executable, "-B", Path(__file__).with_name("match_through_server.py")]


def output_of(*command: Word) -> str:
    ended = subprocess.run(command, capture_output=True, text=True, timeout=4 * PATIENCE_SECONDS)
    if ended.returncode != 0:
        raise AssertionError(f"status {ended.returncode}:\n{ended.stdout}{ended.stderr}")
    return ended.stdout


@needs_shared
class ScenariosTest(unittest.TestCase):
    def check(self, *command: Word) -> None:
        checker = [sys.executable, str(SHARED / "tools/check_scenarios.py")]
        report = output_of(*checker, "--command", shlex.join(map(str, command)), SHARED / "scenarios")
        self.assertRegex(report, r"\n[1-9]\d* passed, 0 failed\n")

    def test_offline(self) -> None:
        self.check(binary())

    def test_through_a_server(self) -> None:
        self.check(*THROUGH_SERVER)

    def test_through_shards_that_recovered_from_storage(self) -> None:
        self.check(*THROUGH_SERVER, "--shards", "3", "--restart")


class UnlistedTypesTest(Case):
    def test_whatever_is_only_said_to_be_a_thing_is_one(self) -> None:
        server = self.serve()
        server.load(":stored a owl:Thing .")
        server.subscribe("new", "SELECT ?x { ?x a owl:Thing FILTER(?x = :a) }", "--payload", "expanded")
        server.subscribe("old", "SELECT ?x { :go :n 1 . ?x a owl:Thing FILTER(?x != :go) }")
        server.publish(":a a owl:Thing", ":go :n 1")
        new, old = server.drain("--full").records()
        self.assertEqual(briefly([new, old]),
                         ["urn:e1 new http://example.org/a", "urn:e2 old http://example.org/stored"])
        self.assertEqual(new.get("payload", ""), "")


class ExamplesTest(Case):
    def test_the_cpp_client_hears_of_the_hot_reading(self) -> None:
        program = binary().parent / "examples/bin/cpp_client_example"
        self.assertEqual(output_of(program, self.serve().address), "e2 reads 31.5\n")

    def test_the_demo_fires_only_for_the_hot_reading_in_the_inferred_place(self) -> None:
        shown = output_of(ROOT / "examples/demo/run", binary())
        fired = [line for line in shown.splitlines() if " matched " in line]
        self.assertEqual([line.strip() for line in fired], ["overheating matched urn:reading:3"])
        self.assertIn("published 3 events, which made 1 notification", shown)
        self.assertRegex(shown.partition(" matched ")[2], r":probe17 .*31\.5")


if __name__ == "__main__":
    main()
