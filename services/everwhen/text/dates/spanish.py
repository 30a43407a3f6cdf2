"""Spanish date phrases."""

from everwhen.text.dates.grammar import (
    SHARED_RULES,
    SHARED_TRIGGERS,
    Homograph,
    Language,
    abbreviated,
    numbered,
    parts,
    rule,
    seasons,
    valued,
    word_set,
    words,
)
from everwhen.text.dates.periods import Grain
from everwhen.text.dates.phrases import Meaning, Relation
from everwhen.text.numbers import spanish_cardinals, spanish_ordinals

_MONTHS = numbered(
    "month", "enero febrero marzo abril mayo junio julio agosto septiembre|setiembre octubre noviembre diciembre"
)

_WORDS = {
    "MONTH": _MONTHS | abbreviated(numbered("month", "ene feb - abr - jun jul - sep|sept oct nov dic")),
    # Everyday words in Spanish or English, which are months only between a day and a year.
    "DOUBTFUL_MONTH": abbreviated(numbered("month", "- - mar - may - - ago set")),
    "PLAIN_MONTH": {month: fields for month, fields in _MONTHS.items() if month not in ("abril", "mayo", "julio")},
    "NAME_MONTH": numbered("month", "- - - abril mayo - julio"),
    "WEEKDAY": numbered("weekday", "lunes martes miércoles jueves viernes sábado domingo"),
    "WEEKEND": words("fin de semana|finde", weekend=True),
    "SEASON": seasons("primavera", "verano", "otoño", "invierno"),
    "NEAR_DAY": words("hoy|esta mañana|esta tarde|esta noche|esta madrugada", unit=Grain.DAY, shift=0)
    | words("ayer|anoche", unit=Grain.DAY, shift=-1)
    | words("anteayer|antier|antes de ayer|anteanoche|antenoche|antes de anoche", unit=Grain.DAY, shift=-2)
    | words("mañana", unit=Grain.DAY, shift=1)
    | words("pasado mañana", unit=Grain.DAY, shift=2),
    "NOW": words("ahora|la fecha", unit=Grain.DAY, shift=0),
    "DAYS": words("día|días", unit=Grain.DAY),
    "WEEK": words("semana", unit=Grain.WEEK),
    "ONE_MONTH": words("mes", unit=Grain.MONTH),
    "YEAR": words("año", unit=Grain.YEAR),
    "OTHER_UNIT": words("trimestre", unit=Grain.QUARTER),
    "UNITS": words("semanas", unit=Grain.WEEK)
    | words("meses", unit=Grain.MONTH)
    | words("trimestres", unit=Grain.QUARTER)
    | words("años", unit=Grain.YEAR)
    | words("década|décadas", unit=Grain.YEAR, size=10),
    "HALF_YEAR": words("semestre"),
    "SHIFT": words("pasado|pasada|este pasado|esta pasada", shift=-1)
    | words("este|esta|presente", shift=0)
    | words("próximo|próxima|este próximo|esta próxima", shift=1),
    "SHIFT_AFTER": words("pasado|pasada", shift=-1)
    | words("antepasado|antepasada", shift=-2)
    | words("actual|en curso", shift=0)
    | words("próximo|próxima|que viene|que entra|entrante", shift=1),
    "LATEST": words("último|última", shift=-1),
    "ROLL": words("últimos|últimas|pasados|pasadas", shift=-1) | words("próximos|próximas", shift=1),
    "AWAY": words("hace", shift=-1) | words("dentro de", shift=1) | words("en", shift=1, maybe_duration=True),
    "SIDE": words("antes de|antes del|anterior a|anterior al", shift=-1)
    | words("después de|después del|siguiente a|siguiente al|a partir de|a partir del", shift=1),
    "ABOUT": words("unos|unas|casi|como|ya|exactamente|aproximadamente"),
    "COUNT_WORD": valued("count", spanish_cardinals()) | words("un par de", count=2) | words("cien", count=100),
    "CENTURY": words("mil novecientos", century=1900) | words("dos mil", century=2000),
    "YEAR_WORD": valued("short_year", spanish_cardinals()),
    "FEW": words("unos|unas|unos pocos|unas pocas|pocos|pocas|varios|varias|algunos|algunas", count=2, spread=3),
    "DAY_WORD": valued("day", spanish_cardinals(), 31) | words("primero", day=1),
    "NTH_WORD": valued("nth", spanish_ordinals()) | words("último|última|últimos|últimas", nth=-1),
    "QUARTER_WORD": valued("quarter", spanish_ordinals(), 4),
    "HALF_WORD": valued("half", spanish_ordinals(), 2),
    "TH": words("º|.º|ª|.ª|°|ro|er|.er|do|to"),
    "PART": parts(
        "principios|principio|comienzos|comienzo|inicios|inicio|primeros",
        "mediados",
        "finales|final|fines|fin",
    )
    | parts("primera mitad|primera quincena", "segunda mitad|segunda quincena"),
    "BOUND": words("antes de|antes del", relation=Relation.BEFORE)
    | words("después de|después del", relation=Relation.AFTER)
    | words("desde|a partir de|a partir del", relation=Relation.SINCE)
    | words("hasta", relation=Relation.UNTIL),
    "THE": words("el|la"),
    "OF": words("de|del|de la|de el"),
    "CUE": words("en|durante|mes de"),
    "FROM": words("de|del|desde"),
    "TO": words("a|al|hasta|-"),
    "HABIT": words("cada|los|todos los|santo|san|don"),
    "OWNER": words("mi|tu|su|mis|tus|sus|nuestro|nuestra"),
    # After these, "mañana" is the morning, or the future at large.
    "MORNING": words("la|una|cada|esa|aquella|media|misma|buena|toda|otra|el|del|un|próxima|bonita|hermosa|muy de"),
    "MEASURE": words(
        "euros|pesos|dólares|personas|usuarios|metros|kilómetros|pasos|casos|líneas|páginas|palabras|unidades|"
        "puntos|veces|segundos|minutos|horas|días|años"
    ),
}

