import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import gaussian_kde

import whyfore
from tests.model.worlds import graph, tidy
from whyfore.graph.adjectives import LOG_SIZES, estimate, load_adjectives, median_size
from whyfore.graph.edge import Edge, Evidence
from whyfore.graph.priors import quantile, spoken
from whyfore.reading.statement import Statement


def said(cause_adjective, effect_adjective, times=1, weight=1.0):
    evidence = (Evidence(Statement("a", "b", -1, cause_adjective, effect_adjective), -1, weight),) * times
    return Edge("a", "b", 0, 1, sources=times * weight, evidence=evidence)


def test_adjectives_give_the_size_and_the_sign():
    sentence = "A {} increase in conflict causes a {} decrease in food security."
    strong, weak = (
        whyfore.fit(whyfore.Graph.from_statements(whyfore.read_text(sentence.format(*sizes)))).edges().iloc[0]
        for sizes in (("small", "large"), ("large", "small"))
    )

    assert strong.p_positive <= 0.1 and strong.words_only
    assert strong["mean"] < 5 * weak["mean"] < 0


def test_without_data_the_posterior_is_the_prior():
    edge = whyfore.fit(graph(("a", "b", 1), adjective=["strong"])).edges().iloc[0]

    assert_allclose(
        edge[["mean", "q05", "q95"]].tolist(), edge[["words_mean", "words_q05", "words_q95"]].tolist(), atol=0.08
    )


def test_the_prior_is_kappa_times_the_ratio_of_sizes():
    adjectives, rng = load_adjectives(), np.random.default_rng(0)
    cause, effect = (np.exp(rng.choice(LOG_SIZES, 50_000, p=adjectives.find(word))) for word in ("large", "moderate"))

    found = quantile(spoken(said("large", "moderate"), adjectives), [0.25, 0.5, 0.75])

    assert_allclose(found, np.quantile(-0.35 * effect / cause, [0.25, 0.5, 0.75]), rtol=0.1)


def test_independent_sources_sharpen_the_prior_and_copies_do_not():
    def width(edge):
        return np.ptp(quantile(spoken(edge, load_adjectives()), [0.1, 0.9]))

    assert width(said(None, "large", 4)) < 0.7 * width(said(None, "large"))
    assert width(said(None, "large", 4, 0.25)) == pytest.approx(width(said(None, "large")))


def test_the_kernel_estimate_matches_scipy():
    logs = np.random.default_rng(0).uniform(-3, 0, 40)
    expected = gaussian_kde(logs, 0.9 * 40**-0.2)(LOG_SIZES)

    assert_allclose(estimate(pd.Series(np.exp(logs), ["odd"] * 40))["odd"], expected / expected.sum(), atol=1e-9)


def test_adverbs_and_the_surveys_oddities():
    find = load_adjectives().find

    assert (
        find("Drastically") is find("dramatic")
        and find("heavily") is find("large")
        and find("extreme") is find("severe")
    )
    assert find("poor") is None and find("purple") is None
    assert median_size(find("slightly")) < median_size(find("moderately")) < median_size(find("considerably"))


def test_the_shipped_table_is_what_the_responses_give(shared_data):
    computed, shipped = load_adjectives(shared_data / "adjectives" / "responses.csv"), load_adjectives()

    assert_allclose(shipped.find("small"), computed.find("small"), atol=0.002)


def test_your_own_responses_replace_the_crowds(tmp_path):
    (tmp_path / "own.csv").write_text("Adjective;Size\nslight;2\nslight;2,2\nslight;1,8\n")

    fit = whyfore.fit(graph(("a", "b", 1), adjective=["slight"]), adjectives=tmp_path / "own.csv")

    assert fit.edges()["mean"][0] == pytest.approx(0.35 * 2, rel=0.2)


def test_straight_dynamics_sum_over_paths():
    """a → b → c and a → c, so ∂c/∂a = 0.5 · −2 + 0.25. With a rising by 1 a year, b rises by 0.5 and c by −0.75."""
    edges = graph(("a", "b", 1), ("b", "c", -1), ("a", "c", 1), strength=[0.5, -2, 0.25], fixed=True)
    fit = whyfore.fit(edges, dynamics="straight", step="year")

    step = fit.transition().loc["level", 0].T.loc["own rate", 0].T
    pushed = fit.forecast(3, scenario={"a": {"change": 1}}).difference()

    assert_allclose(step, [[1, 0, 0], [0.5, 1, 0], [-0.75, -2, 1]])
    assert_allclose(pushed["mean"], np.repeat([1, 0.5, -0.75], 3))
    assert np.abs(np.diff(fit.forecast(5).draws("c"), 2)).max() < 0.05


def test_straight_dynamics_fit_a_line_with_gaussian_readings():
    noise = np.random.default_rng(0).normal(0, 2, 30)
    table = tidy({"a": 100 + 3 * np.arange(30) + noise}, "1990", "Y")

    draws = whyfore.fit(whyfore.Graph((), ()), table, dynamics="straight").forecast(5).draws("a")

    assert_allclose(
        draws.mean(axis=0), np.polyval(np.polyfit(np.arange(30), table.value, 1), np.arange(30, 35)), atol=0.4
    )
    assert_allclose(draws.std(axis=0), noise.std(), rtol=0.35)


def test_the_transition_matrix_carries_a_disturbance_as_the_simulation_does():
    fit = whyfore.fit(graph(("a", "b", 1), ("b", "c", 1), ("c", "b", -1), delay=[0, 2, 1]))
    simulation = fit.forecast(8).outcome().simulation
    shocks = [shock.copy() for shock in simulation.shocks]
    shocks[0][0] += 1
    moved = (np.array(simulation.run({}, simulation.own_parts(shocks))) - simulation.baseline)[..., 7]

    matrix = fit.transition(7)
    state = pd.Series(0.0, matrix.index)
    for kind in ("level", "rate", "own level", "own rate"):
        for concept, size in zip("abc", moved[:, 0], strict=True):
            state[kind, 0, concept] = size if concept == "a" or "own" not in kind else 0

    assert_allclose((np.linalg.matrix_power(matrix, 7) @ state)[:3], moved[:, 7], atol=1e-6)


def test_a_loop_that_would_explode_is_damped_and_named():
    fit = whyfore.fit(graph(("a", "b", 1), ("b", "a", 1), strength=[1.5, 1.5], fixed=True), step="year")

    assert "a, b would grow without limit in 100% of draws" in fit.notes[0]
    assert np.abs(fit.forecast(200).draws("a")).max() < 500
