import random
from itertools import combinations

import pytest

from everwhen.text.keys import attribute_key, legal_forms, likeness, likeness_buckets, marks_of, subject_key


@pytest.mark.parametrize(
    "variants",
    [
        "Fennwerk|FENNWERK GmbH|Fennwerk AG|Fennwerk, Inc.|Fennwerk Ltd.|Fennwerk S.L.|fennwerk sl|Fennwerk S. A.",
        "Fennwerk|Fennwerk GmbH & Co. KG|Fennwerk Co., Ltd.|Fennwerk UG (haftungsbeschränkt)|Fennwerk e.V.",
        "星河科技|星河科技有限公司|星河科技股份有限公司",
        "Coca-Cola|coca cola",
        "O'Neill|ONeill",
        "J.K. Rowling|J. K. Rowling|JK Rowling",
        "St. Gallen|St Gallen",
        "QX-7741|qx 7741|QX7741",
        "AT&T|AT & T Inc.",
        "user|I|me|the user|Ich|yo|我",
    ],
)
def test_variants_of_a_name_are_one_entity(variants):
    keys = {subject_key(variant) for variant in variants.split("|")}
    assert len(keys) == 1, keys
    assert {subject_key(key) for key in keys} == keys


@pytest.mark.parametrize(
    "names",
    [
        "5 kg|5",
        "iPhone SE|iPhone",
        "Carlos Sá|Carlos",
        "Me Ltd|me",
        "Theater-AG|Theater",
        "GmbH|AG|die GmbH|die AG",
        "a-b@x.com|a_b@x.com|my-site.com|my_site.com",
        "Angebot 2026-014|Angebot 2026-015|Angebot 2026",
        "Fennwerk Holding|Fennwerk",
    ],
)
def test_other_differences_keep_entities_apart(names):
    assert len({subject_key(name) for name in names.split("|")}) == len(names.split("|"))


def test_the_spellings_of_a_legal_form_are_one_form_for_keys_and_for_erasure():
    forms = (
        "GmbH|G.m.b.H.|Ges.m.b.H.|Gesellschaft mit beschränkter Haftung;AG|A.G.|Aktiengesellschaft;"
        "Ltd|Limited;Co., Ltd.|Co. Limited|& Co Ltd;"
        "Inc.|Incorporated;S.A.|SA|S. A.|Sociedad Anónima;S.A. de C.V.|SA de CV;LLC|L.L.C.;KG|Kommanditgesellschaft;"
        "GmbH & Co. KG|G.m.b.H. und Co KG|GmbH&Co.KG;UG|UG (haftungsbeschränkt);UG (haftungsbeschränkt) & Co. KG"
    )
    groups = [[f"Team {form}" for form in group.split("|")] for group in forms.split(";")]
    read = [{(subject_key(name), marks_of(name).form) for name in group} for group in groups]
    assert read == [{("team", legal_forms.split(name)[1]) for name in group} for group in groups]
    assert [len(each) for each in read] == [1] * len(set().union(*read))
    assert marks_of("Okafor, A.G.").form == ""


def test_attributes_are_not_entities():
    assert attribute_key("weight kg") == "weight kg"
    assert attribute_key("me") == "me"


@pytest.mark.parametrize(
    ("a", "b", "reason"),
    [
        ("Tove", "Tove Berg", "first name"),
        ("Frau Berg", "Tove Berg", "last name"),
        ("Müller", "Mueller", "ue for ü"),
        ("Fennwerk", "Fenwerk", "almost alike"),
        ("T. Berg", "Tove Berg", "initials"),
        ("IBM", "International Business Machines", "initials"),
        ("Projekt Heron", "Heron", "label"),
        ("Berg, Tove", "Tove Berg", "order"),
        ("林总", "林岚", "surname"),
    ],
)
def test_alike_names_have_a_reason_and_share_a_bucket(a, b, reason):
    a, b = subject_key(a), subject_key(b)
    assert reason in likeness(a, b)
    assert likeness(a, b) == likeness(b, a)
    assert set(likeness_buckets(a)) & set(likeness_buckets(b))


@pytest.mark.parametrize(
    "pair",
    [
        "Berth 14|Berth 15",
        "Berth|Berth 14",
        "Roman|Oman",
        "C|C++",
        "Plan A|Plan B",
        "Henry VII|Henry VIII",
        "林岚|林海",
    ],
)
def test_near_names_are_not_alike(pair):
    assert likeness(*map(subject_key, pair.split("|"))) is None


def test_any_alike_keys_share_a_bucket():
    chance = random.Random(1)
    words = ["tove", "toeve", "berg", "berger", "bergre", "burger", "t", "tbb", "dr", "14", "林", "林岚", "林总", ""]
    keys = {subject_key(" ".join(chance.choices(words, k=chance.randint(1, 3)))) for _ in range(400)}
    for a, b in combinations(keys, 2):
        assert not likeness(a, b) or set(likeness_buckets(a)) & set(likeness_buckets(b)), (a, b)
