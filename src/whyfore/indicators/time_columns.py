"""Which columns give a row's period."""

from whyfore.indicators import vocabulary as words
from whyfore.indicators.fields import Field, named_fields
from whyfore.indicators.options import TableOptions
from whyfore.indicators.periods import is_numeric_time, looks_like_period
from whyfore.indicators.spellings import part_of_year, spell


def time_fields(fields: list[Field], anchor: int | None, options: TableOptions, where: str) -> list[tuple[str, Field]]:
    """One column of periods, or a year and its parts; where periods run across, only the parts."""
    stated = named_fields(options.time_column or (), fields, where)
    pool = stated or [one for one in fields if not one.heading.time]
    whole = []
    if anchor is not None:
        timely = [one for one in pool if words.names_time(one.heading.name or one.heading.tag) and _holds_periods(one)]
        timely.sort(key=_time_preference)
        if len(timely) > 1 and _holds_years(timely[0]):  # "event date" beside "year"
            finer = [one for one in timely if not one.is_numeric and not _holds_years(one)]
            timely = [one for one in finer if one.variety > timely[0].variety] or timely
        timely = timely or stated[:1] or [fields[anchor]]
        whole = [("", timely[0])]
        shapes = {spell(cell).shape for cell in timely[0].sample}
        if not shapes & {"Y", "YY"} or shapes & {"Yqn", "YM"}:
            days = [one for one in pool if _part_letter(one) in ("d", "k")] if shapes & {"Yn", "YM", "MY"} else []
            return whole + [(_part_letter(one), one) for one in days[:1]]
    elif any(spell(one.heading.time).shape not in ("Y", "YY", "Yn") for one in fields if one.heading.time):
        return []
    parts = {letter: one for one in pool[::-1] if (letter := _part_letter(one)) and one not in dict(whole).values()}
    for letters in ("md", "mk", "j", "w", "m", "p", "q"):
        if all(letter in parts for letter in letters):
            return whole + [(letter, parts[letter]) for letter in letters]
    return whole


def _holds_periods(one: Field) -> bool:
    sample = one.sample[:8]
    dated = 2 * sum(map(looks_like_period, sample)) > len(sample)
    return dated or (words.is_only_time(one.label) and is_numeric_time(sample))


def _holds_years(one: Field) -> bool:
    return all(spell(cell).shape == "Y" for cell in one.sample[:8])


def _time_preference(one: Field) -> tuple[bool, ...]:
    years = _holds_years(one)
    if "decimal" in words.words(one.label):
        return (True,) * 6
    ending = any(word in ("end", "to") for word in words.words(one.label))
    return (
        not words.is_only_time(one.label),
        one.is_code,
        years,
        ending,
        one.is_numeric,
        len(words.words(one.label)) > 1,
    )


def _part_letter(one: Field) -> str:
    """What a column counts: m, q, w, d, j (day of the year), k (dekad), or p if its cells say, as M01 and Q1 do."""
    if words.is_only_time(one.label):
        letters = [words.PART_WORDS[word] for word in words.words(one.label) if word in words.PART_WORDS]
        if letters and one.sample and not looks_like_period(one.sample[0]):
            return letters[0]
    if one.column.is_text and one.sample and not one.has(words.REGION_WORDS) and not one.has(words.INDICATOR_WORDS):
        kinds = [part_of_year(cell) for cell in one.sample]
        timely = (
            words.names_time(one.label) or not one.label or bool({"M", "S"} & set(kinds)) or one.sample[0][0] == "Q"
        )
        if timely and sum(map(bool, kinds)) > 0.6 * len(kinds):
            return "p"
    return ""


def is_spare_time(one: Field) -> bool:
    return words.is_only_time(one.label) or (one.has(words.TIME_WORDS) and not one.is_numeric and _holds_periods(one))
