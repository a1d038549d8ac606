"""One row from those of a system's seeds."""

from collections.abc import Mapping, Sequence
from statistics import fmean, stdev
from typing import Any


def over_seeds(rows: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """Means, with a standard deviation beside each figure that has an interval, and the largest of each p."""
    merged: dict[str, Any] = {}
    for key, first in rows[0].items():
        values = [row[key] for row in rows]
        if isinstance(first, Mapping):
            merged[key] = over_seeds(values)
        elif not isinstance(first, int | float) or len(set(values)) == 1:
            merged[key] = first
        else:
            merged[key] = max(values) if key.endswith("_p") else fmean(values)
        if f"{key}_ci" in rows[0] and len(rows) > 1:
            merged[f"{key}_sd"] = stdev(values)
    return merged
