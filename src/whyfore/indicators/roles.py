"""What each column is for, judged from its heading and its cells."""

from dataclasses import dataclass, field

from whyfore.common.errors import InputError
from whyfore.indicators import vocabulary as words
from whyfore.indicators.choice import name_key
from whyfore.indicators.fields import Field, named_fields
from whyfore.indicators.headings import as_grid
from whyfore.indicators.layout import SECTION, NoTableError, Table
from whyfore.indicators.options import TableOptions, setting
from whyfore.indicators.regions import are_country_names
from whyfore.indicators.spellings import part_of_year, spell
from whyfore.indicators.time_columns import is_spare_time, time_fields


@dataclass
class Roles:
    """The columns of a table by their use."""

    time: list[tuple[str, Field]] = field(default_factory=list)  # each with the letter that its numbers take
    values: list[Field] = field(default_factory=list)
    indicator: list[Field] = field(default_factory=list)
    indicator_code: Field | None = None
    region: list[Field] = field(default_factory=list)
    region_code: Field | None = None
    parents: list[Field] = field(default_factory=list)  # wider regions, which tell namesakes apart
    units: list[Field] = field(default_factory=list)
    breakdowns: list[Field] = field(default_factory=list)  # such as sex: they part a series in which they vary
    others: list[Field] = field(default_factory=list)  # they part series only where periods would otherwise repeat
    span: Field | None = None
    censored: Field | None = None
    fields: list[Field] = field(default_factory=list)  # all of them


def assign_roles(table: Table, options: TableOptions) -> Roles:
    """Settings come first, then the time, the labels and last the values."""
    where = table.body.where
    fields = [Field(*pair) for pair in zip(table.headings, table.body.columns, strict=True)]
    time = time_fields(fields, table.anchor, options, where)
    shape = spell(time[0][1].sample[0]).shape if time and time[0][1].sample else ""
    monthly = [letter for letter, _ in time] == ["", "m"] or (len(time) == 1 and shape in ("Yn", "YM", "MY", "Ymn"))
    if table.anchor is not None and (monthly or (len(time) == 1 and shape in ("Y", "YY"))):
        crop_years = shape == "Yn" and len(time) == 1 and any(part_of_year(one.label) == "M" for one in fields)
        gridded = as_grid(table.headings, monthly and not crop_years)
        fields = [
            old if old.heading is new else Field(new, old.column) for old, new in zip(fields, gridded, strict=True)
        ]
    roles = Roles(time=time, fields=fields)
    roles.values = named_fields(options.value_column or (), fields, where)
    roles.indicator = named_fields(options.indicator_column or (), fields, where)
    roles.region = named_fields(options.region_column or (), fields, where)
    taken = {*roles.values, *roles.indicator, *roles.region, *(one for _, one in time)}
    free = [one for one in fields if one not in taken and not one.heading.time and not is_spare_time(one)]
    roles.values = roles.values or [one for one in fields if one.heading.time]
    long = bool(roles.values) or any(_is_value(one) for one in free)
    labels = [one for one in free if one.is_text or (one.is_numeric and _is_numeric_label(one, long))]
    _assign_labels(roles, labels, options)
    if not roles.values:
        _assign_values(roles, [one for one in free if one not in labels], free, where)
    if not roles.values:
        raise NoTableError(f"{where}: no column of numbers was found. To name one,", setting("value_column", "NAME"))
    if options.indicator_column is None:
        _adopt_unknown_labels(roles, options)
    else:
        roles.breakdowns, roles.others = [], []
    _refuse_repeated_headings(roles.values, where)
    return roles


def _is_value(one: Field) -> bool:
    found = words.words(one.heading.name)
    plain = all(
        word in words.VALUE_WORDS or word in ("obs", "observation", "numeric", "fact", "data") for word in found
    )
    return plain and (one.has(words.VALUE_WORDS) or found == ("numeric",)) and not (one.is_text and one.sample)


def _is_numeric_label(one: Field, long: bool) -> bool:
    """Whether a column of numbers labels its rows, as a district's number does."""
    found = words.words(one.heading.name)
    if one.is_code and (found[-1:] == ("code",) or len(found) == 1 or "key" not in found):  # a key rate is a value
        return True
    if long:
        return one.has(words.BREAKDOWN_WORDS) or one.has(words.UNIT_WORDS) or _is_numbered_place(one)
    return _is_numbered_place(one)


def _is_numbered_place(one: Field) -> bool:
    found = words.words(one.heading.name)
    if len(found) != 1 or found == ("area",) or not (one.has(words.REGION_WORDS) or one.has(words.INDICATOR_WORDS)):
        return False
    return all(map(str.isdecimal, one.sample)) and 2 * one.variety <= len(one.column)


def _is_remark(one: Field) -> bool:
    found = words.words(one.heading.name)
    if not one.is_numeric:
        return one.has(words.REMARK_WORDS)
    # "conflict frequency" and "nutrition status" are measurements.
    return one.has(words.REMARK_WORDS) and (len(found) == 1 or found[-1] in words.NEVER_MEASURED)


