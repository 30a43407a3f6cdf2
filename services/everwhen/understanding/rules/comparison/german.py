"""German words of change, state and topic, and the wordings that mean the same."""

import re

from everwhen.understanding.rules.comparison.vocabulary import Vocabulary

_IRREGULAR = dict(
    pair.split(":")
    for pair in """isst:essen spricht:sprechen nimmt:nehmen liest:lesen trifft:treffen gibt:geben hilft:helfen
    mag:mogen""".split()  # noqa: SIM905
)
_PARTICIPLE = re.compile(r"^ge(?=\w{3,}(?:t|en)$)")
_ENDING = re.compile(r"(?<=\w{3})(?:ung(?:en)?|(?:e?t)?(?:e[mnrs]?|ern)?s?|n)$")
_DAY = "(?:montag|dienstag|mittwoch|donnerstag|freitag|samstag|sonntag)"
_HOUR = r"(?P<hour>\d\d?)"
_HALF_DAY = r"(?: (?P<early>morgens|fruh|vormittags)| (?P<late>nachmittags)| (?P<night>abends))?"
# Before an inflected adjective, "nicht" may deny that word alone: "nicht rostende Schrauben".
_NO_ADJECTIVE = r"(?! (?!(?:de[mnrs]|die|eine[mnr]?|unter|über|hinter|neben|gegen|gerne) )[a-zäöüß]+e[mnrs]? [A-ZÄÖÜ])"


def _stem(word: str) -> str:
    return _ENDING.sub("", _PARTICIPLE.sub("", _IRREGULAR.get(word, word)), count=1)


