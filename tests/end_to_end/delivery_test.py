"""The promises of docs/delivery.md, kept by the real binary."""

import json
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

from harness import PREFIXES, Case, Record, binary, briefly, main

VALUES = "SELECT ?v { ?o :value ?v }"


def readings(first: int, count: int, padding: int = 0) -> str:
    """N-Quads: an event urn:N with the value N, for each N."""
    return "".join(
        f'<urn:o> <http://example.org/value> "{n}" <urn:{n}> .\n'
        f'<urn:o> <http://example.org/note> "{n:0{padding}}" <urn:{n}> .\n'
        for n in range(first, first + count)
    )


class DeliveryTest(Case):
    def assert_readings(self, notifications: list[Record], first: int, count: int) -> None:
        self.assertEqual(len(notifications), count)
        for n, line in enumerate(briefly(notifications), first):
            self.assertEqual(line, f"urn:{n} values {n}")

    def test_a_change_is_in_force_when_its_command_returns(self) -> None:
        server = self.serve("--shards", "2")
        server.subscribe("boats", "ASK { ?s a :Boat }")
        self.assertEqual(server.fire(":a a :Kayak", ":b a :Boat"), ["urn:e2 boats"])
        server.load(":Kayak rdfs:subClassOf :Boat .")
        self.assertEqual(server.fire(":a a :Kayak"), ["urn:e1 boats"])
        server.subscribe("boats", "SELECT ?v { ?s a :Boat ; :value ?v }")
        self.assertEqual(server.fire(":a a :Kayak", ":a a :Kayak ; :value 4"), ["urn:e2 boats 4"])
        server.load("")
        self.assertEqual(server.fire(":a a :Kayak ; :value 4"), [])
        server.run("unsubscribe", "boats")
        self.assertEqual(server.fire(":a a :Boat ; :value 4"), [])

    def test_a_notification_names_its_revisions_and_carries_its_payload(self) -> None:
        server = self.serve()
        server.subscribe("event", "ASK { ?s <urn:p> 1 }")
        server.publish("<urn:s> <urn:p> 1")
        server.load("<urn:p> rdfs:subPropertyOf <urn:q> .")
        for payload in ("expanded", "none"):
            server.subscribe(payload, "ASK { ?s <urn:p> 1 }", "--payload", payload)
        server.publish("<urn:s> <urn:p> 1")

        stated, inferred = (
            f'<urn:s> <urn:{p}> "1"^^<http://www.w3.org/2001/XMLSchema#integer> .\n' for p in "pq"
        )
        self.assertCountEqual(
            [
                (one["subscription"], one["revision"], one["subscription_revision"], one["payload"])
                for one in server.drain("--full").records()
            ],
            [
                ("event", 0, 1, stated),
                ("event", 1, 3, stated),
                ("expanded", 1, 3, stated + inferred),
                ("none", 1, 3, ""),
            ],
        )

    def test_what_was_acknowledged_survives_a_crash(self) -> None:
        server = self.serve()
        server.subscribe("values", VALUES)
        server.run("publish", self.write("readings.nq", readings(1, 3000)))
        server.crash_and_restart()
        self.assert_readings(server.drain().records(), 1, 3000)

    def test_crashes_in_mid_stream_lose_repeat_and_reorder_nothing(self) -> None:
        server = self.serve("--shards", "2")
        server.subscribe("values", VALUES, inbox="live")
        server.subscribe("unread", VALUES, inbox="later")
        listener = self.spawn(server, "listen", "live", "--full")
        publisher = self.spawn(server, "publish", "-", "--format", "nquads")
        enough = threading.Event()

        def feed() -> int:
            sent = 0
            while not enough.is_set() and sent < 2_000_000:
                publisher.write(readings(sent + 1, 500))
                sent += 500
            return sent

        heard: list[Record] = []
        with ThreadPoolExecutor() as pool:
            feeding = pool.submit(feed)
            try:
                for _ in range(3):
                    heard += listener.records(1500)
                    server.crash_and_restart()
                    publisher.messages.find("is back")
            finally:
                enough.set()
        sent = feeding.result()
        ended = publisher.finish()
        self.assertEqual(ended.status, 0, ended.messages)
        self.assertIn(f"published {sent} events", ended.messages)

        heard += listener.records(sent - len(heard))
        self.assert_readings(heard, 1, sent)
        self.assertTrue(all(one["sequence"] == n for n, one in enumerate(heard, 1)))
        ended = listener.finish(signal.SIGTERM)
        self.assertEqual((ended.status, ended.output), (0, ""), ended.messages)
        self.assertEqual(server.backlogs(), {"later": sent, "live": 0})

    def test_numbering_goes_on_after_a_restart(self) -> None:
        server = self.serve()
        server.subscribe("values", VALUES)
        self.assertEqual(server.fire(":o :value 1"), ["urn:e1 values 1"])
        server.crash_and_restart()
        server.publish(":o :value 2")
        [second] = server.drain("--full").records()
        self.assertEqual((briefly([second]), second["sequence"]), (["urn:e1 values 2"], 2))

    def test_the_same_event_published_again_is_new(self) -> None:
        server = self.serve()
        server.subscribe("values", VALUES)
        server.publish(":o :value 1")
        self.assertEqual(server.fire(":o :value 1"), ["urn:e1 values 1"] * 2)

    def test_listen_acknowledges_only_what_it_printed(self) -> None:
        server = self.serve()
        server.subscribe("values", VALUES)
        server.run("publish", self.write("readings.nq", readings(1, 10)))
        self.assert_readings(server.run("listen", "box", "--max", "3").records(), 1, 3)
        with open("/dev/full", "w") as full:
            command = [str(binary()), "listen", "box", "--server", server.address]
            failed = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
        self.assertEqual(failed.returncode, 1)
        self.assertIn("cannot write to standard output", failed.stderr)
        rest = server.drain("--full").records()
        self.assert_readings(rest, 4, 7)
        self.assertEqual(rest[0]["sequence"], 4)

    def test_a_consumer_that_stands_by_takes_over_what_was_not_acknowledged(self) -> None:
        server = self.serve()
        server.subscribe("values", VALUES)
        active = self.spawn(server, "listen", "box")
        server.publish(":o :value 1")
        active.records(1)
        standby = self.spawn(server, "listen", "box", "--full")
        standby.messages.find("standing by")
        active.child.send_signal(signal.SIGSTOP)
        server.publish(":o :value 2")
        active.kill()
        # The first may come again, if the signal came between its printing and its acknowledgement.
        [taken] = standby.records(1)
        if taken["sequence"] == 1:
            [taken] = standby.records(1)
        self.assertEqual((briefly([taken]), taken["sequence"]), (["urn:e1 values 2"], 2))

    def test_a_stalled_consumer_delays_no_other_and_catches_up(self) -> None:
        count = 3000  # Of 8 KB each: more than a consumer's window, or its socket, holds.
        server = self.serve()
        for inbox in "abc":
            server.subscribe(inbox, VALUES, inbox=inbox)
        consumers = [self.spawn(server, "listen", inbox) for inbox in "abc"]
        query = self.write("d.rq", PREFIXES + VALUES)
        consumers.append(self.spawn(server, "listen", "--query", query))
        consumers[3].messages.find("is in force")
        server.publish(":o :value 0")
        for consumer in consumers:
            consumer.records(1)
        for stalled in consumers[2:]:
            stalled.child.send_signal(signal.SIGSTOP)

        server.run("publish", self.write("readings.nq", readings(1, count, padding=8000)))
        for consumer in consumers:
            consumer.child.send_signal(signal.SIGCONT)
            events = [one["event"] for one in consumer.records(count)]
            self.assertTrue(events == [f"urn:{n}" for n in range(1, count + 1)])

    def test_each_of_several_publishers_keeps_its_order(self) -> None:
        server = self.serve("--shards", "2")
        server.subscribe("values", VALUES)
        files = [self.write(f"{n}.nq", readings(n * 10_000, 2000)) for n in range(4)]
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda file: server.run("publish", file), files))
        heard = server.drain().records()
        for n in range(4):
            own = [one for one in heard if int(one["event"].removeprefix("urn:")) // 10_000 == n]
            self.assert_readings(own, n * 10_000, 2000)

    def test_subscriptions_made_at_once_all_fire_and_outlive_their_twins(self) -> None:
        server = self.serve("--shards", "2")
        names = [f"s{n}" for n in range(8)]
        query = "ASK { ?s :note ?n FILTER REGEX(?n, 'sm.ke') }"
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda name: server.subscribe(name, query), names))
        self.assertCountEqual(server.fire(":o :note 'smoke'"), [f"urn:e1 {n}" for n in names])
        server.run("unsubscribe", *names[::2])
        self.assertCountEqual(server.fire(":o :note 'smoke'"), [f"urn:e1 {n}" for n in names[1::2]])

    def test_blank_nodes_belong_to_their_event_or_file(self) -> None:
        server = self.serve()
        files = [self.write(f"{p}.ttl", f"{PREFIXES} _:r :{p} true .") for p in ("smoke", "heat")]
        server.run("load", *files)
        server.subscribe("fire", "ASK { ?s :smoke true ; :heat true . ?any ?says true }")
        events = ["_:r :smoke true", "_:r :heat true", "_:r :smoke true ; :heat true"]
        self.assertEqual(server.fire(*events), ["urn:e3 fire"])

    def test_a_result_that_is_cut_says_so_and_spares_the_rest(self) -> None:
        server = self.serve("--max-rows", "3", "--max-steps", "20000")
        server.subscribe("values", VALUES)
        server.subscribe("costly", "ASK { ?o :value ?a, ?b, ?c, ?d FILTER(?a + ?b + ?c + ?d < 0) }")
        server.subscribe("cheap", "ASK { ?o :value 39 }")
        server.publish(f":o :value {', '.join(map(str, range(40)))}")
        self.assertEqual(
            {one["subscription"]: (one.get("cut"), len(one["bindings"])) for one in server.drain().records()},
            {"values": ("rows", 3), "costly": ("work", 0), "cheap": (None, 0)},
        )
        server.publish(":o :value 1, 2, 3, 4")
        self.assertIn("(cut at the limit of rows)", server.drain("--output", "table").output)

    def test_a_query_lasts_as_long_as_its_stream_and_tells_of_a_gap(self) -> None:
        server = self.serve()
        listener = self.spawn(server, "listen", "--query", self.write("mine.rq", PREFIXES + VALUES))
        listener.messages.find("mine is in force: indexed by")
        server.publish(":o :value 1")
        self.assertEqual(briefly(listener.records(1)), ["urn:e1 mine 1"])
        self.assertEqual((server.run("subscriptions").output, server.backlogs()), ("", {}))

        server.crash_and_restart()
        listener.messages.find("any event published meanwhile was missed")
        server.publish(":o :value 2")
        self.assertEqual(briefly(listener.records(1)), ["urn:e1 mine 2"])
        self.assertEqual(listener.finish(signal.SIGINT).status, 0)
        # The server hears of the stream's end in its own time.
        tries = (server.publish(":o :value 3").messages for _ in range(500))
        self.assertTrue(any("made 0 notifications" in said for said in tries))

    def test_a_line_on_standard_input_is_delivered_before_the_next_is_written(self) -> None:
        server = self.serve()
        server.subscribe("values", VALUES)
        listener = self.spawn(server, "listen", "box")
        publisher = self.spawn(server, "publish", "-", "--format", "jsonl")
        for n in (1, 2):
            publisher.write(json.dumps({"http://example.org/value": n}) + "\n")
            self.assertEqual(briefly(listener.records(1)), [f"-:{n} values {n}"])


if __name__ == "__main__":
    main()
