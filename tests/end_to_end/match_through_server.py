"""Does what `owlpost match` does, but with a server and its clients."""

import argparse
import sys
import tempfile
from pathlib import Path

from harness import Server


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shards", default="1")
    parser.add_argument("--restart", action="store_true", help="kill the server before the events")
    match = parser.add_subparsers(required=True).add_parser("match")
    match.add_argument("--reasoning", default="owl")
    match.add_argument("--knowledge", type=Path, action="append", default=[])
    match.add_argument("--subscriptions", type=Path, required=True)
    match.add_argument("events", type=Path, nargs="+")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory(prefix="owlpost-test-") as folder:
        server = Server(Path(folder), "--shards", args.shards, "--reasoning", args.reasoning)
        try:
            # Subscribing first makes the matcher plan again when the knowledge comes.
            server.run("subscribe", args.subscriptions.resolve())
            if args.knowledge:
                server.run("load", *(file.resolve() for file in args.knowledge))
            if args.restart:
                server.crash_and_restart()
            server.run("publish", *(file.resolve() for file in args.events))
            sys.stdout.write(server.drain().output)
        finally:
            server.kill()


if __name__ == "__main__":
    main()
