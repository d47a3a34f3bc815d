"""Each construction, in sentences written for these tests. An edge is spelt "cause + effect", with - or ? likewise."""

# ruff: noqa: E501 - a sentence and its edges read best on one line
import pytest
from hypothesis import given
from hypothesis import strategies as st

from whyfore import WhyforeError, read_text

CONSTRUCTIONS = """
Smoking causes cancer. | smoking + cancer
Debt fuels inflation. | debt + inflation
Exercise lowers blood pressure. | exercise - blood pressure
Conflict increases hunger. | conflict + hunger
Tariffs raise prices. | tariffs + prices
Irrigation boosts yields. | irrigation + yields
Price controls cause shortages. | price controls + shortages
Floods damage roads. | floods - roads
Sanctions limit trade. | sanctions - trade
Drought impacts livestock. | drought ? livestock
Heat and humidity raise mortality and energy demand. | heat + mortality; heat + energy demand; humidity + mortality; humidity + energy demand
Corruption deters investment, erodes trust and slows growth. | corruption - investment; corruption - trust; corruption - growth
The storm destroyed bridges and raised transport costs. | storm - bridges; storm + transport costs
Exports were reduced by the embargo. | embargo - exports
Crops were badly damaged in March by hail. | hail - crops
Inflation is driven by rising rents and falling supply. | rents + inflation; supply - inflation
Flooding caused by heavy rain has disrupted schooling. | rain + flooding; flooding - schooling
Wages stagnated, leading to lower consumption. | wages + consumption
The currency weakened, pushing up import prices. | currency - import prices
Drought cut harvests, raising prices. | drought - harvests; harvests - prices
Demand has fallen, which lowers prices. | demand + prices
Rate hikes reduce borrowing, which in turn lowers investment. | rate - borrowing; borrowing + investment
Policies that raise wages reduce turnover. | policies + wages; policies - turnover
Deforestation is a major driver of erosion. | deforestation + erosion
The main cause of anaemia is iron deficiency. | iron - anaemia
Migration is a consequence of unemployment. | unemployment + migration
Cost is a barrier to treatment. | cost - treatment
Inflation has a negative effect on savings. | inflation - savings
Education has a positive impact on poverty. | education - poverty
Shortages of fuel put upward pressure on fares. | fuel - fares
Noise is harmful to sleep. | noise - sleep
If rainfall declines, yields will fall. | rainfall + yields
Demand falls when prices rise. | prices - demand
As temperatures rise, snow cover shrinks. | temperatures - snow cover
Sales dropped because incomes fell. | incomes + sales
Harvests failed, so prices rose. | harvests - prices
Unless aid increases, malnutrition will worsen. | aid - malnutrition
The higher the price, the lower the demand. | price - demand
The more it rains, the higher the yields. | rains + yields
Yields increase with rainfall. | rainfall + yields
Vaccination prevents deaths by reducing transmission. | vaccination - deaths; vaccination - transmission; transmission + deaths
By lowering costs, automation increases output. | automation - costs; automation + output; costs - output
Subsidies raise yields through increased fertilizer use. | subsidies + yields; subsidies + fertilizer use; fertilizer use + yields
Oil prices rose. This led to higher fares. | oil prices + fares
Drought reduced harvests. As a result, prices increased. | drought - harvests; harvests - prices
Due to a lack of fuel and seed, planting has declined. | fuel + planting; seed + planting
Unemployment rose because of weak demand. | demand - unemployment
Drought-induced displacement is widespread. | drought + displacement
Deaths from cholera doubled. | cholera + deaths
The drought caused prices to rise. | drought + prices
Competition keeps prices low. | competition - prices
Tariffs make imports more expensive. | tariffs + price of imports
Inflation makes food less affordable. | inflation + price of food
Nets protect children from malaria. | nets - malaria
Reducing emissions would slow warming. | emissions + warming
Cutting taxes stimulates spending. | taxes - spending
Less rain means higher prices. | rain - prices
Cholera outbreaks result from poor sanitation. | sanitation - cholera outbreaks
The fall in exports is attributed to a stronger dollar. | dollar - exports
Rain improved pasture. | rain + pasture
Cash transfers improved child malnutrition. | cash transfers - child malnutrition
Aid eased the food shortage. | aid + food
The blockade worsened fuel shortages. | blockade - fuel
Pollution aggravates asthma. | pollution + asthma
Conflict worsened food security. | conflict - food security
Conflict worsened food insecurity. | conflict + food insecurity
Heat worsened air quality. | heat - air quality
Austerity further reduced low incomes. | austerity - incomes
Irrigation prevents crop failure. | irrigation + crop
Aid prevented a further deterioration in nutrition. | aid + nutrition
Prices adversely affect nutrition. | prices - nutrition
No rain led to crop failure. | rain + crop
The absence of rain reduced yields. | rain + yields
Harvests did not recover because of the locusts. | locusts - harvests
Without irrigation, yields fall. | irrigation + yields
Tourism not only creates jobs but also raises rents. | tourism + jobs; tourism + rents
Despite the drought, remittances raised incomes. | remittances + incomes
A study (Lee et al. 2019) found that shade reduces heat stress. | shade - heat stress
Fewer jobs lead to more crime. | jobs - crime
A 10% rise in prices reduces demand. | prices - demand
Rising interest rates have weighed on house prices. | interest rates - house prices
Falling oil prices reduced government revenue. | oil prices + government revenue
Insufficient sleep impairs memory. | sleep + memory
Prices rose as a result of the border closure. | border - prices
Drought, not conflict, caused the famine. | drought + famine
Poverty leads to conflict, and conflict leads to poverty. | poverty + conflict; conflict + poverty
Fuel price increases raise transport costs. | fuel price + transport costs
Higher temperatures lead to increased evaporation and reduced soil moisture. | temperatures + evaporation; temperatures - soil moisture
The effect of rainfall on yields is positive. | rainfall + yields
Aid cuts increase hunger. | aid - hunger
Price rises trigger protests. | price + protests
Irrigation raised yields and reduced poverty. | irrigation + yields; irrigation - poverty
Hunger is exacerbated by conflict, displacement and high prices. | conflict + hunger; displacement + hunger; prices + hunger
Prices rose after the harvest failed. | harvest - prices
Growth slowed, reflecting weaker exports. | exports + growth
Reduced supply pushed prices higher. | supply - prices
Pest control raises yields. | pest - yields
Fighting forced families to flee. | fighting + displacement of families
Due to the drought, the little water available attracted herds from valleys where there were no rains. | drought - water
Because of the war, villages where rains failed lost their income. | war - income
The fuel tax introduced by parliament in 1990 reduced pollution. | fuel tax - pollution
The plan will deliver gains through a scheme that rewards thrift, reduces costs, and ensures results. | scheme - costs
By reducing pollution, and conducting regular inspections of factories, the law protects health. | law - pollution; law + health; pollution - health
Floods make it harder for farmers to sell grain. | floods - farmers sell grain
Because of poor roads, it is difficult for traders to reach markets. | roads + traders reach markets
Erratic rainfall reduced yields. | rainfall + yields
Drought resulted in yields that were well below normal. | drought - yields
Not only will reducing smog improve health, but it will avoid damage to crops. | smog - health; smog - crops
Two staples, maize and rice, drive inflation. | staples + inflation
The rule cut methane, soot and CO2 emissions. | rule - methane emissions; rule - soot emissions; rule - CO2 emissions
Research and development raises productivity. | research and development + productivity
Heat causes increased susceptibility to disease. | heat + susceptibility to disease
Drought poses a serious risk to food security. | drought - food security
Smog poses smaller risks for public health. | smog - public health
Warming has led to adverse impacts on health and nutrition. | warming - health; warming - nutrition
Rising costs have led many firms to cut jobs. | costs - jobs
Prices are so high that demand has fallen. | prices - demand
The deficit led to a tax on coal exports and oil exports. | deficit + tax on coal exports; deficit + tax on oil exports
Conflict reduced the availability and quality of seed. | conflict - availability of seed; conflict - quality of seed
Strict limits, based on science, that reduce smog are needed. | strict limits - smog
The toll includes deaths due to heat, fires and blackouts due to wind. | heat + deaths; wind + blackouts
Frost damaged local annual and perennial crops. | frost - local annual and perennial crops
Acid rain damages forests, lakes and streams, and makes them unsuitable for fish. | acid rain - forests; acid rain - lakes; acid rain - streams
The subsidy has been successful in reducing poverty. | subsidy - poverty
Voters back the expansion of the program to reduce poverty. | program - poverty
Yields fell due to drought and/or pests. | drought - yields; pests - yields
The program resulted in emission reductions well below the cap. | program - emission
These factors have restricted trade. |
Something causes inflation. |
The survey data provide food security outcomes. |
The formula must account for different health needs. |
As officials noted, because rains failed, prices rose. | rains - prices
The losses include lost sales, and repairs due to hail. | hail + repairs
Rain has enabled households to begin sowing. | rain + households begin sowing
Lowland areas of Oromia will increase grain demand. |
Prices rose by 30% in May. |
The government raised its forecast. |
The box contains twelve eggs. |
The factory produces chairs. |
The road leads to the village. |
Does aid reduce poverty? |
We examine whether trade affects wages. |
Ice cream sales are correlated with drowning. |
Fuel prices and price increases were discussed. |
The payment is due to arrive on Monday. |
Prices have fallen since January. |
Rainfall increased in June and prices fell in July. |
Maize production increased last year. |
The population increased 5 percent. |
The cause of the fire is unknown. |
"""


