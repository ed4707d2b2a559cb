"""Tells in words how each monitor's verdict changed over time, and what its gates said."""

import sys
from itertools import groupby

from driftgauge.warehouse import Location, Warehouse, connect


def tell(warehouse: Warehouse) -> list[str]:
    verdicts = warehouse.rows("select * from {driftgauge__verdicts} order by monitor, window_start")
    lines = []
    for status in warehouse.rows("select * from {driftgauge__status} order by monitor"):
        lines += ["", status["monitor"]]
        own = (row for row in verdicts if row["monitor"] == status["monitor"])
        for (verdict, diagnosis), run in groupby(own, lambda row: (row["verdict"], row["diagnosis"])):
            first, *rest = run
            days = f"{first['window_start']:%d %b} to {(rest or [first])[-1]['window_start']:%d %b}"
            finding = verdict if diagnosis == "none" else f"{verdict} ({diagnosis})"
            lines.append(f"  {days}  {finding}" + ("" if verdict == "healthy" else f": {first['reason']}"))
        lines.append(f"  Now: {status['verdict']}. {status['action']}")
    for gate in warehouse.rows(
        "select * from {driftgauge__promotion_gate} where check_name = 'overall' order by gate"
    ):
        change = f"from {gate['incumbent_value']:.3f} to {gate['candidate_value']:.3f}"
        lines += ["", f"Gate {gate['gate']}: the candidate takes the metric {change}. {gate['reason']}"]
    return lines


if __name__ == "__main__":
    with connect(Location(target=sys.argv[1] if sys.argv[1:] else None)) as demo:
        print("\n".join(tell(demo)))
