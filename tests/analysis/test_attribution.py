from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import whyfore
from tests.analysis.worlds import bent_fit, graph_of, straight_fit
from whyfore.analysis import why
from whyfore.analysis.attribution import HELD, OTHER_PATHS, OWN, SEASON


def parts(table):
    return dict(zip(table.part, table.amount, strict=True))


def without(fit, *edges):
    """The same draws, with these edges' strengths at zero."""
    model, cut = fit.models[0], {(fit.concepts.index(cause), fit.concepts.index(effect)) for cause, effect in edges}
    nodes = [
        replace(
            node, effects=tuple(replace(e, strength=e.strength * ((e.source, at) not in cut)) for e in node.effects)
        )
        for at, node in enumerate(model.nodes)
    ]
    return replace(fit, models=(replace(model, nodes=tuple(nodes)),))


def effect(fit, scenario, name="hunger"):
    return (fit.forecast(8, scenario=scenario).draws(name) - fit.forecast(8).draws(name))[:, -1].mean()


@settings(max_examples=12)
@given(
    name=st.sampled_from(["phase", "price", "crop", "conflict", "aid"]),
    step=st.integers(0, 5),
    scenario=st.sampled_from(
        [
            None,
            {"rain": {"change": "-60%"}},
            {"rain": {"set": 0, "to": "2016-02"}, "aid": {"change": "large increase"}, "price": {"set": [3]}},
            {"price": {"observe": [None, 2.0]}},
            {"phase": {"set": 5}},
        ]
    ),
)
def test_parts_add_up_to_what_the_forecast_shows(name, step, scenario):
    fit = bent_fit()
    forecast = fit.forecast(6, scenario=scenario)
    found = why(forecast, name, "north", forecast.times[step], most_paths=3)

    assert found.start + found.total == pytest.approx(forecast.draws(name, "north")[:, step].mean())
    if scenario:
        assert found.start == pytest.approx(forecast.baseline().draws(name, "north")[:, step].mean())
    for table in (found.drivers, found.origins, found.paths):
        assert table.amount.sum() == pytest.approx(found.total, abs=1e-9)


def test_through_bends_a_lone_lever_is_the_whole_origin():
    found = why(bent_fit().forecast(6, scenario={"rain": {"change": "-60%"}}), "price", "south")

    assert parts(found.origins) == pytest.approx({"rain": found.total})
    assert found.total > 0.05


def test_a_path_carries_what_it_would_carry_alone():
    fit, drought = straight_fit(), {"rain": {"change": -15}}
    found = parts(why(fit.forecast(8, scenario=drought), "hunger", at="2020-08").paths)

    loop = ("conflict", "price")
    assert found["rain → price → hunger"] == pytest.approx(effect(without(fit, loop, ("rain", "crop")), drought))
    assert found["rain → crop → price → hunger"] == pytest.approx(
        effect(without(fit, loop, ("rain", "price")), drought)
    )
    assert found[OTHER_PATHS] == pytest.approx(effect(fit, drought) - effect(without(fit, loop), drought))


def test_each_lever_is_the_origin_of_its_own_effect():
    fit, levers = straight_fit(), {"rain": {"change": -15}, "aid": {"change": "2 sd"}}
    found = why(fit.forecast(8, scenario=levers), "hunger", at="2020-08")

    assert parts(found.origins) == pytest.approx({name: effect(fit, {name: lever}) for name, lever in levers.items()})


def test_a_driver_of_a_forecast_is_the_change_in_its_term():
    fit = straight_fit()
    forecast, model = fit.forecast(3), fit.model()
    edge, (rain, _), (_, crop) = model.effect("rain", "crop"), model.find("rain"), model.find("crop")
    path = np.vstack([np.broadcast_to(model.nodes[rain].past, (len(model.nodes[rain].past), model.draws)),
                      forecast.outcome().paths[rain]])  # fmt: skip
    now, then = ((edge.weights() * path[end - edge.lags.astype(int)]).sum(axis=0).mean() for end in (-4, -1))

    found = why(forecast, "crop")

    assert parts(found.drivers)["rain"] == pytest.approx((then - now) / crop.scale.typical_slope)
    assert found.start == pytest.approx(fit.data.select("crop").values[-1], rel=1e-5)


def test_a_seasonal_series_moves_by_its_season():
    found = why(straight_fit().forecast(4), "rain")  # from December's −0.5 to April's +1, in tens

    assert set(found.drivers.part) == {SEASON, OWN}
    assert parts(found.drivers)[SEASON] == pytest.approx(15, abs=4)


def test_a_held_target_has_no_driver_and_one_upstream_does_not_move():
    forecast = straight_fit().forecast(4, set={"price": 3})

    assert list(why(forecast, "price").drivers.part) == [HELD]
    assert why(forecast, "crop").total == 0
    assert why(forecast, "crop").paths.empty


def test_regions_are_averaged():
    forecast = bent_fit().forecast(4)
    north, south = (parts(why(forecast, "price", region).drivers) for region in ("north", "south"))

    assert parts(why(forecast, "price").drivers) == pytest.approx({k: (north[k] + south[k]) / 2 for k in north})


def test_a_graph_with_a_million_paths_is_explained():
    rungs = [["start"], *([f"a{n}", f"b{n}"] for n in range(20)), ["end"]]
    edges = [(a, b, 1) for here, there in pairwise(rungs) for a in here for b in there]
    fit = whyfore.fit(graph_of(edges), quick=True)

    found = why(fit.forecast(1, set={"start": 2}), "end")

    assert parts(found.origins) == pytest.approx({"start": found.total})
    assert len(whyfore.analysis.paths(fit, "start", "end", most=5)) == 5


def test_a_period_outside_the_forecast_is_refused():
    with pytest.raises(whyfore.WhyforeError, match="2030-01 is not in the forecast, which runs from 2020-01 to"):
        why(straight_fit().forecast(4), "price", at="2030-01")
