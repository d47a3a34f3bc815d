"""Which columns give a row's period."""

from whyfore.indicators import vocabulary as words
from whyfore.indicators.fields import Field, named_fields
from whyfore.indicators.options import TableOptions
from whyfore.indicators.periods import is_numeric_time, looks_like_period
from whyfore.indicators.spellings import part_of_year, spell

END = "e"  # the letter of the column that closes the period which the other opens
_STARTS = {"start", "starting", "begin", "beginning", "from", "startdate", "debut", "inicio", "desde", "von", "beginn"}
_ENDS = {"end", "ending", "ended", "to", "until", "enddate", "fin", "hasta", "bis", "ende"}


def time_fields(fields: list[Field], anchor: int | None, options: TableOptions, where: str) -> list[tuple[str, Field]]:
    """One column of periods, a start and an end, or a year and its parts; where periods run across, only the parts."""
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
        # Events that are added up by period count where they start.
        adding_up = options.frequency and options.duplicates
        if not adding_up and not any(one.heading.time for one in fields) and (pair := _start_and_end(timely[0], pool)):
            return pair
        whole = [("", timely[0])]
        shapes = {spell(cell).shape for cell in timely[0].sample}
        if not shapes & {"Y", "YY"} or shapes & {"Yqn", "YM"}:
            days = [one for one in pool if _part_letter(one) in ("d", "k")] if shapes & {"Yn", "YM", "MY"} else []
            return whole + [(_part_letter(one), one) for one in days[:1]]
    elif any(spell(one.heading.time).shape not in ("Y", "YY", "Yn") for one in fields if one.heading.time):
        return []
    parts = {letter: one for one in pool[::-1] if (letter := _part_letter(one)) and one not in dict(whole).values()}
    if "k" in parts and not parts.keys() & {"m", "p"}:
        parts["K"] = parts["k"]  # counted through the year, from 1 to 36
    for letters in ("md", "mk", "pk", "K", "j", "w", "m", "p", "q"):
        if all(letter in parts for letter in letters):
            return whole + [(letter, parts[letter]) for letter in letters]
    return whole


def _start_and_end(chosen: Field, pool: list[Field]) -> list[tuple[str, Field]]:
    """The chosen column and its partner, if their headings differ only as start does from end."""

    def sided(side: set[str]) -> dict[frozenset[str], Field]:
        headings = ((frozenset(words.words(one.heading.name or one.heading.tag)), one) for one in pool)
        return {own - side: one for own, one in headings if own & side and one.sample and _holds_periods(one)}

    ends = sided(_ENDS)
    pairs = ((start, ends[rest]) for rest, start in sided(_STARTS).items() if rest in ends)
    start, end = next((pair for pair in pairs if chosen in pair), (chosen, chosen))
    if start is end or (_holds_years(start) and any(map(_part_letter, pool))):
        return []
    return [("", start), (END, end)]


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