def _assign_labels(roles: Roles, labels: list[Field], options: TableOptions) -> None:
    labels = [one for one in labels if not _is_remark(one)]
    roles.censored = next((one for one in labels if one.label == "censored"), None)
    units = [one for one in labels if one.has(words.UNIT_WORDS) and not one.has(words.REGION_WORDS)]
    roles.units = sorted(_names_before_codes(units), key=lambda one: one.rank(words.UNIT_WORDS) or 0)
    labels = [one for one in labels if one not in units and one is not roles.censored]
    kinds = [one for one in labels if one.has(words.KIND_WORDS)]
    places = [one for one in labels if one.has(words.REGION_WORDS) and one not in kinds]
    topics = [one for one in labels if one.has(words.INDICATOR_WORDS) and one not in places + kinds]
    if options.region_column is None and places:
        finest = sorted(
            _names_before_codes(places),
            key=lambda one: (
                one.is_code and len(places) > 2 and one.is_numeric,
                -one.variety,
                one.is_code,
                one.rank(words.REGION_WORDS),
            ),
        )
        roles.region, roles.parents = finest[:1], [one for one in finest[1:] if not one.is_numeric]
    if len(roles.region) == 1:
        stems = [words.stem(roles.region[0].label)]
        stems += [()] if (roles.region[0].rank(words.REGION_WORDS) or 0) >= words.COUNTRY_RANK else []  # Code, ISO3
        codes = [one for one in labels if one.is_code and one.is_text and words.stem(one.label) in stems]
        roles.region_code = next(
            (one for one in codes if one.variety <= roles.region[0].variety and one not in roles.region), None
        )
    if options.indicator_column is None and topics:
        named = sorted(_names_before_codes(topics), key=lambda one: _topic_preference(one, topics))
        roles.indicator, roles.breakdowns = named[:1], named[1:]
        codes = [one for one in topics if one.is_code and words.stem(one.label) == words.stem(named[0].label)]
        roles.indicator_code = next((one for one in codes if one is not named[0]), None)
    rest = _names_before_codes([one for one in labels if one not in places + topics and one is not roles.region_code])
    known = [one for one in rest if one.has(words.BREAKDOWN_WORDS) or words.words(one.label) == ("price", "type")]
    roles.breakdowns += known
    roles.others = sorted((one for one in rest if one not in known), key=lambda one: one.is_code)
    roles.others += [one for one in places if one.is_code and one not in roles.region]


def _topic_preference(one: Field, topics: list[Field]) -> tuple[int, ...]:
    """A numbering such as 2.1.1 names a group of series, where another column names each."""
    numbering = len(topics) > 1 and not any(map(str.isalpha, "".join(one.sample)))
    return (numbering, one.rank(words.INDICATOR_WORDS) or 0, len(words.stem(one.label)))


def _names_before_codes(fields: list[Field]) -> list[Field]:
    """Leave out each code that has a name beside it."""
    named = {words.stem(one.label) for one in fields if not one.is_code}
    return [one for one in fields if not (one.is_code and words.stem(one.label) in named)]


def _assign_values(roles: Roles, candidates: list[Field], free: list[Field], where: str) -> None:
    called_value = [one for one in candidates if _is_value(one)]
    numeric = [one for one in candidates if one.is_numeric and not _is_remark(one)]
    named = [one for one in numeric if one.label and not _counts_rows(one)]
    if called_value and (roles.indicator or len(words.words(called_value[0].label)) > 1):
        roles.values = sorted(called_value, key=lambda one: "numeric" not in words.words(one.label))[:1]
        roles.span = next((one for one in numeric if one.label == "span"), None)
        counts = [one for one in named if all(map(str.isdecimal, one.sample))]  # perhaps the codes of a breakdown
        roles.others += [
            one for one in counts if one not in (*roles.values, roles.span) and 5 * one.variety < len(one.column)
        ]
        return
    # A column of nothing but words for missing values is an indicator that was not observed.
    unobserved = [one for one in free if one.is_text and not one.sample and one in roles.others and one.label]
    roles.others = [one for one in roles.others if one not in unobserved]
    unnamed = [one for one in numeric if not one.label and not _counts_rows(one)] or [
        one for one in numeric if not one.label
    ]
    if not named and len(unnamed) > 1:
        raise InputError(
            f"{where}: {len(unnamed)} columns of numbers have no headings. Add a header row that names them."
        )
    roles.values = named + unobserved if named else unnamed or called_value
    if not roles.values and (stated := [one for one in free if words.words(one.label) == ("value",)]):
        roles.values = stated[:1]  # mostly text, which the reading of numbers will point out
    roles.others = [one for one in roles.others if one not in roles.values]


def _counts_rows(one: Field) -> bool:
    if one.label.startswith("Unnamed: "):
        return True
    first = one.column.take(slice(3)).text.to_pylist()
    counting = first in (["0", "1", "2"][: len(first)], ["1", "2", "3"][: len(first)])
    return counting and one.label.casefold() in ("", "#", "no", "no.", "row", "rownames", "s/n", "index", "x")


def _adopt_unknown_labels(roles: Roles, options: TableOptions) -> None:
    """A column of text with an unfamiliar heading may be the region, or name values that have no other name."""
    unknown = [one for one in roles.others if one.is_text and one.sample]
    if not roles.region and options.region_column is None:
        roles.region = [
            one for one in unknown if one.variety < 1000 and are_country_names(set(one.column.coded[1]) - {""})
        ][:1]
    unknown = [one for one in unknown if one not in roles.region and one.label != SECTION]
    if not roles.indicator and not options.name and all(is_nameless(one) for one in roles.values):
        roles.indicator = [one for one in unknown if one.column.filled().mean() > 0.5 or one is roles.fields[0]][:1]
    roles.others = [one for one in roles.others if one not in roles.indicator + roles.region]


def is_nameless(one: Field) -> bool:
    """Whether a column of values leaves it to something else to say what they measure."""
    return not one.heading.name or _is_value(one)


def _refuse_repeated_headings(values: list[Field], where: str) -> None:
    seen = set()
    for one in values:
        key = (name_key(one.heading.name), one.heading.region, one.heading.time)
        if key in seen and not one.heading.time:
            raise InputError(f"{where}: two columns are named {one.label!r}. Rename or delete one.")
        seen.add(key)
