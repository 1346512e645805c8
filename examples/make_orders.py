"""Write orders.csv: a synthetic event log of a web shop. No real order or customer is in it.

orders.labels says of each order, at random, whether its customer is new. New ones have more trouble
with their cards.
"""

import csv
import random
from datetime import datetime, timedelta
from pathlib import Path


def story(chance: random.Random) -> list[list[str]]:
    """One order's events. The activities in one inner list happen at the same moment."""

    def interleave(*threads: list[str]) -> list[list[str]]:
        turns = [number for number, thread in enumerate(threads) for _ in thread]
        chance.shuffle(turns)
        return [[threads[number].pop(0)] for number in turns]

    stock, payment = ["Stock checked"], ["Card charged"]
    if chance.random() < 0.2:
        stock += ["Backordered", "Restocked"]
    if chance.random() < 0.15:
        if chance.random() < 0.5:
            payment = ["Card declined", "Reminder sent"]
            return [["Order placed"], *interleave(stock[:1], payment), ["Cancelled"]]
        payment = ["Card declined", "Reminder sent", *payment]
    events = [["Order placed"], *interleave(stock, payment), ["Invoice sent", "Packed"]]
    events += [["Shipped"], ["Delivered"]]
    if chance.random() < 0.18:
        events += [["Return requested"], *interleave(["Refunded"], ["Return received"])]
    elif chance.random() < 0.3:
        events += [["Reviewed"]]
    return events


def main() -> None:
    chance, rows = random.Random(1), []
    hours = {"Restocked": 90, "Shipped": 14, "Delivered": 45, "Reviewed": 70, "Cancelled": 72}
    hours |= {"Return requested": 60, "Refunded": 30, "Return received": 50}
    for number in range(1001, 1401):
        time = datetime(2024, 3, 1) + timedelta(minutes=chance.randrange(60 * 24 * 60))
        for activities in story(chance):
            usual = 3600 * hours.get(activities[0], 0.5)
            time += timedelta(seconds=1 + int(usual * chance.lognormvariate(0, 0.5)))
            rows += [(f"order-{number}", activity, time) for activity in activities]
    with Path(__file__).with_name("orders.csv").open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["Case ID", "Activity", "Timestamp"])
        rows.sort(key=lambda row: row[2])
        writer.writerows(rows)
    declined = {case for case, activity, _ in rows if activity == "Card declined"}
    labels = (
        "new" if chance.random() < (0.8 if case in declined else 0.3) else "returning"
        for case in dict.fromkeys(case for case, _, _ in rows)
    )
    Path(__file__).with_name("orders.labels").write_text("".join(f"{each}\n" for each in labels))


if __name__ == "__main__":
    main()
