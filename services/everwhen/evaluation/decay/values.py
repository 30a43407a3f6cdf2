"""The values that attributes take. No two attributes share one, so a value in a text shows which is meant."""

import random

GIVEN_NAMES = "Ilka Oren Tove Marek Sunniva Dario Yusuf Lena Priya Tomas Amara Felix Noor Henrik Rosa Callum Ines"
_STREETS = "Alder Birch Canal Dock Elm Foundry Granary Harbour Juniper Kiln Linden Mill Orchard Quarry Station Wharf"
_TOWNS = "Leeds Bristol Glasgow Cardiff Dublin Antwerp Rotterdam Hamburg Lyon Porto"

BYSTANDER = "bystander"
"""No attribute, but a person whom other talk names."""

# A pattern, and for each of its blanks the words or numbers to draw from.
_FORMS: dict[str, tuple[str, list[str | range]]] = {
    "risk level": ("{}", ["low medium high critical"]),
    "owner": ("{} {}", [GIVEN_NAMES, "Brandvold Okonedo Halloran Vasquel Lindgard Petrakos Nakamori Ferrante"]),
    "address": ("{} {} {}, {}", [range(10, 100), _STREETS, "Lane Road Street", _TOWNS]),
    "phone number": ("{} 496 0{}", ["0113 0117 0121 0131 0161", range(100, 1000)]),
    "CEO": ("{} {}", [GIVEN_NAMES, "Duvalier Achterberg Sorensby Mbeki Kowalund Tremayne Isakov Castellane"]),
    "website": ("{}{}.example.com", ["north blue prime swift clear true", "gate port line works trade point"]),
    "settlement currency": ("{}", ["euros sterling yen dollars francs rupees"]),
    "review cycle": ("{}", ["weekly fortnightly monthly quarterly yearly"]),
    "correspondent bank": ("{} {}", ["Aldermere Calloway Dunmarrow Estrand Halcyra Norvale Rothmere", "Bank Trust"]),
    "fee schedule": ("{}", ["Amber Cobalt Indigo Saffron Slate Topaz"]),
    "booking branch": ("{}", ["Aberdeen Belfast Exeter Norwich Sheffield Swansea Ipswich Dundee"]),
    "main export market": ("{}", ["Brazil Canada Egypt Kenya Mexico Norway Poland Vietnam"]),
    "customs broker": ("{} {}", ["Ashgrove Belmarsk Corriden Elstow Garnock Ivenby Tolliver", "Brothers Associates"]),
    BYSTANDER: ("{} {}", [GIVEN_NAMES, "Abernay Quillon Rasmark Oyelaran Szabrin Whitlow Marchetto Devereau"]),
}


def draw_value(draw: random.Random, attribute: str, *unlike: str) -> str:
    pattern, blanks = _FORMS[attribute]
    value = pattern.format(
        *(draw.choice(each.split()) if isinstance(each, str) else draw.choice(each) for each in blanks)
    )
    return draw_value(draw, attribute, *unlike) if value in unlike else value