VOCABULARY = Vocabulary(
    code="de",
    endings="|e|en|er|es|em|n|s|t|et",
    stem=_stem,
    classes={
        "stop": """und oder aber von vom zu zum zur für mit nach aus über um als wie bis seit ab pro je per durch gegen
            dass weil wenn denn dann da dort hier es er sie du ihm ihn ihnen man sich so sehr ganz nur immer meist(|ens)
            oft noch schon bereits jede(|n|r|s|m) alle(|s|n) diese(|r|s|n|m) ins ans vor herr(|n) dr worden gewesen
            gern(|e) doch mal etwa ca mehr was wer wo bei_uns beim uhr""",
        "stop place": "in im am an auf bei unter neben hinter",
        "stop article": "der die das den dem des sein(|e|en|em|er|es) ihr(|e|en|em|er|es) dein(|e|en|em|er)",
        "stop article a": "ein(|e|en|em|er|es)",
        "stop verb": """hat habe hab haben hatte(|n) war(|en) wird werde(|n) wurde(|n) kann können muss müssen darf
            dürfen""",
        "stop verb link": "ist sind bin",
        "self": "ich wir mich mir uns",
        "self article": "mein(|e|en|em|er|es) unser(|e|en|em|er|es)",
        "light": """zeit tag(|e|en) woche(|n) monat(|e|en) jahr(|e|en) betrag höhe dosis preis statt termin datum
            monatlich täglich wöchentlich aktuell~ derzeit zurzeit geplant fällig komplett alt gemacht eigen~""",
        "light verb": """geh(e|t|en) mach(e|t|en) komm(e|t|en) nehme(|n) nimmt gibt (be|)zahl(e|t|en) koste(t|n) beträgt
            betragen beginn(t|en) finde(t|n) bekomm(e|t|en) dauert fährt fahre(|n) trägt trage""",
        "light link verb": """(be|)nutz(e|t|en) verwende(|t|n) läuft laufen heißt heißen lautet steh(t|en) lieg(t|en)
            häng(t|en) befinde(t|n) sitz(e|t|en) park(e|t|en)""",
        "many": """mag mögen lieb(e|t|en) hass(e|t|en) besitz(e|t|en) spiel(e|t|en) isst esse(|n) trink(e|t|en) spricht
            spreche brauch(e|t|en) allergisch lern(e|t|en) mitglied kund(e|en|in)""",
        "kin": """(groß|schwieger|stief|)(mutter|vater|eltern) mama papa mann ehe(mann|frau) partner(|in) chef(|in) baby
            assistent(|in) (meine|seine|die)_frau""",
        "now": """jetzt nun nunmehr inzwischen mittlerweile neuerdings wieder ab_(sofort|jetzt|heute|morgen) künftig
            neu(|e|er|es|en|em) endlich kürzlich seit_(kurzem|neuestem|gestern|heute) zurück nur_noch
            (seit|ab)_(diese|letzte|nächste)(m|r)_(monat|woche|jahr)""",
        "change": """gewechselt wechsel(t|n) wechsle geändert umgezogen gezogen umgestellt umgestiegen umbenannt ersetzt
            (aus|um|ein|)getauscht erhöht gesenkt reduziert gekürzt verkürzt verlängert gestiegen gesunken gefallen
            verschoben (vor|)verlegt vorgezogen befördert versetzt migriert geworden angehoben aktualisiert gefärbt
            gestrichen lackiert (ab|)rasiert abgeschnitten stattdessen anstatt anstelle steigt sinkt verdoppelt halbiert
            aufgestockt abgerutscht aufgestiegen umgemeldet (ab|zu)genommen""",
        "end": """aufgehört aufgegeben gekündigt verlassen verkauft beendet abgesagt abgemeldet ausgetreten ausgezogen
            abgesetzt abgeschafft eingestellt aufgelöst aufgehoben getrennt verloren gestorben verstorben abbezahlt raus
            zurückgetreten abbestellt storniert entfernt verschenkt abgegeben abgebrochen entfällt vorbei abgewöhnt
            deinstalliert stillgelegt gelöscht zurückgegeben""",
        "over": """aufgehört aufgegeben gekündigt abgesagt abgemeldet ausgetreten abgesetzt abgeschafft zurückgetreten
            abbestellt storniert abgebrochen abgewöhnt deinstalliert stillgelegt nicht_mehr""",
        "settled": "repariert behoben genesen verheilt beglichen getilgt genehmigt bewilligt abgelehnt zugestellt",
        "ousts": "abgelöst ersetzt",
        "end not": "nicht_mehr nie_mehr nicht_länger",
        "not": "nicht nie niemals kein(|e|en|em|er|es) ohne",
        "also": "auch außerdem zusätzlich~ zudem ebenfalls nebenbei weitere(|n|r|s) noch_ein(|e|en) ein(|e|en)_zweit~",
        "hedge": """vielleicht wahrscheinlich eventuell vermutlich möglicherweise angeblich könnte(|n) sollte(|n) falls
            wenn ob früher_(war|hat|hatte) damals plant überleg(e|t|en) hoff(e|t|en) glaub(e|t|en) möchte(|n) wäre fast
            manchmal gelegentlich manche vorübergehend kurzzeitig""",
        "role": """leite(t|n) (|team|projekt)leit(er|erin|ung) führt verantwort(et|lich) zuständig vorsitz(|ende|ender)
            gehört geschäftsführer(|in) trainer(|in) trainiert kümmert betreut kassenwart""",
        "takeover change": "übernommen übernimmt abgelöst nachfolger(|in) gewählt ernannt",
        "day": """(montag|dienstag|mittwoch|donnerstag|freitag|samstag|sonntag)(|s|en|abend) werktag(s|en) wochentags
            wochenende(|n) januar februar märz april mai juni juli august september oktober november dezember""",
        "passing": "heute gestern (diese|letzte|nächste)(|n|s)_(woche|monat|jahr)",
        "nth": "erdgeschoss dachgeschoss",
        "about:floor": "stock stockwerk etage (erd|dach|ober)geschoss",
        "about:home": "wohn(e|t|en) leb(e|t|en) umgezogen gezogen adresse",
        "about:job": "arbeite(|t|n)_(bei|als|für) job stelle arbeitgeber angestellt arbeitslos rente befördert",
        "about:payment": "bar bargeld barzahlung karte(|n) kartenzahlung",
        "able": "kann können darf dürfen",
        "sole": "nur ausschließlich",
        "about:car": "auto wagen (fährt|fahre)_(einen|ein)",
        "about:commute": "pend(le|elt) zur_arbeit ins_büro",
        "about:boss": "chef(|in) vorgesetzte(|r) berichtet",
        "about:rent": "(|kalt|monats)miete kalt",
        "about:pay": "gehalt verdien(e|t) lohn",
        "about:hair": "haar(|e) glatze blond",
        "about:partner": "verheiratet geheiratet verlobt single ledig geschieden scheiden getrennt zusammen",
        "about:diet": "vegan(|er|erin) vegetari(sch|er|erin) fleisch",
        "about:study": "studier(e|t) studium student(|in) studienfach",
        "about:name": "heißt name umbenannt",
        "about:weight": "wieg(e|t) gewicht (ab|zu)genommen",
        "is:order:no": "kaputt defekt außer_betrieb undicht ausgefallen gestört werkstatt reparatur",
        "is:order:yes": "funktionier(t|en) repariert in_betrieb behoben (läuft|geht|fährt)_wieder",
        "is:health:no": "krank krankgeschrieben verletzt krankenhaus klinik erkältet grippe",
        "is:health:yes": "gesund genesen entlassen erholt fit verheilt",
        "is:search:on": "such(e|t|en) vermisst verschwunden verloren",
        "is:search:over": "(wieder|)gefunden aufgetaucht unterschrieben besetzt",
        "is:decision:open": "geprüft prüfung ausstehend warte(|t|n) beantragt bearbeitung entwurf",
        "is:decision:yes": "genehmigt bewilligt angenommen unterschrieben bestätigt erteilt angekommen erhalten",
        "is:decision:no": "abgelehnt zurückgewiesen",
        "is:exam:ahead": "mach(e|t)_gerade lern(e|t)_für bereite(|t)",
        "is:exam:passed": "bestanden geschafft",
        "is:work:on": "in_arbeit im_bau gebaut schreib(e|t) saniert",
        "is:work:over": "fertig fertiggestellt abgeschlossen abgegeben eingereicht",
        "is:delivery:ordered": "in_vorbereitung",
        "is:delivery:sent": "versandt verschickt unterwegs",
        "is:delivery:there": "geliefert zugestellt",
        "is:access:yes": "offen geöffnet erlaubt gestattet freigegeben befahrbar dürfen darf",
        "is:access:no": "geschlossen gesperrt verboten untersagt",
        "is:debt:yes": "schulde(|t|n) unbezahlt überfällig",
        "is:debt:no": "zurückgezahlt abbezahlt beglichen getilgt schuldenfrei",
        "is:stock:yes": "auf_lager vorrätig",
        "is:stock:no": "ausverkauft vergriffen aufgebraucht",
        "is:quality:good": "gut",
        "is:quality:bad": "schlecht",
        "is:leave:on": "in_elternzeit im_(urlaub|sabbatical|mutterschutz) verreist",
        "is:leave:over": "zurück arbeite(|t)_wieder",
        "is:company:none": "allein(|e)",
        "is:company:some": "wg mitbewohner(|in) zusammen zusammengezogen",
        "is:taste:yes": "mag mögen lieb(e|t|en)",
        "is:taste:no": "hass(e|t|en) angst",
        "is:tenure:rented": "zur_miete gemietet mietet",
        "is:tenure:owned": "gekauft eigentum",
        "is:load:full": "vollzeit voll ausgebucht",
        "is:load:part": "teilzeit leer",
        "is:let:no": "leer unvermietet",
        "is:let:yes": "vermietet bewohnt",
        "is:school:first": "kita kindergarten krippe",
        "is:school:second": "grundschule",
        "is:school:third": "gymnasium realschule gesamtschule",
        "is:site:remote": "homeoffice remote von_zu_hause",
        "is:site:office": "vor_ort im_büro präsenz",
        "is:baby:due": "schwanger",
        "is:baby:born": "entbunden zur_welt",
        "is:charge:free": "kostenlos gratis frei kostenfrei umsonst",
        "is:charge:paid": "koste(t|n) kostenpflichtig",
        "only:season": "sommer winter frühling herbst",
        "only:hour": "morgens vormittags mittags nachmittags abends nachts frühstück abendessen",
        "only:customer": "erwachsene kinder studenten studierende senioren mitglieder gäste",
        "only:side": "mindestens höchstens netto brutto oben unten vorne hinten innen außen",
    },
    pleasantries="""hallo hi moin servus grüß_(dich|gott) guten_(morgen|tag|abend) gute_nacht tschüs(|s) ciao
        bis_(bald|dann|später) auf_wiedersehen danke(|schön) (vielen|besten|herzlichen|lieben)_dank bitte(|schön)
        gern(|e)_geschehen alles_klar in_ordnung verstanden super prima toll perfekt klasse kein_problem ach_so aha
        schönen_(tag|abend) schönes_wochenende (viele|liebe)_grüße wie_geht's wie_geht_es_(dir|ihnen) klingt_gut""",
    padding="schön sehr dir ihnen euch dann noch nochmal und zusammen na gut für_die_hilfe",
    respellings=(
        (r"^(?:Übrigens|Also|Wie gesagt|Zur Info)[,:] ", ""),
        (r"\b[Uu]nsere(?= [A-ZÄÖÜ])", "die"),
        (r"^(?:Unser|Das)(?= [A-ZÄÖÜ])|(?<=t )(?:unser|das)(?= [A-ZÄÖÜ])", "der"),
        (r"(?<!bis )(?<!ab )(?<=\w )(?:jetzt|nun|derzeit|zurzeit|momentan|inzwischen|mittlerweile|übrigens) ", ""),
        (r"^(?:Jetzt|Derzeit|Zurzeit|Momentan|Inzwischen|Mittlerweile) ", ""),
        (r"\b(?:immer noch|weiterhin|nach wie vor) ", ""),
        (r"^(?:[Dd]er|[Dd]ie) (\w+) von ([A-ZÄÖÜ]\w+[^\Wsxz])(?= ist | heißt )", r"\2s \1"),
        (r"\bleb(e|t|en)(?= in [A-ZÄÖÜ]\w+$)", r"wohn\1"),
        (r"\b(?:benutzt|verwendet)(?= [A-ZÄÖÜ]| (?:ein|d)\w+ )", "nutzt"),
        (r"\bbefindet sich\b", "ist"),
        (r"\b(?:fängt|startet) (um [\w: ]+?)(?: an)?$", r"beginnt \1"),
        (r"\bmacht (um [\w: ]+?) auf$", r"öffnet \1"),
        (r"\b(?:[Jj]eden|[Ii]mmer) ((?:Mon|Diens|Donners|Frei|Sams|Sonn)tag|Mittwoch)\b", r"\1s"),
        (r"\b[Jj]eden Tag\b", "täglich"),
        (r"(?<=Euro )(?:im|je) (Monat|Jahr)\b", r"pro \1"),
        (r"(?<=Euro )monatlich\b", "pro Monat"),
        (r"\bgerne\b", "gern"),
        (r"\bSonnabend", "Samstag"),
    ),
    negations=(
        (rf"(?<=\w) nicht(?: mehr| länger)?+(?= |$)(?! als){_NO_ADJECTIVE}", ""),
        (r"(?<=\w) kein(?:e[mnrs]?)? ((?:\w+ )?[A-ZÄÖÜ]\w+)(?: mehr)?", r" \1"),
    ),
    intricate=r"""(?i)[,;:(]\s|\b(?:und|oder|manche\w?|einige\w?|viele\w?|wenige\w?|alle\w?|jemand|etwas|manchmal|oft
        |immer|meist\w*|nur|sehr|ganz|auch|andere\w?|leute|man|zu\ \w+en|\w+zu\w+en|kann\ auch)\b""",
    fronted=r"^((?:In|Im|Am) [A-ZÄÖÜ]\w+) ([a-zäöü]+t [A-ZÄÖÜd].*)$",
    clocks=(
        rf"(?P<half_to>halb ){_HOUR}(?: uhr)?{_HALF_DAY}",
        rf"(?P<quarter_past>viertel nach ){_HOUR}{_HALF_DAY}",
        rf"(?P<quarter_to>viertel vor ){_HOUR}{_HALF_DAY}",
        rf"{_HOUR}(?:[:.](?P<minute>\d\d))? uhr(?! \d){_HALF_DAY}",
        rf"(?<=\bum ){_HOUR}{_HALF_DAY}(?=$| (?:am|im|in|an|auf|statt|\w+(?<!prozen)(?<!cen)(?<!mona)t)\b)",
    ),
    at="um ",
    adverbials=rf"um \d\d?:\d\d|am (?:{_DAY}|wochenende)|{_DAY}s|werktags|taglich",
    changes=(
        r"(?:ist|sind|bin|hat|habe|haben|wurde|wurden)(?P<topic>(?: \S+){0,3}?) vo[nm] (?P<old>.+?)"
        r" (?:auf|zu|zum|zur|nach|in) (?P<new>\S+(?: \S+){0,2}) (?:gewechselt|umgestiegen|umgestellt|geandert"
        r"|umbenannt|verschoben|verlegt|erhoht|gesenkt|gestiegen|gesunken|umgezogen|migriert)$",
        r"(?:hat|habe|haben) (?P<old>.+?) durch (?P<new>\S+(?: \S+){0,2}) ersetzt$",
    ),
    instead=r",? (?:statt|anstatt|anstelle von) (?P<old>.+)$",
    scales=r"""\w*(?:klasse|stufe|grad|größe|semester|lehrjahr|schuljahr|phase|tarif|liga|schicht|modus|version|stock)
        \w*(?:etage|niveau|gurt|gürtel|status|rang|priorität|kategorie|dosis)
        (?:entgelt|lohn)gruppe haare platz level design (?:arbeits)?vertrag""",
    series=(
        "bronze silber gold platin",
        "kostenlos basis standard plus pro premium business enterprise",
        "anfänger|anfängerin fortgeschritten",
        "niedrig|gering mittel|mittler hoch|hoh kritisch",
        "kurz|knapp lang|ausführlich",
        "förmlich|formell locker|informell",
        "gesiezt|siezen|siezt geduzt|duzen|duzt",
        "hell dunkel|dunkl",
        "frühschicht tagschicht spätschicht nachtschicht",
        "kreisliga bezirksliga landesliga oberliga regionalliga bundesliga",
        "befristet unbefristet",
        "fest variabel|variabl",
        "gesetzlich privat",
        "manuell automatisch",
        "mieter|mieterin eigentümer|eigentümerin",
        "weiß gelb orange|orangen grün blau braun schwarz",
        r"planung\w* entwurf\w* entwicklung\w* test\w* beta\w* betrieb wartung",
    ),
    frequency=r"""(?:\w+mal|\d+_?mal)_(?:(?:am|im|pro|die|in_der)_\w+|\w+lich) alle_\d+(?:_?(?:tage|wochen|monate))?
        jede[ns]?_(?:zweite[ns]?_)?(?:stunde|tag|woche|monat|quartal|jahr) quartalsweise
        (?:stünd|täg|wöchent|zweiwöchent|vierzehntäg|monat|vierteljähr|halbjähr|jähr)lich""",
    holding="arbeite[tn]? spiel(?:e|t|en) besucht aktiviert eingestellt eingestuft versichert krankenversichert",
    placed="liegt steht hängt parkt befindet aufbewahrt",
    single=r"""schläft schlafe sitzt parkt heiz(?:e|t|en) pendelt prob(?:t|en) (?:fährt|fahre)_(?:einen|ein)
        zur_(?:arbeit|schule) ins_büro spielt_(?:als|für|beim) versichert geleast per findet_.*_statt studier(?:e|t)
        antworten_(?:auf|in)
        ^(?:die|den|das)_\w+_(?:macht|übernimmt|erledigt|führt)""",
    several=r"""angst gut befreundet hält führt leidet meidet nimmt nehme geht trägt (?:be)?nutzt verwendet hat habe
        haben gibt bestellt kauft bucht zahlt überweist bekommt erhältlich verfügbar aktiv macht
        kw kalenderwoche \w*liste agenda tagesordnung""",
    bounded="bis_(?:zum_|ende_)?$ fällig frist läuft endet beginnt gültig gilt geburtstag geboren nächste[nrs]? statt",
    counted="übrig rabatt schwanger",
    unsettled="wird werden muss soll war waren hatten? erhalten",
    reporting="hat habe haben ist sind bin wurden? worden sich als jetzt inzwischen endlich bereits sie",
    towards="auf nach zum",
    lengthened="verlängert verkürzt um vo[nm]",
    denying_prefixes="un",
    prefers="bevorzug(?:e|t|en) lieber",
    persons="(?:be)?nutzer(?:in)? herr frau dr",
    difference=r"um_\d\S* mehr weniger zusätzlich",
)
