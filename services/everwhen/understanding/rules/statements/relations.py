"""What is known of the attributes that verbs and nouns set, in all languages."""

from everwhen.understanding.rules.statements.statement import Cardinality


def _names(names: str) -> frozenset[str]:
    return frozenset(" ".join(name.split()) for name in names.split(","))


# The attributes of verbs hold one value, but for these.
_MANY = _names("""medical condition, studies, likes, prefers, allergy, language spoken, plays, eats, drinks, owns, has,
    uses, pet""")
# A change of tool that names no purpose does not say which it ends. One also works for a person or a client.
_UNKNOWN, _DOUBTED = _names("origin, partner, owner, vehicle, switched, runs"), _names("works for, port")
# What a verb's value must be.
TAKES_NAME = _names("""origin, headquarters, place of birth, name, spouse, partner, workplace, assigned to, owner,
    school, runs, hosting provider""")
TAKES_AMOUNT = _names("age, salary, hourly rate, price, weight, duration, number of employees, port, version")
TAKES_TIME = _names("date of birth, opening time, closing time, start date, end date, deadline")

# Built-in attributes that may hold several values, but hold one where a sentence says "the … is".
SINGLE_WHEN_DEFINITE = _names("""contact person, owner, assignee, team, role, diet, payment method, licence, discount,
    revenue, IBAN, database, operating system, hosting provider, port, repository, colour, passport number,
    opening hours, tax residence, legal representative, IP address, occupation""")
# Built-in attributes whose values are ordinary words, not names or amounts.
WORD_VALUED = _names("""status, phase, priority, risk level, KYC status, PEP status, sanctions status, pronouns, diet,
    marital status, job title, occupation, role, department, payment method, colour, subscription plan, favourite food,
    favourite colour, industry, currency, gender, hobby, source of funds, goal, allergy, medication, credit rating,
    payment terms, legal form""")
# Built-in attributes whose values are numbers or dates, so that a word said of one is only a remark.
NUMERIC = _names("""price, rent, salary, budget, hourly rate, daily rate, revenue, credit limit, deadline, age, weight,
    height, discount, phone number, mobile number, email, birthday, stock level""")
# By the type of their values, and then of their subjects.
ROLES = _names("""CEO, CFO, CTO, manager, managing director, legal representative, founder, owner, spouse, project lead,
    account manager, contact person, beneficial owner, assignee, maintainer, child, board member, friend, colleague,
    partner, parent, sibling, shareholder, employee, doctor, dentist, landlord, accountant, chair, director""")
PLACES = _names("residence, headquarters, location, city, country, hometown, place of birth, origin, workplace")
_COMPANIES = _names("employer, supplier, customer, parent company, subsidiary, hosting provider, school")
_OF_COMPANIES = _names("CEO, CFO, CTO, managing director, headquarters, number of employees")
_OF_PERSONS = (_MANY - {"owns", "has", "uses"}) | _names("""residence, origin, place of birth, date of birth, age,
    spouse, partner, employer, workplace, job title, department, school, salary, hourly rate, vehicle""")


def verb_cardinality(relation: str) -> Cardinality:
    if relation in _DOUBTED:
        return "doubted"
    return "many" if relation in _MANY else "unknown" if relation in _UNKNOWN else "one"


def subject_type(attribute: str) -> str:
    return "person" if attribute in _OF_PERSONS else "company" if attribute in _OF_COMPANIES else ""


def value_type(attribute: str) -> str:
    """Empty where the attribute does not tell."""
    typed = (PLACES, "place"), (_COMPANIES, "company"), (ROLES, "person"), ({"address"}, "place")
    things = _MANY | {"vehicle", "runs", "department", "assigned to"}
    return next((kind for attributes, kind in (*typed, (things, "thing")) if attribute in attributes), "")
