"""95% intervals and paired tests, by resampling the test graphs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sacrebleu.metrics.base import Metric
from sacrebleu.significance import PairedTest, Result

RESAMPLES = 1000

Counts = NDArray[np.float64]
"""A row for each text: an amount, and what it is out of. A text that was not measured is out of 0."""


@dataclass(frozen=True)
class Estimate:
    value: float
    ci: float
    """Half the interval's width."""
    p: float | None = None


def corpus_estimates(
    metrics: Mapping[str, Metric], texts: Sequence[Sequence[str]]
) -> tuple[list[dict[str, Estimate]], dict[str, str]]:
    """sacrebleu's paired bootstrap of each system's texts against the first's, and its signatures.

    The metrics hold their references.
    """
    named = [(str(number), own) for number, own in enumerate(texts)]
    signatures, results = PairedTest(named, metrics, None, test_type="bs", n_samples=RESAMPLES)()
    estimates: list[dict[str, Estimate]] = [{} for _ in texts]
    for name, shown in zip(metrics, signatures, strict=True):
        scored = [result for result in results[shown] if isinstance(result, Result)]
        for own, result in zip(estimates, scored, strict=True):
            # With no difference at all, sacrebleu gives its lowest p.
            p = 1.0 if result.p_value is not None and result.score == scored[0].score else result.p_value
            own[name] = Estimate(result.score, float(result.ci or 0), p)
    return estimates, dict(zip(metrics, map(str, signatures.values()), strict=True))


def rate(counts: Counts) -> float | None:
    amount, out_of = counts.sum(0)
    return float(amount / out_of) if out_of else None


def rate_estimate(counts: Counts, other: Counts | None = None) -> Estimate | None:
    """With a percentile bootstrap, and a randomization test against `other`, which is out of the same totals."""
    if (value := rate(counts)) is None:
        return None
    rng, measured = np.random.default_rng(0), counts[counts[:, 1] > 0]
    sums = np.array([rng.choice(measured, len(measured)).sum(0) for _ in range(RESAMPLES)])
    low, high = np.quantile(sums[:, 0] / sums[:, 1], [0.025, 0.975])
    if other is None:
        return Estimate(value, float(high - low) / 2)
    gaps = counts[:, 0] - other[:, 0]
    swapped = np.abs([rng.choice([-1, 1], len(gaps)) @ gaps for _ in range(RESAMPLES)])
    as_large = int((swapped >= abs(gaps.sum()) - 1e-9).sum())
    return Estimate(value, float(high - low) / 2, (as_large + 1) / (RESAMPLES + 1))
