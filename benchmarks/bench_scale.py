"""How a fit's time and memory grow with its concepts, periods and regions. Each fit has a process of its own."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context

import whyfore
from benchmarks.cases import generated
from benchmarks.harness import Cost, Row, measure, report

TENFOLD = {
    "concepts": ({"concepts": 20}, {"concepts": 200}),
    "concepts, with 2% gaps": ({"concepts": 20, "gaps": 0.02}, {"concepts": 200, "gaps": 0.02}),
    "months": ({"concepts": 10, "months": 240}, {"concepts": 10, "months": 2400}),
    "regions": ({"concepts": 4, "months": 120, "regions": 20}, {"concepts": 4, "months": 120, "regions": 200}),
}


def fit_and_forecast(size: dict[str, float]) -> Cost:
    whyfore.fit(*generated(3, 30))
    graph, data = generated(**size)

    def job() -> bool:
        fit = whyfore.fit(graph, data)
        fit.forecast(12).table()
        return fit.converged

    return measure(job)


def run() -> Iterator[Row]:
    for what, sizes in TENFOLD.items():
        costs = []
        for size in sizes:
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                costs.append(cost := process.submit(fit_and_forecast, size).result())
            note = "converged" if cost.result else "not converged"
            if len(costs) > 1:
                slower, larger = cost.seconds / costs[0].seconds, cost.megabytes / costs[0].megabytes
                note += f"; {slower:.1f} times the time and {larger:.1f} times the memory"
            label = f"{size[what.split(',')[0]]:,} {what}"
            yield Row("Fit and forecast", "Python", label, replace(cost, result=None), note=note)


if __name__ == "__main__":
    report(run())
