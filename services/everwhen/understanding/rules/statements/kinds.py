"""Checks that a value is of its attribute's kind, and that no unread words hang on to it."""

import re
from dataclasses import replace
from functools import cache
from importlib import import_module, resources

from babel import Locale

from everwhen.text.languages import HAN_CHARACTER
from everwhen.text.names import chinese, known
from everwhen.text.names.words import listed
from everwhen.understanding.rules.statements.grammar import Grammar
from everwhen.understanding.rules.statements.language import SELF
from everwhen.understanding.rules.statements.statement import Reading

_HOMES = ("residence", "place of birth", "hometown", "headquarters", "workplace")
_CITY_STATES = listed("SG HK MO MC GI VA LU")
_LONGEST_QUALIFIER = 5  # in words
# One "moves to" and "works in" these too.
_TOOLS = listed("""android ios iphone linux ubuntu debian fedora windows mac macos python java javascript typescript
    rust go react excel postgres postgresql mysql sqlite mongodb aws azure gcp kubernetes docker vim neovim emacs vscode
    teams outlook gmail jira linear obsidian firefox chrome 阿里云 腾讯云 华为云""")
# Far more people sign up to these than work for them.
SERVICES = listed("""instagram facebook linkedin twitter tiktok youtube reddit discord mastodon bluesky whatsapp
    telegram signal slack zoom strava notion figma vercel netlify cloudflare heroku gitlab 豆瓣 微博 知乎 小红书 抖音
    微信""")
_WORD = r"(?:[A-ZÀ-ÞĀ-ž0-9][\w'’.&+/-]*+|[a-z]+[A-Z.-]\w[\w'.-]*+)"
_LINK = "(?:of|the|upon|on|and|&|de|del|la|las|los|y|van|von|der|den|und|am|für|da|di|du|le|doctora?|señora?) "
_NAME = re.compile(rf"(?:{_LINK})?{_WORD}(?:,? (?:{_LINK}){{0,2}}{_WORD})*+(?: \([\w. ]+\))?")
_TWO_SENTENCES = re.compile(r"\w{3}(?<!Inc)(?<!Ltd)(?<!Mrs)(?<!Prof)(?<!Corp)(?<!Dra)(?<!Sra)\. ")
_COMPANY = re.compile(
    r" (?:bank|labs|group|holdings?|technologies|systems|software|logistics|consulting|industries|solutions|motors)\b"
    r"|(?:bank|logistik|werke|versicherung)\b|^(?:banco|grupo) |(?:公司|集团|科技|银行|物流|贸易)$"
)
_PLACE = re.compile(
    r"^(?:bad|sankt|saint|san|santa|las|los|port|fort|lake) |(?:burg|bury|ville|town|stadt|dorf|hausen|heim| city)$"
)
_TITLED = re.compile(
    r"(?:mrs?|ms|dr|dra|prof|herrn?|frau|sra?|señora?|doña|don)\b"
    rf"|[小老][{chinese.SURNAMES}]$|[{chinese.SURNAMES}].?(?:{'|'.join(chinese.TITLES)}|老板)$"
)


def of_its_kind(grammar: Grammar, reading: Reading, *, changes: bool) -> Reading | None:
    """None if the value cannot be its attribute's, and no longer "one" if it need not replace another."""
    attribute, value = reading.attribute, reading.value
    is_email = bool(re.fullmatch(r"\S+@\S+\.\w+", value)) and " " not in attribute
    if is_email or attribute == "IP address" or (attribute == "port" and reading.cardinality == "doubted"):
        # One has several of these at once, so another replaces them only where the sentence says so.
        return replace(reading, cardinality="one" if changes else "doubted")
    if attribute in _HOMES or attribute == "employer":
        if not _is_whole_name(grammar, reading) or value.lower() in _TOOLS or grammar.no_home.search(value):
            return None
        return _employer(reading) if attribute == "employer" else _home(grammar, reading)
    if reading.value_type == "person" and (value[0].isdigit() or grammar.amount.match(value)) and grammar.gap:
        return None
    is_named = reading.value_type in ("person", "company") and value[0].isupper() and SELF not in value
    return None if is_named and reading.cardinality != "many" and not _is_whole_name(grammar, reading) else reading


