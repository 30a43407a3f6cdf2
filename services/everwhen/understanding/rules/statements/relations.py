"""What the verbs of all languages mean: the attribute that each sets, and how many values it holds."""

from dataclasses import dataclass
from typing import Literal

from everwhen.text.attributes.vocabulary import listed
from everwhen.understanding.rules.statements.statement import Cardinality


@dataclass(frozen=True)
class Relation:
    attribute: str
    cardinality: Cardinality
    subject_type: str = ""
    value_type: str = ""
    takes: Literal["anything", "name", "amount", "time"] = "anything"
    lasting: bool = True


RELATIONS = {
    "residence": Relation("residence", "one", "person", "place"),
    "address": Relation("address", "one", "", "place"),
    "location": Relation("location", "one", "", "place"),
    "floor": Relation("floor", "one"),
    "origin": Relation("origin", "unknown", "person", "place", "name"),
    "condition": Relation("medical condition", "many", "person", "thing"),
    "headquarters": Relation("headquarters", "one", "company", "place", "name"),
    "birthplace": Relation("place of birth", "one", "person", "place", "name"),
    "birthdate": Relation("date of birth", "one", "person", takes="time"),
    "name": Relation("name", "one", takes="name"),
    "age": Relation("age", "one", "person", takes="amount"),
    "spouse": Relation("spouse", "one", "person", "person", "name"),
    "partner": Relation("partner", "unknown", "person", "person", "name"),
    "employer": Relation("employer", "one", "person", "company"),
    # One also works for a person or a client.
    "works for": Relation("employer", "doubted", "person", "company"),
    "workplace": Relation("workplace", "one", "person", "place", "name"),
    "job": Relation("job title", "one", "person"),
    "department": Relation("department", "one", "person", "thing"),
    "assignment": Relation("assigned to", "one", "", "project", "name"),
    "manager": Relation("manager", "one", "", "person"),
    "owner": Relation("owner", "unknown", "", "person", "name"),
    "school": Relation("school", "one", "person", "company", "name"),
    "studies": Relation("studies", "many", "person", "thing"),
    "salary": Relation("salary", "one", "person", takes="amount"),
    "rate": Relation("hourly rate", "one", "person", takes="amount"),
    "price": Relation("price", "one", "thing", takes="amount"),
    "weight": Relation("weight", "one", takes="amount"),
    "duration": Relation("duration", "one", takes="amount", lasting=False),
    "staff": Relation("number of employees", "one", "company", takes="amount"),
    "payment": Relation("payment method", "one"),
    "plan": Relation("subscription plan", "one"),
    "risk": Relation("risk level", "one", "company"),
    "opening": Relation("opening time", "one", takes="time"),
    "closing": Relation("closing time", "one", takes="time"),
    "start": Relation("start date", "one", takes="time"),
    "end": Relation("end date", "one", takes="time"),
    "deadline": Relation("deadline", "one", takes="time"),
    "likes": Relation("likes", "many", "person", "thing"),
    "prefers": Relation("prefers", "many", "person", "thing"),
    "allergy": Relation("allergy", "many", "person", "thing"),
    "speaks": Relation("language spoken", "many", "person", "thing", "name"),
    "plays": Relation("plays", "many", "person", "thing"),
    "eats": Relation("eats", "many", "person", "thing"),
    "drinks": Relation("drinks", "many", "person", "thing"),
    "drives": Relation("vehicle", "unknown", "person", "thing"),
    "owns": Relation("owns", "many", "", "thing"),
    "has": Relation("has", "many", "", "thing", lasting=False),
    "uses": Relation("uses", "many", "", "thing"),
    # A change of tool that names no purpose ends one of several values, and a statement cannot say which.
    "switched": Relation("uses", "unknown", "", "thing"),
    "runs": Relation("runs", "unknown", "thing", "thing", "name"),
    "host": Relation("hosting provider", "one", "thing", "company", "name"),
    "port": Relation("port", "doubted", "thing", takes="amount"),
    "version": Relation("version", "one", "thing", takes="amount"),
}

# Built-in attributes that may hold several values, but hold one where a sentence says "the … is".
SINGLE_WHEN_DEFINITE = listed("""contact person, owner, assignee, team, role, diet, payment method, licence, discount,
    revenue, IBAN, database, operating system, hosting provider, port, repository, colour, passport number, opening
    hours, tax residence, legal representative, IP address, occupation""")
# Built-in attributes whose values are ordinary words, not names or amounts.
WORD_VALUED = listed("""status, phase, priority, risk level, KYC status, PEP status, sanctions status, pronouns, marital
    status, job title, occupation, role, department, diet, payment method, colour, subscription plan, favourite colour,
    favourite food, industry, currency, gender, hobby, source of funds, goal, allergy, medication, credit rating,
    payment terms, legal form""")
ROLES = listed("""CEO, CFO, CTO, manager, managing director, legal representative, founder, owner, spouse, project lead,
    account manager, contact person, beneficial owner, assignee, maintainer, child, board member, friend, colleague,
    partner, parent, sibling, shareholder, employee, doctor, dentist, landlord, accountant, chair, director""")
# Built-in attributes whose values are numbers or dates, so that a word said of one is only a remark.
NUMERIC = listed("""price, rent, salary, budget, hourly rate, daily rate, revenue, credit limit, deadline, age, weight,
    height, discount, phone number, mobile number, email, birthday, stock level""")
PLACES = frozenset({"residence", "headquarters", "location", "city", "country", "hometown", "place of birth"})
COMPANIES = frozenset({"employer", "supplier", "customer", "parent company", "subsidiary", "hosting provider"})
