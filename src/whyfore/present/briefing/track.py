"""The briefing's track record."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from markupsafe import Markup

from whyfore.analysis.record import record
from whyfore.analysis.track_record.scores import METHODS, MODEL
from whyfore.present.briefing.material import Material
from whyfore.present.charts import hindcast_svg
from whyfore.present.fans import subject_of
from whyfore.present.words import amount, period_name

_MOST_CHARTS = 6


@dataclass(frozen=True)
class Track:
    """`rows` has each indicator's errors by method, with the least marked. `charts` shows past forecasts."""

    sentences: Sequence[str]
    notes: Sequence[str]
    dates: str
    rows: Sequence[dict[str, Any]]
    charts: Sequence[tuple[str, Markup]]


def track_section(material: Material, names: Sequence[str]) -> Track | None:
    if (tested := material.backtest) is None:
        return None
    if tested.scores.empty:
        return Track(tested.sentences, tested.notes, "", (), ())
    fit, table, rows = material.fit, tested.table().set_index("indicator"), []
    names = [name for name in names if name in table.index]
    for name in names:
        errors = table.loc[name, list(METHODS)].astype(float)
        texts = [amount(error, errors.min() / 10) for error in errors]
        cells = [(text, text == texts[errors.argmin()]) for text in texts]
        rows.append({"subject": subject_of(material.baseline, name, fit), "errors": cells, **table.loc[name]})
    own = tested.scores[tested.scores.method == MODEL].fillna({"region": ""})
    series = sorted(own.groupby(["indicator", "region"]).indices.items(), key=lambda item: names.index(item[0][0]))
    frequency, charts = material.baseline.times.freq, []
    for (name, region), places in series[:_MOST_CHARTS]:
        subject, scores = subject_of(material.baseline, name, fit), own.iloc[places]
        steps = {time: fit.timeline.steps_of(pd.Period(time, frequency))[1] for time in scores.origin.unique()}
        seen = record(fit, name, region or fit.regions[0])
        scores = scores.assign(step=scores.origin.map(steps) + scores.ahead)
        chart = hindcast_svg(subject, scores, seen, fit.timeline)
        charts.append((subject.title + f", {region}" * bool(region), chart))
    ends = dict.fromkeys(period_name(pd.Period(tested.origins[end], frequency)) for end in (0, -1))
    return Track(tested.sentences, tested.notes, " to ".join(ends), rows, charts)
