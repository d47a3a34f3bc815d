"""Classes of nouns, in the singular: good and bad things, people, places, times, and words that say little."""

import re
from collections.abc import Sequence

from whyfore.reading.inflection import listed, singular

BAD = listed(
    """abuse accident ache acidification addiction allergy anaemia anemia anger anxiety asthma attack avalanche backlog
    bankruptcy barrier bleaching bleeding blight bottleneck burden burnout cancer casualty catastrophe chaos cholera
    clash complication conflict confusion congestion contamination corruption cough covid covid-19 crash crime crisis
    cyclone danger death debt default defect deflation deforestation dehydration delay dementia dengue depression
    deprivation desertification destitution diabetes diarrhea diarrhoea difficulty disability disaster discomfort
    discrimination disease disorder disparity displacement dispute distress dizziness drought dryness dry earthquake
    ebola emergency emission epidemic erosion error eutrophication explosion exposure famine fatality fatigue fear
    fever fighting fire flood flooding flu fraud frost frustration gap grief hardship harm hazard headache heatwave
    homelessness hostility hunger hurricane hypertension illiteracy illness impairment inequality infection infestation
    inflammation inflation influenza injury insecurity insomnia instability irritation landslide locust malaria
    malnutrition measles misery morbidity mortality nausea obesity outage outbreak overcrowding overfishing overgrazing
    pain pandemic panic pest pneumonia poisoning pollutant pollution poverty pressure problem raid rash recession riot
    salinity shock sickness smog starvation storm stress stroke stunting suffering suicide swelling symptom tension
    terrorism threat toxicity trauma tsunami tuberculosis turmoil uncertainty undernutrition unemployment unrest
    violence volatility vulnerability war warming waste wasting waterlogging wildfire wound damage loss shortage
    scarcity deficit failure destruction disruption devastation degradation collapse extinction exhaustion sadness
    sorrow disappointment embarrassment burn bruise blister scar sore cramp itching coughing vomiting seizure paralysis
    intoxication suffocation overdose corrosion collision eruption evacuation controversy setback protest absenteeism
    heat-wave spell virus cyberattack layoff eviction foreclosure overheating hesitancy refusal drunkenness truancy
    dropout repression famine aridity"""
)
GOOD = listed(
    """access aid assistance availability balance biodiversity capacity care competitiveness condition confidence
    consumption control coverage crop development diet diversity earning economy education efficiency employment
    expectancy fertility food growth harvest health hygiene immunity income infrastructure investment job life literacy
    livelihood livestock moisture morale nutrition outcome outlook output pasture peace performance power production
    productivity profit profitability prospect protection quality rain rainfall relation relief resilience revenue
    safety sale sanitation saving security situation sleep stability standard status stock supply survival
    terms-of-trade trade trust vaccination vegetation visibility wage water wealth welfare well-being wellbeing yield"""
)
_MEDICAL = ("itis", "aemia", "emia", "osis", "algia")

