"""Runs the owlpost binary as a user would. Servers get a temporary folder and a free loopback port.

Nothing here sleeps: a test waits for a line of output, or for a command to end.
"""

import json
import os
import queue
import re
import signal
import subprocess
import sys
import tempfile
import threading
import unittest
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

ROOT = Path(__file__).resolve().parent.parent.parent
SHARED = ROOT.parent / "shared"

# Only a fault makes anything wait this long, however busy the machine is.
PATIENCE_SECONDS = 120

# On one line, so that the line numbers of errors are those of the test's own text.
PREFIXES = (
    "PREFIX : <http://example.org/> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> "
    "PREFIX owl: <http://www.w3.org/2002/07/owl#> PREFIX xsd: <http://www.w3.org/2001/XMLSchema#> "
)

Word = str | Path
Record = dict[str, Any]

needs_shared = unittest.skipUnless(
    (SHARED / "scenarios").exists(), "needs the public test files in ../shared"
)


def binary() -> Path:
    return Path(os.environ.get("OWLPOST_BINARY", ROOT / "build" / "owlpost"))


def main() -> None:
    """Runs a script's tests: `SCRIPT BINARY [TEST]...`."""
    if len(sys.argv) < 2:
        sys.exit(f"usage: {sys.argv[0]} PATH/TO/owlpost [TEST]...")
    os.environ["OWLPOST_BINARY"] = os.path.abspath(sys.argv.pop(1))
    result = unittest.main(exit=False, verbosity=2).result
    sys.exit(1 if not result.wasSuccessful() else 77 if len(result.skipped) == result.testsRun else 0)


@dataclass(frozen=True)
class Result:
    status: int
    output: str
    messages: str

    def records(self) -> list[Record]:
        return [json.loads(line) for line in self.output.split("\n") if line]


def run(*words: Word, stdin: str = "", status: int | None = 0, cwd: Path | None = None) -> Result:
    """Runs `owlpost WORDS...` to its end, which must be with `status` unless that is None."""
    ended = subprocess.run(
        [binary(), *words], input=stdin.encode(), capture_output=True, cwd=cwd, timeout=PATIENCE_SECONDS
    )
    result = Result(ended.returncode, ended.stdout.decode(), ended.stderr.decode(errors="replace"))
    if status is not None and result.status != status:
        raise AssertionError(f"{words} gave status {result.status}, not {status}: {result.messages}")
    return result


class Lines:
    """The lines of a pipe, which is always being read, so that it never holds up its writer."""

    def __init__(self, pipe: IO[str]) -> None:
        self.taken: list[str] = []
        self._waiting: queue.SimpleQueue[str] = queue.SimpleQueue()
        threading.Thread(target=self._read, args=(pipe,), daemon=True).start()

    def _read(self, pipe: IO[str]) -> None:
        with pipe:
            for line in pipe:
                self._waiting.put(line)
        self._waiting.put("")

    def next(self) -> str:
        """Waits for a line. Gives "" at the end."""
        line = self._waiting.get(timeout=PATIENCE_SECONDS)
        if line:
            self.taken.append(line)
        else:
            self._waiting.put("")
        return line

    def find(self, pattern: str) -> re.Match[str]:
        """Waits for a line that has `pattern`, passing over the others."""
        while line := self.next():
            if found := re.search(pattern, line):
                return found
        raise AssertionError(f"no line has {pattern!r}: {''.join(self.taken)}")

    def rest(self) -> str:
        return "".join(iter(self.next, ""))


