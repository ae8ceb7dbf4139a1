"""Whether the best method really leads: paired intervals, from resampling a dataset."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import isnan

import numpy as np

from regionkit._base.arrays import Array
from regionkit._base.bootstrap import Interval, bootstrap
from regionkit.foreground.measures import MEASURE_OF
from regionkit.foreground.measures.measure import Protocol, Values

# Sums of multiples of this are exact, so a matrix product gives the same bits on every CPU.
GRAIN = 2.0**-30


@dataclass(frozen=True, repr=False, eq=False)
class Lead(Interval):
    """How much better the best method scores than the next. It is real if `low` is above 0.

    Attributes
    ----------
    runner_up
        The name of the next method.
    """

    runner_up: str


def find_lead(
    score: str,
    by_method: Mapping[str, float],
    samples: Mapping[str, Sequence[Values]],
    protocol: Protocol,
) -> tuple[str, Lead] | None:
    """Return the best method and its lead. `samples` has the values of each image, or video."""
    sign = -1 if MEASURE_OF[score].lower_is_better else 1
    scored = (method for method, value in by_method.items() if not isnan(value))
    ranked = sorted(scored, key=lambda method: -sign * by_method[method])
    if len(ranked) < 2:
        return None
    best, second = ranked[:2]
    ours, theirs = (_resampled(score, samples[method], protocol) for method in (best, second))
    interval = bootstrap(
        lambda draws: sign * (ours(draws) - theirs(draws)),
        len(samples[best]),
        abs(by_method[best] - by_method[second]),
    )
    return best, Lead(**vars(interval), runner_up=second)


def _resampled(score: str, samples: Sequence[Values], how: Protocol) -> Callable[[Array], float]:
    """Return a function from the number of times that each sample is drawn to the score."""
    measure = MEASURE_OF[score]
    place = list(measure.labels()).index(score)
    columns = {}
    for name in measure.name, *measure.needs:
        values = np.array([sample[name] for sample in samples], float)
        is_scored = ~np.isnan(values.reshape(len(samples), -1)).any(axis=1)
        columns[name] = np.rint(np.nan_to_num(values) / GRAIN) * GRAIN, is_scored

    def resampled(draws: Array) -> float:
        means = {
            name: draws @ values / (draws[is_scored].sum() or np.nan)
            for name, (values, is_scored) in columns.items()
        }
        return measure.scores(measure.combine(means, how))[place]

    return resampled
