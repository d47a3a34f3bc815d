"""The options that the study commands share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter, validators

if TYPE_CHECKING:
    from whyfore.study import Study

StudyFolder = Annotated[Path, Parameter(name="STUDY", help="The study's folder.")]
QuickFlag = Annotated[bool, Parameter(name="--quick", negative="", help="Use an approximate fit, for a preview.")]
SeedOption = Annotated[
    int | None, Parameter(name="--seed", help="Takes the place of whyfore.toml's.", validator=validators.Number(gte=0))
]
ClusterOption = Annotated[
    str | None, Parameter(name="--cluster", help="Run on the Dask scheduler at this address, such as tcp://HOST:8786.")
]


@contextmanager
def opened(folder: Path, address: str | None = None) -> Iterator[Study]:
    """The study in `folder`, with its jobs on the cluster at `address` if there is one."""
    from whyfore.study import Study
    from whyfore.study.cluster import cluster

    study = Study.open(folder)
    with cluster(address) as study.executor:
        yield study