def edges(text):
    signs = {1: "+", -1: "-", None: "?"}
    return {f"{s.cause} {signs[s.sign]} {s.effect}" for s in read_text(text) if not s.negated}


@pytest.mark.parametrize("line", CONSTRUCTIONS.strip().splitlines())
def test_construction(line):
    text, expected = line.split("|")
    assert edges(text) == {edge.strip() for edge in expected.split(";") if edge.strip()}


@pytest.mark.parametrize(
    "text",
    [
        "Aid does not reduce poverty.",
        "Aid never reduced poverty.",
        "Aid no longer reduces poverty.",
        "Aid failed to reduce poverty.",
        "Aid is unlikely to reduce poverty.",
        "Aid had no effect on poverty.",
        "There is no evidence that aid reduces poverty.",
        "Poverty is not caused by aid.",
        "Poverty is not due to aid.",
        "If aid increases, poverty will not fall.",
    ],
)
def test_a_denied_effect_is_kept_and_marked(text):
    assert [(s.cause, s.effect, s.negated) for s in read_text(text)] == [("aid", "poverty", True)]


@pytest.mark.parametrize(
    ("text", "hedged"),
    [
        ("Heat lowers yields.", False),
        ("Heat has lowered yields in May.", False),
        ("Heat may lower yields.", True),
        ("Heat is expected to lower yields.", True),
        ("Heat probably lowers yields.", True),
        ("Studies suggest that heat lowers yields.", True),
        ("Yields fell, possibly due to heat.", True),
    ],
)
def test_hedges(text, hedged):
    assert [(s.cause, s.effect, s.sign, s.hedged) for s in read_text(text)] == [("heat", "yields", -1, hedged)]


