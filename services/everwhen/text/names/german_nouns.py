"""German nouns that would link everything with everything, and so are not taken for names."""

from everwhen.text.names.words import listed

_NOUNS = listed("""zeit tag woche monat jahr stunde minute sekunde morgen mittag vormittag nachmittag abend nacht
    wochenende feierabend feiertag quartal halbjahr frühling frühjahr sommer herbst winter anfang mitte ende beginn
    schluss moment augenblick datum termin frist deadline dauer weile pause zukunft vergangenheit mal start saison
    urlaub ferien geburtstag uhrzeit ding sache frage antwort problem lösung idee grund gründe fall fälle art weise teil
    rest seite punkt thema themen beispiel möglichkeit ahnung lust spaß glück pech angst sorge stress ruhe ordnung sinn
    zweck ziel plan pläne fehler hilfe tipp rat vorschlag vorschläge meinung gefühl eindruck erfahrung unterschied
    vorteil nachteil änderung info information hinweis notiz update stand status lage situation ergebnis erfolg schritt
    weg richtung form größe höhe länge menge zahl anzahl nummer hälfte stück paar bisschen wert name wort wörter satz
    sätze text zeile liste detail überblick übersicht zusammenfassung erinnerung entscheidung wunsch wünsche interesse
    bedarf aufwand arbeit job aufgabe dank gruß grüße entschuldigung quatsch mist wahnsinn ernst prinzip regel recht
    schuld chance risiko gefahr zustand zusage absage rückmeldung feedback nachricht neuigkeit news korrektur ausnahme
    bescheid ton stil version variante option stichpunkt stichwort gedanke kopf blick nähe folge inhalt umfang leben
    welt laune motivation geduld kurzem neues gutes ganze beste laufenden nachtrag schnitt vergleich alternative
    empfehlung formulierung betreff gegenteil geld preis kosten betrag summe budget stundensatz tagessatz rabatt netto
    brutto gehalt miete zahlung konto kunde kundin kundschaft firma projekt team chef chefin kollege kollegin
    mitarbeiter mitarbeiterin ansprechpartner ansprechpartnerin inhaber inhaberin geschäftsführer geschäftsführerin
    kontakt büro mail e-mail email anruf telefon telefonat gespräch meeting call treffen besprechung brief adresse datei
    daten link bild foto computer rechner laptop handy internet code nutzer user entwurf mensch leute person mann männer
    frau herr kind baby junge mädchen familie eltern mutter vater mama papa bruder schwester sohn tochter oma opa freund
    freundin nachbar nachbarin haus häuser hause wohnung zimmer küche tür fenster tisch bett sofa couch stadt land ort
    straße platz auto bahn zug bus rad wetter regen sonne schnee luft wasser kaffee tee bier wein essen frühstück
    mittagessen abendessen brot kuchen rezept hand hände fuß auge rücken bauch herz schlaf sport musik film buch bücher
    spiel geschenk farbe licht""")
_ENDINGS = ("", "e", "n", "en", "s", "es", "er", "ern", "nen")
EVERYDAY_NOUNS = frozenset(noun + ending for noun in _NOUNS for ending in _ENDINGS)
# Compounds and derived words that are as vague: Montagabend, Kleinigkeit.
VAGUE_ENDINGS = tuple(listed("heit heiten keit keiten tag tage woche wochen abend morgen mittag stunde frage zeit"))