# Heads that only measure what follows or precedes them: "levels of conflict", "vegetation conditions".
MEASURES = listed(
    """level amount number degree extent risk likelihood chance probability incidence prevalence occurrence volume
    quantity frequency intensity severity magnitude presence period episode series combination variety range lot
    kind type sort form case bout wave continuation persistence possibility potential share proportion million thousand
    size scope hundred dozen ten acre hectare mile percent majority most many some much all each one part"""
)
LIGHT = MEASURES | listed(
    """condition situation outcome activity prospect status trend event pattern performance rate index indicator total
    state outlook"""
)
VAGUE = LIGHT | listed(
    """thing factor issue problem result effect impact change reason cause way approach measure effort action step
    process matter point fact example other aspect consequence response benefit challenge concern circumstance
    something anything nothing everything driver"""
)
INFORMATION = listed(
    "information assessment analysis estimate report overview evidence data update insight model detail"
)
KINDS = listed("condition hazard disaster shock symptom pollutant input commodity stress pressure")
# What a source gives off, or a person feels.
EMANATIONS = listed(
    """noise sound light heat warmth glow smoke steam fume smell odor odour radiation signal wave vibration energy
    electricity current force friction dust spark joy pleasure satisfaction happiness excitement laughter relief profit
    revenue benefit"""
)
# Harms that are stuff: they come from a source rather than a cause, and a thing may contain them.
SUBSTANCES = listed("emission pollutant waste virus error defect pest")
_ABSTRACT = ("tion", "sion", "ment", "ness", "ity", "ance", "ence", "ency", "ism", "sis", "ing", "th")
_STATES = listed("effect change demand supply job income risk incentive opportunity result response gas ozone growth")
_OCCUPATION = ("ist", "ian", "man", "person", "smith", "maker")
PEOPLE = listed(
    """people person household family child woman man farmer pastoralist herder trader worker consumer resident
    population community patient student adult citizen customer investor producer buyer seller owner individual member
    author researcher scientist official president minister leader team staff committee congress government authority
    agency company firm business organisation organization ministry bank country nation partner donor manufacturer
    user artist writer engineer doctor employer employee administration department council board industry institution
    regulator utility generator sector group party school university hospital factory army officer manager director
    teacher nurse driver player friend mother father parent boy girl chef designer developer smallholder refugee"""
)
PRONOUNS = listed(
    """i me we us you he him she her it they them this that these those which who whom what one itself themselves there
    such both someone anyone everyone nobody others"""
)
DETERMINERS = listed(
    "a an the this that these those its their our his her my your both either neither any all each every some such 's"
)
# Modifiers that say when or how surely, and never what.
FILLERS = listed(
    """ongoing current recent continued continuing continual further subsequent expected anticipated projected overall
    possible likely already very well even also other another many several various certain only just quite too
    relatively generally particularly especially extremely abnormally unusually atypically atypical statistically
    resulting resultant consequent persistent prolonged protracted repeated recurrent renewed sustained sudden steady
    gradual near-average near-normal prevailing multiple different upcoming existing forecast forecasted localized
    localised mostly mainly largely primarily partly about approximately nearly almost roughly still then typically
    usually often thus therefore so increasingly seasonally"""
)
PREPOSITIONS = listed(
    """of in on at to for from by with within without into onto over under across along among amongst around between
    through throughout during since until after before against about toward towards near per than as via despite beyond
    upon like except amid following outside inside"""
)
PLACES = listed(
    """area region country zone district province state county woreda village town city nation world globe part north
    south east west northeast northwest southeast southwest lowland highland coast valley basin continent locality
    location place governorate territory worldwide nationwide elsewhere northern southern eastern western central"""
)
MONTHS = listed("january february march april may june july august september october november december")
TIMES = MONTHS | listed(
    """day week month year decade century quarter season period time today yesterday tomorrow spring summer autumn
    winter future past term run meantime monday tuesday wednesday thursday friday saturday sunday hour minute moment"""
)
# Names in which a word of change or size is part of the thing, or whose head alone would mislead.
_COMPOUNDS = """trade deficit, budget deficit, fiscal deficit, account deficit, heart failure, kidney failure,
    liver failure, organ failure, heavy metal, higher education, high school, growing season, capital gain,
    food insecurity, food security, job security, job insecurity, social security, energy security, water security,
    water insecurity, acid rain, interest rate, exchange rate, heart rate, birth rate, sea level, blood pressure,
    purchasing power, heart attack, heat wave, dry spell, trade war, side effect, greenhouse effect, climate change,
    public good, planted area, cultivated area, harvested area, cropped area, rainy season, dry season,
    lean season, wet season, low pressure, high pressure, small business, lower house, living standard, real estate"""
COMPOUNDS = frozenset(tuple(name.split()) for name in _COMPOUNDS.split(","))

_NUMBER = re.compile(r"[$€£~]?\d[\d.,/:–-]*(%|s|st|nd|rd|th)?|[%$€£]")
_YEAR = re.compile(r"((mid|early|late)-)?(19|20)\d\d(s|[/–-]\d+)?")
NUMBER_WORDS = listed("one two three four five six seven eight nine ten eleven twelve eighteen twenty thirty half")


def is_number(word: str) -> bool:
    return word in NUMBER_WORDS or bool(_NUMBER.fullmatch(word))


def is_time(word: str) -> bool:
    return singular(word.rpartition("-")[2]) in TIMES or bool(_YEAR.fullmatch(word))


def is_phenomenon(noun: str) -> bool:
    return noun in EMANATIONS or noun in _STATES or noun.endswith(_ABSTRACT)


def is_actor(noun: str) -> bool:
    """Whether a noun names people or an organisation."""
    return noun in PEOPLE or noun in PRONOUNS or (len(noun) > 5 and noun.endswith(_OCCUPATION))


def valence(words: Sequence[str]) -> int:
    """+1 for a good thing, -1 for a bad one, 0 if unknown. The head decides, then its modifiers, then what follows."""
    cut = next((index for index, word in enumerate(words) if word in PREPOSITIONS), len(words))
    nouns = [singular(word) for word in (*reversed(words[:cut]), *words[cut:])]
    for noun in sorted(nouns, key=LIGHT.__contains__):
        if noun in BAD or noun.endswith(_MEDICAL):
            return -1
        if noun in GOOD:
            return 1
        if noun in ("price", "cost"):  # good for the seller, bad for the buyer
            return 0
    return 0
