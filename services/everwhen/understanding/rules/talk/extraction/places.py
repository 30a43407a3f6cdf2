"""Whether a name is that of a place, which tells moving house from moving to another provider."""

import re

from everwhen.text.names import chinese
from everwhen.text.names.known import PLACES
from everwhen.text.names.words import listed

# Many of these are also people or things, so they count only after a verb of moving, and find no names.
_DESTINATIONS = listed("""
    aachen aarhus aberdeen accra adelaide alabama alaska albuquerque alicante almería anchorage andalucía ankara antwerp
    arizona arkansas asheville asturias auckland badajoz baltimore bali bangalore bath bavaria beirut belfast belgrade
    bergen berkeley berlín bielefeld birmingham bochum boise bolivia bologna bordeaux boulder brasil bratislava
    braunschweig bregenz brighton brisbane bristol brno brooklyn bucharest buffalo bulgaria burgos cádiz cairo calgary
    cali cambridge canadá canberra cancún caracas cardiff cartagena cataluña charleston charlotte chemnitz chennai
    cincinnati cleveland cologne columbus connecticut córdoba cork cornwall croatia cuba cyprus czechia darmstadt
    delaware delhi detroit doha ecuador edmonton eindhoven erfurt erlangen essen estonia florence galicia galway geneva
    genf georgia ghana ghent gijón girona glasgow gothenburg göttingen guadalajara guatemala halifax halle hanoi havana
    honolulu hungary hyderabad ibiza idaho illinois indiana indianapolis indonesia iowa israel jacksonville jakarta
    japón jena jerusalem kansas karlsruhe kentucky klagenfurt koblenz krakow kraków kyiv la lagos latvia lausanne leeds
    leicester león lille lisboa lithuania liverpool ljubljana louisiana louisville lucerne luzern lyon madison maine
    malaysia malmö malta manhattan manila mannheim marbella marseille maryland massachusetts medellín memphis michigan
    milwaukee minneapolis minnesota mississippi missouri montana monterrey montevideo morocco murcia nairobi nantes
    naples nashville nebraska nevada newcastle nice nigeria nottingham nuremberg oakland ohio oklahoma omaha ontario
    oregon orlando osnabrück ottawa oviedo oxford pakistan palma pamplona panama pennsylvania perth philadelphia
    philippines phoenix pittsburgh puebla pune quebec queens quito raleigh reno reykjavik richmond riga romania
    rotterdam sacramento salamanca santander santiago savannah serbia seville sf sheffield shenzhen slovakia slovenia
    sofia southampton strasbourg taipei taiwan tallinn tampa tenerife tennessee toledo toulouse trier tübingen tucson
    tulsa turin turkey ukraine ulm uruguay us utah utrecht valladolid venezuela vermont vigo villach vilnius virginia
    wales washington wellington wels wiesbaden winnipeg wisconsin wuppertal wyoming york zagreb""")
_SHAPE = re.compile(
    r"^(?:bad|sankt|saint|st\.?|san|santa|são|las|los|port|fort|lake|mount|cape|rio|tel|abu|kuala|ciudad|puerto|new"
    r"(?! relic)|north|south|east|west) "
    r"|\w(?:burg|borough|burgh|bury|ville|town|chester|mouth|shire|land|stadt|dorf|hausen|heim|ingen|furt|haven|bruck"
    r"|brücken|kirchen|feld|polis|stan)$| (?:city|beach|springs|falls|island|valley|county|coast|area|heights|hills)$"
    r"|[省市县区镇村州国]$"
)


def is_place(name: str) -> bool:
    """Of "Bend, Oregon" one part is enough."""
    parts = name.lower().split(", ")
    return any(p in PLACES or p in _DESTINATIONS or p in chinese.CITIES or _SHAPE.search(p) for p in parts)
