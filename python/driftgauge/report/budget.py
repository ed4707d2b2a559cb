"""Shares a fixed number of rows among those that want them, so that the file's size has a bound."""

from collections.abc import Collection, Hashable, Mapping
from datetime import datetime
from typing import TypeVar

Claimant = TypeVar("Claimant", bound=Hashable)


def fair_shares(
    budget: float, demands: Mapping[Claimant, int], weights: Mapping[Claimant, float]
) -> dict[Claimant, float]:
    """Divide by weight. What a modest claimant does not need goes to the others."""
    shares = {}
    weight_left = sum(weights[claimant] for claimant in demands)
    for claimant in sorted(demands, key=lambda claimant: demands[claimant] / weights[claimant]):
        shares[claimant] = min(demands[claimant], budget * weights[claimant] / weight_left)
        budget -= shares[claimant]
        weight_left -= weights[claimant]
    return shares


def windows_that_fit(
    rows_by_window: Mapping[datetime, int], share: float, wanted: Collection[datetime]
) -> tuple[list[datetime], list[datetime]]:
    """The latest windows, newest first, and earlier `wanted` ones, which may take a third of the share."""
    newest_first = sorted(rows_by_window, reverse=True)
    if sum(rows_by_window.values()) <= share:
        return newest_first, []

    pinned: list[datetime] = []
    spent = 0
    for window in wanted:
        if window in rows_by_window and spent + rows_by_window[window] <= share / 3:
            pinned.append(window)
            spent += rows_by_window[window]
    latest: list[datetime] = []
    for window in newest_first:
        spent += 0 if window in pinned else rows_by_window[window]
        if spent > share:
            break
        latest.append(window)
    return latest, [window for window in pinned if window not in latest]
