import textwrap

import pytest

from whyfore.indicators import period_label, read_indicators


@pytest.fixture
def read(tmp_path):
    """Read text as the file `name`."""

    def run(text, file="table.csv", **options):
        (tmp_path / file).write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return read_indicators(tmp_path / file, **options)

    return run


@pytest.fixture(scope="session")
def cells():
    """All values as {"indicator@region": {period: value}}, with None for a missing one."""

    def run(data):
        return {
            one.indicator + (f"@{one.region}" if one.region else ""): {
                period_label(int(ordinal), one.frequency, one.weeks52): None if value != value else value
                for ordinal, value in zip(one.ordinals, one.values.tolist(), strict=True)
            }
            for one in data.series()
        }

    return run
