"""What a transaction costs with many trackers, and what their snapshots cost."""

import following
from measure import Settings, print_table


def trackers(settings: Settings) -> None:
    following.print_transaction_costs(settings, "trackers", "trackers")
    print_table(
        "Selecting a tracker's snapshot",
        ["by", "statements", "milliseconds"],
        [[record["snapshot"], f"{record['statements']:,}", f"{record['millis']:,.2f}"]
         for record in following.records(settings) if "snapshot" in record])