class Process:
    """`owlpost WORDS...` in the background. End it with finish() or kill()."""

    def __init__(self, *words: Word, cwd: Path | None = None) -> None:
        pipe = subprocess.PIPE
        self.child = subprocess.Popen(
            [binary(), *words], stdin=pipe, stdout=pipe, stderr=pipe, cwd=cwd, encoding="utf-8"
        )
        assert self.child.stdin and self.child.stdout and self.child.stderr
        self._input = self.child.stdin
        self.output = Lines(self.child.stdout)
        self.messages = Lines(self.child.stderr)

    def write(self, text: str) -> None:
        self._input.write(text)
        self._input.flush()

    def records(self, count: int) -> list[Record]:
        """Waits for the next `count` lines of JSON."""
        lines = [self.output.next() for _ in range(count)]
        if not all(lines):
            raise AssertionError(f"it ended early: {self.messages.rest()}")
        return [json.loads(line) for line in lines]

    def finish(self, send: signal.Signals | None = None) -> Result:
        """Sends the signal, ends its input and waits. Gives the lines that were not yet taken."""
        if send:
            self.child.send_signal(send)
        self._input.close()
        return Result(self.child.wait(PATIENCE_SECONDS), self.output.rest(), self.messages.rest())

    def kill(self) -> None:
        self.finish(signal.SIGKILL)


class Server:
    """`owlpost serve FLAGS...`, with its data under `folder`, where its clients run too."""

    def __init__(self, folder: Path, *flags: str) -> None:
        self.folder = folder
        self.data = Path(tempfile.mkdtemp(prefix="data-", dir=folder))
        self.flags = flags
        self.address = "127.0.0.1:0"
        self.start()

    def start(self) -> None:
        """Returns once it serves. After the first time, it takes the same port again."""
        self.process = Process(
            "serve", "--data", self.data, "--listen", self.address, "--http", "off", *self.flags
        )
        self.address = self.process.messages.find("listening on ([^,]+),")[1]

    def kill(self) -> None:
        self.process.kill()

    def crash_and_restart(self) -> None:
        self.kill()
        self.start()

    def run(self, *words: Word, stdin: str = "", status: int | None = 0) -> Result:
        return run(*words, "--server", self.address, stdin=stdin, status=status, cwd=self.folder)

    def spawn(self, *words: Word) -> Process:
        return Process(*words, "--server", self.address, cwd=self.folder)

    def load(self, turtle: str, graph: str = "urn:graph") -> Result:
        return self.run("load", "-", "--format", "turtle", "--graph", graph, stdin=PREFIXES + turtle)

    def subscribe(self, name: str, query: str, *flags: str, inbox: str = "box") -> Result:
        line = json.dumps({"name": name, "query": PREFIXES + query})
        return self.run("subscribe", "-", "--inbox", inbox, *flags, stdin=line)

    def publish(self, *events: str) -> Result:
        """Each event is Turtle. Their ids are urn:e1, urn:e2 and so on."""
        graphs = "".join(f"<urn:e{n}> {{ {event} }}\n" for n, event in enumerate(events, 1))
        return self.run("publish", "-", "--format", "trig", stdin=PREFIXES + graphs)

    def backlogs(self) -> dict[str, int]:
        return {inbox["name"]: inbox["backlog"] for inbox in self.run("inboxes", "list").records()}

    def drain(self, *flags: str) -> Result:
        """Prints and acknowledges all that the inboxes hold."""
        return self.run("listen", "--all", "--max", str(sum(self.backlogs().values())), *flags)

    def fire(self, *events: str) -> list[str]:
        """Publishes the events, and gives in brief all that the inboxes then hold."""
        self.publish(*events)
        return briefly(self.drain().records())


def briefly(notifications: Sequence[Record]) -> list[str]:
    """A line such as "urn:e1 hot 31.5" for each: its event, its subscription and its values."""
    return [
        " ".join(
            [one["event"], one["subscription"]]
            + [term["value"] for row in one.get("bindings", []) for term in row.values()]
        )
        for one in notifications
    ]


class Case(unittest.TestCase):
    """A test with a folder of its own. The processes that it starts end with it."""

    maxDiff = 2000

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="owlpost-test-")))

    def write(self, name: str, text: str) -> str:
        """Returns the name, by which a server's clients find the file."""
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")
        return name

    def serve(self, *flags: str) -> Server:
        server = Server(self.folder, *flags)
        self.addCleanup(server.kill)
        return server

    def spawn(self, server: Server, *words: Word) -> Process:
        process = server.spawn(*words)
        self.addCleanup(process.kill)
        return process
