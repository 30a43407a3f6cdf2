"""Values that are the same in other words: a measure in another unit, and a grade in another language."""

import re
from decimal import Decimal


def _units(base: str, sizes: dict[int, str]) -> dict[str, tuple[int, str]]:
    return {name: (size, base) for size, names in sizes.items() for name in names.split()}


# Days are not counted in hours, since a day of work has eight. A bare "m" or "s" may mean several things.
_UNITS = (
    _units("seconds", {
        1: "sec secs second seconds sekunde sekunden segundo segundos 秒 秒钟",
        60: "min mins minute minutes minuten minuto minutos 分钟",
        3600: "h hr hrs hour hours std stunde stunden hora horas 小时 个小时",
    })
    | _units("days", {1: "day days tag tage dia dias 天", 7: "week weeks woche wochen semana semanas 周 星期 个星期"})
    | _units("months", {1: "month months monat monate mes meses 个月", 12: "year years jahr jahre ano anos"})
    | _units("mg", {
        1: "mg milligram milligrams milligramm miligramos 毫克",
        1000: "g gram grams gramm gramo gramos 克",
        1_000_000: "kg kilo kilos kilogram kilograms kilogramm kilogramo kilogramos 公斤 千克",
    })
    | _units("mm", {
        1: "mm millimeter millimeters millimetres milimetros 毫米",
        10: "cm centimeter centimeters centimetres zentimeter centimetros 厘米",
        1000: "meter meters metre metres metro metros 米",
        1_000_000: "km kilometer kilometers kilometre kilometres kilometro kilometros 公里 千米",
    })
    | _units("ml", {
        1: "ml milliliter milliliters millilitres mililitros 毫升",
        1000: "l liter liters litre litres litro litros 升",
    })
)  # fmt: skip
# A dot before three digits may mark thousands.
_MEASURE = re.compile(r"(0|[1-9][0-9]{0,11})(\.[0-9]{1,2})? ?(\D+)")
_GRADES = {
    name: grade
    for grade, names in {
        "low": "niedrig niedrige gering geringe bajo baja 低",
        "medium": "mittel mittlere medio media 中 中等",
        "high": "hoch hohe alto alta 高",
        "critical": "kritisch kritische critico critica",
    }.items()
    for name in names.split()
}


def in_base_units(key: str) -> str:
    """The key "2 hours" as "7200 seconds". Any key that is not one number and one unit stays as it is."""
    if not (measure := _MEASURE.fullmatch(key)) or measure[3] not in _UNITS:
        return key
    size, base = _UNITS[measure[3]]
    return f"{(Decimal(measure[1] + (measure[2] or '')) * size).normalize():f} {base}"


def grade_in_english(key: str) -> str:
    return _GRADES.get(key, key)