@pytest.mark.parametrize(
    ("text", "sizes"),
    [
        ("A small increase in conflict causes a large decrease in food security.", ("small", "large")),
        ("A large increase in conflict causes a small decrease in food security.", ("large", "small")),
        ("Severe drought sharply reduced yields.", ("severe", "sharp")),
        ("Prices rose slightly due to a dramatic fall in supply.", ("dramatic", "slight")),
        ("Small businesses suffered because of inflation.", (None, None)),
    ],
)
def test_sizes(text, sizes):
    assert [(s.cause_adjective, s.effect_adjective) for s in read_text(text)] == [sizes]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Drought cut yields by 30% within two months.", [("yields", "30%", "two months")]),
        (
            "The tax raised prices by 5 percent and wages by 2 percent.",
            [("prices", "5 percent", None), ("wages", "2 percent", None)],
        ),
        ("The storm caused a 12% drop in output three weeks later.", [("output", "12%", "three weeks")]),
        ("Yields fell by about a third due to frost.", [("yields", "about a third", None)]),
        ("Yields were reduced by 20% by frost.", [("yields", "20%", None)]),
        ("Rate rises lower inflation with a lag of 18 months.", [("inflation", None, "18 months")]),
        ("The policy will cut emissions by 2030.", [("emissions", None, None)]),
    ],
)
def test_amounts_and_delays(text, expected):
    assert [(s.effect, s.amount, s.delay) for s in read_text(text)] == expected


def test_a_statement_across_sentences_quotes_both():
    text = "Markets were calm.\n\nOil prices rose. This led to higher fares."
    (found,) = read_text(text)
    assert found.sentence == text[slice(*found.span)] == "Oil prices rose. This led to higher fares."


def test_this_does_not_reach_into_the_paragraph_before():
    assert read_text("Oil prices rose.\n\nThis led to higher fares.") == []


def test_bytes_are_refused():
    with pytest.raises(WhyforeError, match="read_documents"):
        read_text(b"Debt fuels inflation.")


LEVELS = {"": 1, "higher ": 1, "lower ": -1, "a drop in ": -1, "a rise in ": 1, "a lack of ": -1}
VERBS = {"leads to": 1, "results in": 1, "is expected to cause": 1, "has prevented": -1}


@given(
    st.sampled_from(sorted(LEVELS)),
    st.sampled_from(sorted(VERBS)),
    st.sampled_from(sorted(LEVELS)),
    st.permutations(["investment", "rainfall", "migration", "demand", "consumption"]),
)
def test_signs_multiply(before, verb, after, things):
    text = f"{before}{things[0]} {verb} {after}{things[1]}.".capitalize()
    sign = LEVELS[before] * VERBS[verb] * LEVELS[after]
    assert [(s.cause, s.effect, s.sign) for s in read_text(text)] == [(*things[:2], sign)]


WORDS = """the a and or , ; . ( ) - " by to of in that which this not no because if as so due rain prices fell rose is
    has causes reduced leading affecting cause result effect on too more higher 30% from drought-induced \n\n"""


@given(st.lists(st.lists(st.sampled_from(WORDS.split(" ")), max_size=25), max_size=8))
def test_any_jumble_of_cues_reads_to_well_formed_statements(jumbles):
    text = ". ".join(" ".join(words).capitalize() for words in jumbles)
    for found in read_text(text):
        assert found.cause
        assert found.effect
        assert found.sentence.split() == text[slice(*found.span)].split()