def is_company(name: str) -> bool:
    return name.lower() in known.COMPANIES or name in chinese.COMPANIES or has_company_word(name)


def has_company_word(name: str) -> bool:
    return name.lower().rstrip(".").rpartition(" ")[2] in known.LEGAL_FORMS or bool(_COMPANY.search(name.lower()))


def is_place(grammar: Grammar, name: str) -> bool:
    """Of "Bend, Oregon" one part is enough."""
    parts = re.split(r", | \(", name.lower())
    return any(p in _places() or _PLACE.search(p) or grammar.city.fullmatch(p) for p in parts)


def word_classes(chinese_text: str) -> list[str]:
    """Jieba's tag for each word: "n" for a noun, "nr" a person, "ns" a place, "nz" another name, "v" a verb."""
    return [tag for _, tag in import_module("rjieba").tag(chinese_text)]


def _is_whole_name(grammar: Grammar, reading: Reading) -> bool:
    value = reading.value
    if len(reading.qualifier.split()) > _LONGEST_QUALIFIER or grammar.relative.search(reading.qualifier):
        return False
    if HAN_CHARACTER.search(value):
        is_plain = not any(tag[0] in "rpdcuyt" for tag in word_classes(value)) or is_company(value)
        return is_plain and not grammar.common.search(value) and not reading.qualifier.startswith("，")
    is_known = value in known.PLACES or value in known.COMPANIES
    is_name = _NAME.fullmatch(value) and SELF not in value and not _TWO_SENTENCES.search(value)
    return is_known or (bool(is_name) and not grammar.day.fullmatch(value) and not grammar.common.search(value))


def _employer(reading: Reading) -> Reading | None:
    name = reading.value.lower()
    if is_company(name):
        return replace(reading, cardinality="one")
    tags = word_classes(name) if HAN_CHARACTER.search(name) else []
    may_be_person = name.count(" ") == 1 or name.partition(" ")[0] in known.FIRST_NAMES or tags == ["nr"]
    # One works for a person, but at a firm that bears a person's name.
    is_person = _TITLED.match(name) or name in known.FIRST_NAMES or (may_be_person and reading.cardinality != "one")
    if is_person or tags == ["v"] or (reading.denies and name in SERVICES):
        return None
    if tags == ["ns"]:
        return replace(reading, attribute="workplace", value_type="place")
    return replace(reading, cardinality="doubted") if tags and set(tags) <= {"n", "f", "s", "v"} else reading


def _home(grammar: Grammar, reading: Reading) -> Reading | None:
    name = reading.value.lower()
    if grammar.lodging.search(name) or re.search(r"\d|\b(?:and|und|y)\b", name) or name in SERVICES or is_company(name):
        return None
    if name in _countries() or grammar.region.fullmatch(name):
        # Spain may be where Madrid is, or where someone went from Lisbon. A birthplace does not change.
        is_birth = reading.attribute == "place of birth"
        return replace(reading, attribute="region of birth") if is_birth else replace(reading, cardinality="unknown")
    if HAN_CHARACTER.search(name) and not is_place(grammar, name):
        tags = word_classes(name)
        return reading if tags[0] in ("ns", "nz") and all(tag[0] == "n" for tag in tags) else None
    return reading


@cache
def _countries() -> frozenset[str]:
    territories = (Locale(language).territories.items() for language in ("en", "de", "es", "zh"))
    return frozenset(name.lower() for each in territories for code, name in each if code not in _CITY_STATES)


@cache
def _places() -> frozenset[str]:
    """With the cities that time zones are named after."""
    zones = (zone for language in ("en", "de", "es", "zh") for zone in Locale(language).time_zones.items())
    cities = {own.get("city", key.rpartition("/")[2].replace("_", " ")).lower() for key, own in zones}
    others = resources.files("everwhen.text.names").joinpath("cities.txt").read_text("utf-8").splitlines()
    return _countries().union(known.PLACES, cities, others)
