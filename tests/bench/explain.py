"""What `owlpost explain` costs, beside commands that do the same but for explaining."""

import sys
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from knowledge_data import campus
from measure import OWLPOST, ROOT, Settings, medians, print_table, run, verdict
from server import timed

sys.path.append(str(ROOT / "tests/end_to_end"))
from harness import SHARED, Server  # noqa: E402

PREFIXES = (
    "PREFIX : <http://example.org/campus/> PREFIX brick: <https://brickschema.org/schema/Brick#> "
    "PREFIX soda: <https://brickschema.org/schema/1.0.2/building_example#> "
)


@dataclass(frozen=True)
class Site:
    name: str
    knowledge: list[Path]
    query: str
    matched: str
    missed: str


def sites() -> list[Site]:
    brick = SHARED / "real/brick"
    soda = Site(
        "Brick 1.4.4 with Soda Hall",
        [brick / "Brick-1.4.4.ttl", brick / "buildings/soda_brick.ttl"],
        "SELECT ?ahu { ?r :by ?p . ?p a brick:Sensor ; brick:isPointOf/brick:isFedBy+ ?ahu ."
        " ?ahu a brick:Air_Handling_Unit }",
        ":r :by soda:temp_sensor_hvac_zone_C180 .",
        ":r :by soda:temp_setpoint_hvac_zone_C180 .",
    )
    large = Site(
        "a campus of 1,000,000 triples",
        [campus(1_000_000)],
        "SELECT ?s { ?r :by ?s . ?s a :Sensor ; :locatedIn ?room . ?room a :Space ; :onFloor :floor0 }",
        ":r :by :sensor7 .",
        ":r :by :sensor7000 .",
    )
    return [soda, large] if brick.exists() else [large]


def cpu(*words: str | Path) -> float:
    return run([OWLPOST, *words]).cpu_seconds


def measure_site(site: Site, repeats: int, folder: Path) -> list[list[str]]:
    query, event = folder / "query.rq", folder / "event.ttl"
    query.write_text(PREFIXES + site.query)
    knowledge: list[str | Path] = [f"--knowledge={path}" for path in site.knowledge]
    rows = []
    server = Server(folder)
    try:
        server.run("load", *site.knowledge)
        server.run("subscribe", query)
        for outcome, text in [("fires", site.matched), ("does not fire", site.missed)]:
            event.write_text(PREFIXES + text)
            shown = server.run("explain", "query", event).output
            assert shown.startswith(f"query {outcome}") and "unproved" not in shown, shown
            explained, matched = medians(
                repeats,
                partial(cpu, "explain", *knowledge, query, event),
                partial(cpu, "match", *knowledge, "--subscriptions", query, event),
            )
            asked, published = medians(
                4 * repeats,
                partial(timed, partial(server.run, "explain", "query", event)),
                partial(timed, partial(server.run, "publish", event)),
            )
            offline = [f"{explained * 1000:.0f}", verdict(explained / matched, 1.2)]
            rows.append([site.name, outcome, *offline, f"{asked * 1000:.0f}", verdict(asked / published, 2)])
    finally:
        server.kill()
    return rows


def explain(settings: Settings) -> None:
    with tempfile.TemporaryDirectory() as folder:
        rows = [row for site in sites() for row in measure_site(site, settings.repeats, Path(folder))]
    header = ["knowledge", "verdict", "offline, CPU ms", "to `match`", "through a server, ms", "to `publish`"]
    print_table("Explaining one event, as a whole command", header, rows)
