"""Keeps a statement that was found in talk from ending a fact that it may have nothing to do with.

A doubted statement can only dispute the other values of its slot.
"""

import re
from dataclasses import replace
from datetime import datetime

from everwhen.text.dates import find_dates
from everwhen.text.names.known import COMPANIES, FIRST_NAMES, LEGAL_FORMS
from everwhen.text.names.words import listed
from everwhen.understanding.rules.statements import OWNER, Statement
from everwhen.understanding.rules.talk.extraction.clauses import without_fillers
from everwhen.understanding.rules.talk.extraction.cues import Cues
from everwhen.understanding.rules.talk.extraction.places import is_place

# One person has one of each, so words after their value make no slot of its own.
_UNQUALIFIED = re.compile(r"(employer|residence|workplace|job title) (?!\(additional\)$)(.+)")
_PREFERS_KIND = re.compile(r"prefers ((?:with|without|mit|ohne|con|sin) .+)")
# Far more people sign up to these than work for them.
_SERVICES = listed("""
    instagram facebook linkedin twitter x tiktok youtube reddit discord mastodon bluesky threads snapchat pinterest
    whatsapp telegram signal slack zoom strava tinder bumble goodreads twitch xing 豆瓣 微博 知乎 小红书 抖音 微信""")
_HOSTS = listed("阿里云 腾讯云 华为云 vercel netlify cloudflare heroku digitalocean gitlab") | listed("""
    linux ubuntu debian fedora arch macos mac windows android ios iphone rust go python typescript kotlin java
    react vue svelte
    postgres postgresql mysql sqlite mongodb kubernetes docker vim neovim emacs vscode zed cursor obsidian notion jira
    linear figma firefox chrome safari brave gmail outlook proton fastmail spotify claude chatgpt gemini
    sales marketing engineering finance hr support management product design operations""")
# A team moves to a provider or a tool far more often than one person does.
_WE = re.compile(r"(?i)\b(?:we|wir|nos)\b|我们")
_RATES = ("hourly rate", "daily rate")


def in_its_slot(found: Statement, owner: str, cues: Cues, reference: datetime) -> Statement | None:
    """The statement without words that the reader took for part of its attribute, or None if they change its sense."""
    if start := cues.starts.search(found.attribute):
        # "From August" alone is no date, as "a letter from August" shows.
        phrase = "starting " + start[0].removesuffix(" onwards").removesuffix(" on")
        dates = find_dates(phrase, reference)
        if len(dates) == 1 and dates[0].end == len(phrase) and not cues.stops.search(phrase):
            found = replace(found, valid_from=dates[0].period_from, begins_by=dates[0].period_to)
            found = replace(found, attribute=found.attribute[: start.start()].strip())
        elif dates:
            return None
    if qualified := _UNQUALIFIED.fullmatch(found.attribute):
        is_harmless = cues.circumstance.fullmatch(qualified[2]) and not found.negated
        return replace(found, attribute=qualified[1]) if is_harmless else None
    if kind := _PREFERS_KIND.fullmatch(found.attribute):
        return replace(found, attribute="prefers", value=f"{found.value} {kind[1]}")
    return replace(found, attribute=found.attribute.replace(f" {owner}'s ", " "))


def as_sure_as_said(found: Statement, clause: str, cues: Cues) -> Statement | None:
    """One joins clubs and moves to providers too, and "my friend" may be another friend each time."""
    if cues.one_of_several.search(found.subject):
        return None if found.negated else _doubted(found)
    name = found.value.lower()
    is_company = name.rstrip(".").rpartition(" ")[2] in LEGAL_FORMS or bool(cues.company.search(name))
    if found.attribute == "employer" and not is_company and not cues.of_a_job.search(clause):
        if name in _SERVICES or name.partition(" ")[0] in FIRST_NAMES:
            return None
        return found if found.negated else _doubted(found)
    if found.attribute == "residence" and not is_place(found.value):
        if is_company or name in COMPANIES or name in _SERVICES or name in _HOSTS:
            return None
        return found if cues.of_a_home.search(clause) or not _WE.search(clause) else _doubted(found)
    return found


def is_holderless(found: Statement, clause: str, cues: Cues) -> bool:
    return found.subject == OWNER and OWNER not in clause and not cues.first_person.search(clause)


def as_the_speakers(found: Statement, owner: str, clause: str, turn: list[str], cues: Cues) -> Statement | None:
    """A bare "the rent" is its speaker's unless the `turn`, given as its sentences, has brought up something else."""
    found, changes = replace(found, subject=owner), cues.change.search(clause)
    before = "".join(turn[:1]).partition(clause)[0]
    is_first = clause in "".join(turn[:1]) and not without_fillers(before, cues)
    if not changes and not is_first:
        return None
    if is_first and len(turn) == 1 and (changes or found.attribute.startswith(_RATES)):
        return found
    return None if found.negated else _doubted(found)


def _doubted(found: Statement) -> Statement:
    return replace(found, cardinality="doubted") if found.cardinality == "one" else found
