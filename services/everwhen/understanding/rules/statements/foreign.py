"""Tells sentences of other languages, whose words may look like those of a known one ("Luca vive a Roma")."""

import re

from everwhen.text.names.words import listed

# Kana, Hangul, Cyrillic, Greek, Arabic, Hebrew, Thai, Devanagari, and characters that only Japanese has.
_SCRIPT = re.compile("[\u3040-\u30fa\uac00-\ud7a3\u0400-\u06ff\u0e00-\u0e7f\u0900-\u097f円駅県様]")
# In lower case only, so that names pass. None is a common word of English, German or Spanish.
_FOREIGN = listed("""est sont une aux avec pour dans chez et elle nous vous pas habite travaille être à où très è sono
    della dello degli delle nel nella di che gli il abita lavora piace più alla sul ora adesso het een zijn niet voor
    naar woont werkt heeft nu bij op uur jaar mijn wij geen houdt kost maand é são não uma em na nas ao pela pelo mora
    trabalha tem gosta custa agora você com mais meu minha mese mesi anno anni giorno giorni settimana parla inglese
    tedesco francese ogni prezzo inizia ed dal dei mês ano às até reais fala inglês alemão loja preço também ainda já
    quilos muito seu sua euro's dagen weken keer werk praat spreekt huur weegt begint opent gebruikt zij hij mois ans
    jours heures coûte van chili apre chiude solteira solteiro és amb viu treballa els är och inte bor på jest się og
    ikke""")
# Where a listed word is English or Spanish after all.
_AT_HOME = re.compile(
    r"(?:\b(?:[Tt]he|[Aa]|[Mm]y|[Oo]ur|[Hh]is|[Hh]er|[Tt]heir)|'s) (?:\w+ )?van\b"
    r"|\b[Mm]e di\b|^L[eo] (?:he|han?|hemos|gustan?|debo)\b"
)
_OPENING = re.compile(r"(?:Le|Il|Het|Een|Ik|Je|Mijn|Mon|Eu|Os|Lo|O|De(?= [a-z]+ is)) [a-zà-ÿ]|[LJ]'|.* [ldjn]'[a-zé]")
_ROMANCE = re.compile(r"\b(?:vive|reside|está|fica) (?:no|a|in) [A-Z]| alle \d+$|\b[a-z]+(?:ção|ções)\b")


def is_foreign(sentence: str) -> bool:
    sentence = _AT_HOME.sub("", sentence)
    has_mark = _SCRIPT.search(sentence) or _ROMANCE.search(sentence) or _OPENING.match(sentence)
    return bool(has_mark) or not _FOREIGN.isdisjoint(sentence.split())
