"""Marks that a pipeline bug leaves in a numeric column. Both samples are sorted; the rules decide what alerts."""

import re
from typing import NamedTuple

import numpy as np

# Powers of ten, minutes and hours, bytes. Smaller factors, such as pounds to kilograms, look just like real growth.
_FACTORS = np.array([10, 60, 100, 1000, 1024, 3600, 86400, 1e6, 1024**2, 1e9])
_GRID = (np.arange(200) + 0.5) / 200
_CUSTOMARY_PLACEHOLDER = re.compile(r"0|-1|-?9{2,}0?|-9|255|-?3276[78]|65535|-?214748364[78]|4294967295")


class RepeatedValue(NamedTuple):
    repeated_value: float
    repeated_share: float
    reference_repeated_share: float
    is_sentinel: bool


class UnitSwitch(NamedTuple):
    scale_factor: float
    scaled_share: float


def repeated_value(window: np.ndarray, reference: np.ndarray) -> RepeatedValue | None:
    """A sentinel if there is one, else a repeated value that alone has gained on its share of the reference."""
    step = max(len(window) // 400, 1)
    marks = window[::step]
    repeats = marks[1:][marks[1:] == marks[:-1]]
    if not len(repeats):
        return None
    shares, usual = _shares(window, repeats), _shares(reference, repeats)
    for end in (0, -1):
        if _is_sentinel(float(repeats[end]), shares[end], window, reference):
            return RepeatedValue(float(repeats[end]), float(shares[end]), 0.0, True)
    gains = shares - usual
    best = int(np.argmax(gains))
    # When a column of counts drifts, several values gain together.
    if gains[best] <= 5 * gains[repeats != repeats[best]].max(initial=0):
        return None
    return RepeatedValue(float(repeats[best]), float(shares[best]), float(usual[best]), False)


def _shares(ordered: np.ndarray, values: np.ndarray) -> np.ndarray:
    return (ordered.searchsorted(values, "right") - ordered.searchsorted(values, "left")) / len(ordered)


def _is_sentinel(value: float, share: float, window: np.ndarray, reference: np.ndarray) -> bool:
    """Outside the reference's range and alone there, and either far out or a customary stand-in for 'unknown'."""
    low, high = reference[0], reference[-1]
    if low <= value <= high:
        return False
    outside = window.searchsorted(low) if value < low else len(window) - window.searchsorted(high, "right")
    is_far = high > low and max(low - value, value - high) > 10 * (high - low)
    is_customary = _CUSTOMARY_PLACEHOLDER.fullmatch(f"{value + 0:.15g}") is not None
    return bool(share * len(window) >= 0.8 * outside and (is_far or is_customary))


def unit_switch(window: np.ndarray, reference: np.ndarray, ks: float, p_value: float) -> UnitSwitch | None:
    """The factor, if the window looks like the reference with some share of its values multiplied by it."""
    if ks < 0.02 or p_value > 1e-4 or len(window) < 30:
        return None
    points = np.concatenate([sample[(_GRID * len(sample)).astype(int)] for sample in (window, reference)])
    usual = _distribution(reference, points)
    change = _distribution(window, points) - usual
    factors = np.concatenate([_FACTORS, 1 / _FACTORS])
    # What the change would be if every value had switched, for each factor; then the share that fits best.
    effects = _distribution(reference, points / factors[:, None]) - usual
    shares = np.clip(effects @ change / np.maximum((effects**2).sum(axis=1), 1e-12), 0, 1)
    misfits = np.abs(change - shares[:, None] * effects)
    best = int(np.argmin((misfits**2).sum(axis=1)))
    noise = 1.5 * np.sqrt(1 / len(window) + 1 / len(reference))
    if misfits[best].max() > min(0.2 * ks + noise, 0.5 * ks):
        return None
    # Where a column spans the factor anyway, real change can mimic a switch, so only a whole and exact one counts.
    moved = np.abs(effects[best]).max() / max(np.count_nonzero(points[len(_GRID) :]) / len(_GRID), 1e-9)
    is_ambiguous = 0.05 < factors[best] < 20 and moved < 0.97
    if is_ambiguous and (shares[best] < 0.95 or misfits[best].max() > noise + 0.02):
        return None
    # Drift also moves a share of the rows one way. Only a switch puts them where the factor says, and no nearer.
    factor, share = float(factors[best]), float(shares[best])
    nearer = _distribution(reference, points / np.sqrt(factor)) - usual
    nearer_share = np.clip(nearer @ change / max(nearer @ nearer, 1e-12), 0, 1)
    if ((change - nearer_share * nearer) ** 2).sum() < 2 * (misfits[best] ** 2).sum():
        return None
    # A column stuck near zero fits any small factor, and one that jumped far away fits any large one.
    low, middle, high = np.quantile(_switched_values(window, factor, share), [0.1, 0.5, 0.9]) / factor
    if (
        low == high
        or not 0.02 < _distribution(np.sort(np.abs(points[len(_GRID) :])), np.array([middle]))[0] < 0.98
    ):
        return None
    return UnitSwitch(factor, share)


def sign_flip(window: np.ndarray, reference: np.ndarray, ks: float) -> UnitSwitch | None:
    """A column that had one sign, and is now its own mirror image."""
    if ks < 0.5 or len(window) < 30 or reference[0] < 0 < reference[-1] or window[0] == window[-1]:
        return None
    points = reference[(_GRID * len(reference)).astype(int)]
    misfit = np.abs(1 - _distribution(window, -points) - _distribution(reference, points)).max()
    return UnitSwitch(-1.0, 1.0) if misfit < 0.3 * ks else None


def _switched_values(window: np.ndarray, factor: float, share: float) -> np.ndarray:
    """The sizes of the values that a switch would account for: the largest, or the smallest that are not zero."""
    sizes = np.sort(np.abs(window[:: max(len(window) // 2000, 1)]))
    sizes = sizes[sizes > 0] if sizes[-1] > 0 else sizes
    count = max(round(share * len(sizes)), 1)
    return sizes[-count:] if factor > 1 else sizes[:count]


def _distribution(ordered: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The share of values below each point, with ties, and near ties left by a division, as halves."""
    slack = np.abs(points) * 1e-9
    return (ordered.searchsorted(points - slack, "left") + ordered.searchsorted(points + slack, "right")) / (
        2 * len(ordered)
    )
