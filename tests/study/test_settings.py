import pytest

from whyfore import WhyforeError
from whyfore.study.tomlfile import parse_settings


def test_settings_as_people_type_them(make_study):
    text = '\ufeffstep = "Monthly"\r\nhorizon = "6"\r\n[concepts."food prices"]\r\nindicators = "Maize"\r\n'
    text += '[indicators.MAIZE]\r\nkind = "Amount"'
    study = make_study({"whyfore.toml": None, "Whyfore.TOML": text})
    assert (study.settings.step, study.settings.horizon) == ("month", 6)
    assert study.structure().indicators["maize"] == {"concept": "food prices", "direction": 1, "kind": "amount"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed = 1\nhorizn = 3", "line 2: unknown key 'horizn'. Did you mean 'horizon'"),
        ("[scenario.dry]\nrain = { set = 1 }", "line 1: unknown key 'scenario'. Did you mean 'scenarios'"),
        (
            '[concepts.a]\n[concepts."b c"]\nalias = []',
            r"""line 3: unknown key in \[concepts."b c"\]: 'alias'.*'aliases'""",
        ),
        ("[indicators.ipc]\nmax = 5\nmni = 1", "line 3.*Did you mean 'min'"),
        ("[indicators.ipc]\nmin = 5\nmax = 1", "line 1: ipc.*min must be below max"),
        ('[indicators.ipc]\nkind = "ordered"', "line 2: kind.* is 'ordered': it should be .*'ordinal'"),
        ('[scenarios.dry]\nrain = { chnage = "-4%" }', "line 2.*Did you mean 'change'"),
        ('[scenarios.dry]\nrain = { set = 1, form = "2020" }', "Did you mean 'from'"),
        ('[scenarios.dry]\nrain = "-40%"', r"line 2: rain in \[scenarios.dry\] needs keys of its own. Write rain = {"),
        ('[scenarios.dry]\nrain = { change = "lots" }', "'lots' is not a change"),
        ('[scenarios.dry]\nrain = { set = "high" }', "line 2: set.* is 'high': it should be a valid number"),
        ("[scenarios.dry]\nrain = { set = 1 }\nhorizon = 3", "line 3: horizon does not belong.*Move it to the top"),
        ("[scenarios.Baseline]\nrain = { set = 1 }", "the forecast without a scenario"),
        ("[scenarios.dry]", "'dry' changes nothing"),
        ('[files."a.csv"]\nshet = "x"', "Did you mean 'sheet'"),
        ('[reader.language_model]\nurl = "http://localhost"', "needs the key model"),
        ('[sources]\nmethod = "vote-count"', "line 2.*vote-count"),
        ("horizon = 0", "line 1: horizon is 0: it should be greater than or equal to 1"),
        ("horizon = true", "line 1: horizon is True"),
        ("step = month", "line 1: 'step = month' cannot be read.*quotation marks"),
        ("seed = 1\nstep = “month”", "line 2.*straight quotation marks"),
        ("seed =\xa01", "no-break space"),
        ("[concepts.a]\n[concepts.a]", "line 2.*given twice"),
        ("[indicators.a]\nmax = 1,5", "decimal point"),
        ("a = " + "[" * 5000, "nested too deeply"),
    ],
)
def test_faults_name_the_line_and_the_remedy(text, message):
    with pytest.raises(WhyforeError, match=message):
        parse_settings(text, "whyfore.toml")
