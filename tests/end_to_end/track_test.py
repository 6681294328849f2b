"""`owlpost track`, and the example that follows a floor."""

import re
import signal
import subprocess

from harness import PATIENCE_SECONDS, PREFIXES, Case, Lines, Process, Server, binary, main


def rows(patches: str) -> list[str]:
    """The added and deleted rows, shortened and sorted."""
    short = re.sub(r'<http://example.org/(\w*)>|"(\d+)"\^\^<\S+integer>', lambda m: m[1] or m[2], patches)
    return sorted(line.removesuffix(" .") for line in short.splitlines() if line[0] in "AD")


def next_patch(process: Process) -> str:
    first = len(process.output.taken)
    process.output.find(r"^TC \.$")
    return "".join(process.output.taken[first:])


def update(server: Server, text: str, *flags: str) -> None:
    server.run("update", "-", *flags, stdin=PREFIXES + text)


class TrackTest(Case):
    def test_prints_a_snapshot_and_then_each_change_through_a_crash(self) -> None:
        server = self.serve()
        track = self.spawn(server, "track", "--subject", "<http://example.org/a>")
        self.assertEqual(
            next_patch(track), 'H revision "0"^^<http://www.w3.org/2001/XMLSchema#integer> .\nTX .\nTC .\n')
        update(server, "INSERT DATA { :a :p 1 . :b :p 2 GRAPH :g { :a :q 'two\\nlines' } }", "--author", 'A "B"')
        patch = next_patch(track)
        self.assertEqual(rows(patch), ["A a p 1", r'A a q "two\nlines" g'])
        self.assertRegex(patch, r'^H revision "1"\S+ \.\nH author "A \\"B\\"" \.\nH time "\d{4}-\S+ \.\nTX \.\n')
        server.crash_and_restart()
        update(server, "DELETE DATA { :a :p 1 } ; INSERT DATA { :a :p 3 }")
        self.assertEqual(rows(next_patch(track)), ["A a p 3", "D a p 1"])
        ended = track.finish(signal.SIGINT)
        self.assertEqual((ended.status, ended.output), (0, ""))

    def test_each_flag_selects(self) -> None:
        server = self.serve()
        update(server, "INSERT DATA { :p rdfs:subPropertyOf :q . :a :p 1 }", "--author", "ann")
        update(server, "INSERT DATA { GRAPH :g { :b1 :r 2, :a } GRAPH :h { :b2 :r 3 } }")
        ex = "http://example.org/"
        cases = [
            (["--predicate", f"<{ex}p>", "--predicate", f"<{ex}q>", "--inferred"], ["A a p 1", "A a q 1"]),
            (["--object", '"2"^^<http://www.w3.org/2001/XMLSchema#integer>'], ["A b1 r 2 g"]),
            (["--graph", f"<{ex}h>", "--unnamed", "--filter", "isLiteral(?o)"], ["A a p 1", "A b2 r 3 h"]),
            (["--subject-prefix", f"{ex}b", "--object-prefix", ex], ["A b1 r a g"]),
            (["--graph-prefix", ex, "--filter", "?o > 2"], ["A b2 r 3 h"]),
            (["--author", "ann", "--predicate-prefix", ex], ["A a p 1"]),
        ]
        for flags, expected in cases:
            with self.subTest(flags):
                self.assertEqual(rows(server.run("track", "--idle", "0", *flags).output), expected)

    def test_finds_a_blank_node_by_the_label_that_it_printed(self) -> None:
        server = self.serve()
        update(server, "INSERT DATA { [] :p 1 . [] :p 2 }")
        row = rows(server.run("track", "--idle", "0").output)[0]
        server.crash_and_restart()
        self.assertEqual(rows(server.run("track", "--idle", "0", "--subject", row.split()[1]).output), [row])

    def test_with_a_copy_it_prints_only_what_changed_since_the_last_run(self) -> None:
        server = self.serve()
        track = ["track", "--copy", "copy", "--idle", "0"]
        update(server, "INSERT DATA { :a :p 1, 2 }")
        self.assertEqual(rows(server.run(*track).output), ["A a p 1", "A a p 2"])
        self.assertEqual(rows(server.run(*track).output), [])
        update(server, "DELETE DATA { :a :p 1 }")
        server.crash_and_restart()
        self.assertEqual(rows(server.run(*track).output), ["D a p 1"])

    def test_says_what_is_wrong(self) -> None:
        server = self.serve()
        for flags, message in [
            (["--subject", "http://example.org/a"], "--subject: 'http://example.org/a' is not a term in N-Triples"),
            (["--predicate", '"a"'], '"a" cannot be a predicate'),
            (["--filter", "?o >> 1"], "the filter: line 1, column 5"),
            (["--copy", "no/such/folder"], "no/such/folder: cannot open: No such file"),
        ]:
            with self.subTest(flags):
                result = server.run("track", *flags, status=1)
                self.assertIn(message, result.messages)
                self.assertEqual(result.output, "")

    def test_the_example_follows_one_floor_while_another_program_changes_the_building(self) -> None:
        address, programs, pipe = self.serve().address, binary().parent / "examples/bin", subprocess.PIPE
        display = subprocess.Popen(
            [programs / "floor_display_example", address], stdin=pipe, stdout=pipe, stderr=pipe, text=True)
        self.addCleanup(display.kill)
        assert display.stdin and display.stdout and display.stderr
        shown = Lines(display.stdout)
        Lines(display.stderr).find("following")
        subprocess.run([programs / "caretaker_example", address], check=True, timeout=PATIENCE_SECONDS)
        self.assertEqual([shown.next() for _ in range(3)], [
            "builder: Lab 20; Library 19;\n",
            "caretaker: Lab 31 (hot); Library 19;\n",
            "caretaker: Lab 22; Library 19;\n"])
        display.stdin.close()
        self.assertEqual((display.wait(PATIENCE_SECONDS), shown.rest()), (0, ""))


if __name__ == "__main__":
    main()
