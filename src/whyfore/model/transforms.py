"""Choosing the scale on which an indicator moves linearly."""

from collections.abc import Mapping

import numpy as np

from whyfore.common.arrays import FloatArray
from whyfore.model.declarations import FEW_VALUES
from whyfore.model.readings import Readings
from whyfore.model.scales import Scale
from whyfore.model.settings import IndicatorSettings, Transform
from whyfore.model.sketch import Sketch

_CLEAR_GAIN = 1.5  # standard errors by which a stronger transform must beat a milder one


def raw_scale(values: FloatArray, settings: IndicatorSettings, transform: Transform) -> Scale:
    assert settings.kind and settings.min is not None and settings.max is not None
    return Scale.around(values, settings.kind, settings.min, settings.max, transform)


def moves(values: FloatArray) -> bool:
    return bool(np.ptp(values) > 1e-10 * np.abs(values).max())


def choose_transforms(
    settings: IndicatorSettings, readings: Mapping[str | None, Readings], sketches: Mapping[str | None, Sketch]
) -> dict[str | None, Transform]:
    """The mildest transform that no stronger one clearly beats, for all regions at once.

    A series that is heading for a bound takes the strongest, or every draw would run into the bound and stay there.
    """
    assert settings.min is not None and settings.max is not None
    if settings.min == -np.inf or settings.kind in ("switch", "ordinal"):
        return dict.fromkeys(readings, "none")
    moving = {region: one.values for region, one in readings.items() if moves(one.values)}
    telling = [(values, sketches[region]) for region, values in moving.items() if len(values) >= FEW_VALUES]

    def losses(transform: Transform) -> FloatArray:
        return np.concatenate([sketch.losses(v, raw_scale(v, settings, transform)) / v.std() for v, sketch in telling])

    best: Transform = "none"
    stronger: tuple[Transform, ...] = ("sqrt", "log" if settings.max == np.inf else "logit")
    if telling:
        least = losses(best)
        for transform in stronger:
            gain = least - (found := losses(transform))
            if gain.mean() > _CLEAR_GAIN * gain.std() / np.sqrt(len(gain)):
                best, least = transform, found
    bound_for = [r for r, values in moving.items() if not settings.min <= sketches[r].heading(values) <= settings.max]
    return dict.fromkeys(readings, best) | dict.fromkeys(bound_for, stronger[-1])
