from collections import Counter

import pytest

from everwhen.text.attributes import known_attribute, usual_cardinality
from everwhen.text.attributes.catalogue import built_in_attributes
from everwhen.text.keys import attribute_key


def test_no_alias_belongs_to_two_attributes():
    owners = Counter(key for attribute in built_in_attributes() for key in attribute.keys)
    assert [key for key, count in owners.items() if count > 1] == []


@pytest.mark.parametrize(
    ("name", "aliases"),
    [
        ("hourly rate", "Stundensatz|hourlyRate|tarifa por hora"),
        ("risk level", "risk|Risikostufe|风险等级|nivel de riesgo"),
        ("residence", "lives_in|Wohnort"),
        ("employer", "works at|Arbeitgeber"),
        ("email", "E-Mail|eMail"),
        ("address", "Anschrift"),
        ("billing address", "Rechnungsadresse"),
        ("CEO", "ceo|首席执行官"),
    ],
)
def test_an_alias_finds_its_attribute(name, aliases):
    for alias in aliases.split("|"):
        attribute = known_attribute(attribute_key(alias))
        assert (attribute.name, attribute.key) == (name, attribute_key(name))


@pytest.mark.parametrize(
    ("cardinality", "names"),
    [
        ("one", "price|address|phone number|email|CEO|status|deadline|Lieferadresse|favourite colour"),
        ("one", "monthly hosting price|price of the course|preferred language|primary contact|contract end date"),
        ("one", "Kurspreis|Preis pro Nacht|Lieblingsfilm|bevorzugte Sprache|precio del curso|idioma preferido"),
        ("one", "课程价格|最喜欢的电影"),
        ("many", "allergy|language spoken|hobby|likes|child|pet|skill|nationality|beneficial owner"),
        (None, "contact|language|berth|caprice|price list|complaint about price|favourite films|favourite|"),
        (None, "previous address|supported version|server IP address|frühere Adresse|Lieblingsfilme|Nobelpreis"),
        (None, "dirección anterior|precios|colores favoritos|以前的地址|支持的版本"),
    ],
)
def test_usual_cardinality(cardinality, names):
    assert [name for name in names.split("|") if usual_cardinality(attribute_key(name)) != cardinality] == []