_RULES = (
    *SHARED_RULES,
    rule("DAY", "N_DAY TH?", "DAY_WORD"),
    rule("NEAR_YEAR", "SHIFT YEAR", "YEAR SHIFT_AFTER"),
    rule("NEAR_MONTH", "SHIFT ONE_MONTH", "ONE_MONTH SHIFT_AFTER"),
    rule("NEAR_WEEK", "SHIFT WEEK", "WEEK SHIFT_AFTER"),
    rule(
        "OF_YEAR",
        "en|,? N_LIKELY_YEAR",
        "de|del N_YEAR",
        "del año N_YEAR",
        "de|del NEAR_YEAR",
        "de|del CENTURY YEAR_WORD?",
    ),
    rule(
        "DATE",
        "DAY de MONTH OF_YEAR?",
        "N_DAY MONTH OF_YEAR?",
        "MONTH N_DAY OF_YEAR",
        "N_DAY -|/ MONTH",
        "N_DAY de? DOUBTFUL_MONTH OF_YEAR",
        "N_DAY -|/ MONTH|DOUBTFUL_MONTH -|/ N_YEAR|N_SHORT_YEAR",
        "DIGIT_DATE",
    ),
    rule("YEAR_PART", "QUARTER_WORD trimestre", "N_QUARTER TH trimestre", "HALF_WORD HALF_YEAR"),
    rule(
        "POINT",
        "DATE|NEAR_DAY|PLAIN_MONTH|WEEKDAY|DIGIT_QUARTER",
        "WEEKDAY ,? DATE|DIGIT_DAY",
        "MONTH -|/ N_LIKELY_YEAR",
        "MONTH|SEASON|YEAR_PART OF_YEAR",
        "año N_YEAR",
        "semana N_WEEK OF_YEAR",
        "SHIFT UNIT|WEEKEND|WEEKDAY|MONTH|SEASON",
        "SHIFT DAY de MONTH",
        "SHIFT mes de MONTH",
        "este|esta? UNIT|WEEKEND|WEEKDAY|MONTH|SEASON SHIFT_AFTER",
        "LATEST WEEKEND|WEEKDAY|SEASON|OTHER_UNIT",
        "WEEKDAY de? la? NEAR_WEEK",
        "NEAR_WEEK ,? el WEEKDAY",
        "NEAR_YEAR ,? en MONTH|SEASON",
        "DAY de|del NEAR_MONTH",
        "AWAY ABOUT? LENGTH",
        "AWAY FEW UNITS|DAYS",
        means=Meaning.NAMED,
    ),
    rule("POINT", "hace? LENGTH atrás", means=Meaning.NAMED, shift=-1),
    rule("POINT", "hace medio año", means=Meaning.NAMED, unit=Grain.MONTH, shift=-6),
    # These are dates only next to a cue.
    rule("CUED", "MONTH|SEASON|YEAR_PART|N_LIKELY_YEAR|DIGIT_MONTH", "semana N_WEEK", means=Meaning.NAMED),
    rule("THIS_UNIT", "UNIT", means=Meaning.NAMED, shift=0),
    rule("SLICE", "PART OF POINT|CUED", "PART OF THIS_UNIT", means=Meaning.PART),
    rule("NTH", "NTH_WORD", "N_NTH TH"),
    rule("SLICE", "NTH UNIT|DAYS|WEEKEND|WEEKDAY|LENGTH OF POINT|CUED|THIS_UNIT", means=Meaning.NTH),
    rule("SLICE", "LENGTH|WEEKDAY|WEEKEND SIDE POINT", means=Meaning.OFFSET),
    rule("SLICE", "THE UNIT|DAYS SIDE POINT", means=Meaning.OFFSET, nth=1),
    rule("SLICE", "WEEK|WEEKEND de|del DAY_POINT", means=Meaning.AROUND),
    rule("SHORT_DATE", "DIGIT_DAY", means=Meaning.NAMED),
    rule("EDGE", "THE? POINT|SLICE|CUED|SHORT_DATE"),
    rule("DAY_POINT", "DATE", means=Meaning.NAMED),
    rule("DAY_ONLY", "DAY", means=Meaning.NAMED),
    rule("MENTION", "POINT|SLICE", "~CUE ~THE? CUED", "~de|para NAME_MONTH", "~el SHORT_DATE"),
    rule("MENTION", "~el WEEKEND", "~el día N_DAY ~CLAUSE_END|a|por", "~el WEEKDAY N_DAY ~CLAUSE_END|a|por"),
    rule("MENTION", "~de|del N_RECENT_YEAR ~CLAUSE_END"),
    rule("MENTION", "~CUE MONTH_OR_YEAR y|o MONTH_OR_YEAR", means=Meaning.PAIR),
    rule(
        "MENTION",
        "ROLL LENGTH",
        "COUNT ROLL UNITS|DAYS",
        "COUNT UNITS|DAYS ROLL",
        "LATEST WEEK|ONE_MONTH|YEAR",
        means=Meaning.ROLLING,
    ),
    rule("MENTION", "~los ROLL días", means=Meaning.ROLLING, unit=Grain.DAY, count=5),
    rule(
        "MENTION",
        "FROM EDGE|TODAY TO EDGE|TODAY",
        "entre EDGE|TODAY y EDGE|TODAY",
        "POINT|SLICE -|al|hasta POINT|SLICE",
        "FROM? el? DAY_ONLY TO el? DAY_POINT",
        "entre el? DAY_ONLY y el? DAY_POINT",
        means=Meaning.RANGE,
    ),
    rule(
        "MENTION",
        "HABIT WEEKDAY|MONTH|WEEKEND",
        "MORNING mañana",
        "OWNER LATEST|ROLL COUNT? UNIT|UNITS|DAYS|WEEKEND|SEASON",
        "LATEST UNIT de|del",
        "década de|del N",
        "viernes negro|santo",
        "los ROLL días de|del",
        "CUE|BOUND N_YEAR MEASURE|SYMBOL_UNIT",
        "FROM|entre N TO|y N MEASURE|SYMBOL_UNIT",
        "más|menos|cerca|total|precio|alrededor de N_YEAR",
        "hoy en día",
        "hoy día",
        "hoy por hoy",
        means=Meaning.NO_DATE,
    ),
)

SPANISH = Language(
    name="es",
    words=_WORDS,
    rules=_RULES,
    triggers=(*SHARED_TRIGGERS, "HALF_YEAR"),
    homographs=(
        Homograph("NAME_MONTH", word_set("abril|mayo|julio"), str.istitle),
        Homograph("WEEKDAY", word_set("domingo"), str.istitle, word_set("el|del|al|este|proximo|pasado")),
        Homograph("NEAR_DAY", word_set("hoy|ayer"), str.istitle, opening=True),
    ),
    markers=word_set("el|la|los|las|del|que|y|en|por|para|una|con|fue|desde|hasta|entre|de"),
    day_first=True,
    ahead=r"\b(?:(?:voy|vas|va|vamos|vais|van) a|planes|planead[oa]s?|previst[oa]s?|programad[oa]s?|vence)\b"
    r"|r(?:é|ás?|án|emos|éis)\b",
    narrating=r"\b(?:fue|hice|hizo|(?!qué|caf|beb)[a-zñ]{2,}[a-qs-z](?:é|ó|aron|ieron))\b",
    back=r"\b(?:fue|fui|fuimos|hice|hizo|hicimos|compré|encontré|entré|celebré|preparé|atrás|detrás)\b",
)
