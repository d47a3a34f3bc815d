"""How a graph, a fit and a forecast show in a notebook. They are attached from here, so the model knows no drawing."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from whyfore.graph.graph import Graph
    from whyfore.model.fitted import Fit
    from whyfore.model.forecast import Forecast

_MOST_CHARTS = 24
_MOST_EDGES = 30


def attach(fitted: bool) -> None:
    """Give graphs their display and, if `fitted`, fits and forecasts theirs. Drawing loads when one shows."""
    from whyfore.graph.graph import Graph

    Graph._repr_html_ = graph_html  # type: ignore[attr-defined]
    if fitted:
        from whyfore.model.fitted import Fit
        from whyfore.model.forecast import Forecast

        Fit._repr_html_ = fit_html  # type: ignore[attr-defined]
        Forecast._repr_html_ = forecast_html  # type: ignore[attr-defined]


def graph_html(graph: Graph) -> str:
    """The drawn graph."""
    return _shown(graph, picture=_picture(graph, None))


def fit_html(fit: Fit) -> str:
    """The graph with its strengths, and the strongest edges by words, data and both."""
    from whyfore.present.briefing.drivers import edge_cards

    return _shown(fit, picture=_picture(fit.graph, fit), cards=edge_cards(fit, ())[:_MOST_EDGES])


def forecast_html(forecast: Forecast) -> str:
    """A fan chart for each series in the first regions and, for a scenario, its difference from the baseline."""
    from whyfore.present.charts import fan_svg
    from whyfore.present.fans import difference_fan, fan

    model = forecast.outcomes[0].simulation.dynamics
    unmeasured = [name for name, anchor in zip(model.concepts, model.anchors, strict=True) if anchor is None]
    series = [(name, region) for region in forecast.regions for name in (*model.indicators, *unmeasured)]
    shown = series[:_MOST_CHARTS]
    fans = [fan(forecast, name, region) for name, region in shown]
    moved = [one for name, region in shown if (one := difference_fan(forecast, name, [region]))]
    groups = {"": fans, "Difference from the baseline": moved}
    charts = {title: [(one, fan_svg(one)) for one in group] for title, group in groups.items() if group}
    return _shown(forecast, charts=charts, more=len(series) - len(shown))


def _picture(graph: Graph, fit: Fit | None) -> str:
    from whyfore.present.drawing import drawn_part, graph_svg

    return graph_svg(drawn_part(graph, ()), fit, key=True)


def _shown(thing: object, **parts: object) -> str:
    from whyfore.present.rendering import render

    title, *notes = repr(thing).split("\n")
    nothing = {"picture": "", "cards": (), "charts": {}, "more": 0}
    return str(render("notebook.html", title=title.strip("<>"), notes=notes, **nothing | parts))
