"""Exact comparisons inside a part too large for algebra.

Two scores that no precision separates nearly always differ by a linear form whose images under the recurrence stay
in a small neighbourhood. Once those images are linearly dependent, the difference obeys a short recurrence of its own.
"""

from collections import defaultdict

from flint import fmpz_mat, fmpz_poly

from whyfore.truth.limit.exact import Series, Spectrum
from whyfore.truth.limit.quotient import FACTS, SOURCES, Quotient
from whyfore.truth.network import Sparse

_MOST_ROUNDS, _MOST_LINKS = 10, 500

_Form = dict[int, int]  # class: coefficient


def difference(quotient: Quotient, side: int, one: int, other: int) -> Series | None:
    """The scores of one class minus another's, or None if their difference does not stay local."""
    form: _Form | None = {one: 1, other: -1} if one != other else {}
    if side == SOURCES:
        form = _image(form, quotient.links[SOURCES])
    forms: list[_Form] = []  # each applies to the sources' starting scores, which are all 1
    while len(forms) < _MOST_ROUNDS and (form := _image(form, quotient.links[FACTS])) is not None:
        forms.append(form)
        classes = sorted(set().union(*forms)) or [0]
        relations, count = fmpz_mat([[form.get(place, 0) for form in forms] for place in classes]).nullspace()
        if count:
            spectrum = Spectrum.of_polynomial(fmpz_poly([relations[row, 0] for row in range(len(forms))]))
            return Series.of([sum(form.values()) for form in forms[: len(spectrum.roots)]], spectrum)
        form = _image(form, quotient.links[SOURCES])
    return None


def _image(form: _Form | None, links: Sparse) -> _Form | None:
    """The same quantity as a form in the other side's scores, half a round earlier."""
    if form is None or sum(links.indptr[place + 1] - links.indptr[place] for place in form) > _MOST_LINKS:
        return None
    image: defaultdict[int, int] = defaultdict(int)
    for place, coefficient in form.items():
        row = slice(links.indptr[place], links.indptr[place + 1])
        for neighbour, weight in zip(links.indices[row].tolist(), links.data[row].tolist(), strict=True):
            image[neighbour] += coefficient * int(weight)
    return {place: coefficient for place, coefficient in image.items() if coefficient}
