"""Reading indicator tables, beside pandas."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Cost, Row, measure, measure_command, report
from whyfore.common.tables import csv_text, read_table
from whyfore.indicators import Indicators, read_indicators


def long_table(rows: int) -> pd.DataFrame:
    """Ten indicators over 250 months, in as many regions as it takes."""
    months = pd.date_range("2000-01-15", periods=250, freq=pd.DateOffset(months=1))
    levels = [months, [f"district {n}" for n in range(rows // 2500)], [f"indicator {n}" for n in range(10)]]
    table = pd.MultiIndex.from_product(levels, names=["time", "region", "indicator"]).to_frame(index=False)
    return table.assign(value=np.random.default_rng(1).lognormal(5, 1.5, len(table)).round(2))


def best(job: Callable[[], object], runs: int = 3) -> Cost:
    return min((measure(job) for _ in range(runs)), key=lambda cost: cost.cpu_seconds)


def beside(job: str, size: str, ours: Callable[[], object], peer: str, theirs: Callable[[], object]) -> Row:
    cost, other = best(ours), best(theirs)
    return Row(job, "Python", size, cost, peer, other.cpu_seconds / cost.cpu_seconds, "ratio of CPU seconds")


def tidied(path: Path) -> pd.DataFrame:
    """What a pandas user writes to reach the same result, knowing the layout."""
    table = pd.read_csv(path)
    table["time"] = pd.to_datetime(table["time"]).dt.to_period("M")
    assert not table.duplicated(["indicator", "region", "time"]).any()
    return table.sort_values(["indicator", "region", "time"])


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        path = Path(name) / "table.csv"
        ours, plain = partial(read_indicators, path), partial(pd.read_csv, path)
        for rows in (2_500, 100_000, 1_000_000):
            table, size = long_table(rows), f"{rows:,} rows"
            table.to_csv(path, index=False)
            yield beside("Read a long CSV", size, ours, "pandas.read_csv, cells only", plain)
            yield beside("Read a long CSV", size, ours, "pandas, to sorted periods", partial(tidied, path))
            yield Row("Read a DataFrame", "Python", size, best(partial(read_indicators, table)))
            if rows != 100_000:
                yield Row("Read and print a receipt", "command line", size, measure_command("data", path))
        yield beside("Read a plain table", size, partial(read_table, path), "pandas.read_csv", plain)
        data = ours()
        yield Row("Cut at a period", "Python", size, best(partial(data.select, until="2015-06")))
        yield Row("Save and load", "Python", size, best(lambda: Indicators.from_bytes(data.to_bytes()), 1))

        table.assign(time=table["time"].dt.strftime("%d.%m.%Y")).sample(frac=1, random_state=1).to_csv(
            path, index=False, sep=";", decimal=","
        )
        continental = partial(pd.read_csv, path, sep=";", decimal=",")
        yield beside("Read a shuffled continental CSV", size, ours, "pandas.read_csv, told the format", continental)

        wide = table.assign(region=table["region"] + table["indicator"].str[-2:]).drop(columns="indicator")
        wide.assign(rain=wide["value"].to_numpy()[::-1], price=np.roll(wide["value"], 1)).rename(
            columns={"value": "ndvi"}
        ).to_csv(path, index=False)
        yield beside("Read a wide CSV, three indicators", size, ours, "pandas.read_csv, cells only", plain)

        table.pivot(index=["region", "indicator"], columns="time", values="value").to_csv(path)
        yield beside("Read periods across", "1,000,000 cells", ours, "pandas.read_csv, cells only", plain)

        table, book = long_table(25_000), Path(name) / "table.xlsx"
        table.to_excel(book, index=False, engine="xlsxwriter")
        calamine = partial(pd.read_excel, book, engine="calamine")
        yield beside("Read a workbook", "25,000 rows", partial(read_indicators, book), "pandas.read_excel", calamine)
        unguarded = partial(table.to_csv, index=False)
        yield beside(
            "Write a formula-safe CSV", "25,000 rows", partial(csv_text, table), "to_csv, unguarded", unguarded
        )


if __name__ == "__main__":
    report(run())
