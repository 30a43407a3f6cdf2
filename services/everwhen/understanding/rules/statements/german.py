"""German grammar and word classes."""

import re

from everwhen.text.numbers import german_cardinals
from everwhen.understanding.rules.statements.language import Language, classes, words

_IRREGULAR = """bin:ist sind:ist habe:hat hab:hat haben:hat spreche:spricht sprechen:spricht esse:isst essen:isst
    nehme:nimmt nehmen:nimmt fahre:fährt fahren:fährt lese:liest laufe:läuft schlafe:schläft trage:trägt halte:hält
    treffe:trifft treffen:trifft gebe:gibt geben:gibt mögen:mag können:kann wollen:will müssen:muss werde:wird
    werden:wird wurde:wurde wurden:wurde waren:war hatte:hatte hatten:hatte möchte:möchte würde:würde könnte:könnte
    sollte:sollte wollte:wollte wäre:wäre hätte:hätte"""
_THIRD = dict(pair.split(":") for pair in _IRREGULAR.split())


def _third(verb: str) -> str:
    if verb.lower() in _THIRD or not verb.endswith(("e", "en")):
        return _THIRD.get(verb.lower(), verb)
    stem = verb.removesuffix("n").removesuffix("e")
    return stem + ("et" if stem.endswith(("t", "d", "chn", "ffn")) else "t")


_SUBJECT_FIRST = re.compile(r"^(?:[Ii]ch|[Ww]ir) (\w+)( mich\b| uns\b)?")
_VERB_FIRST = re.compile(r"\b(\w+) (?:ich|wir)\b( mich\b| uns\b)?")
_USER = re.compile(r"^(?:Der (?:Nutzer|Benutzer|User)|Die (?:Nutzerin|Benutzerin))(?= [a-z])")
_POSSESSIVE = re.compile(r"\b(?:[Mm]ein|[Uu]nser)(?:e[mnrs]?)?(?= )")


def _third_person(text: str, name: str) -> str:
    text = _SUBJECT_FIRST.sub(lambda match: f"{name} {_third(match[1])}{' sich' * bool(match[2])}", text)
    text = _VERB_FIRST.sub(lambda match: f"{_third(match[1])} {name}{' sich' * bool(match[2])}", text)
    return _POSSESSIVE.sub(f"{name}s", _USER.sub(name, text))


_FORMS = {
    "cardinal": words(" ".join(word for word in german_cardinals() if not word.startswith("ein") and "und" not in word))
}
_CLASSES = r"""
number: {digits}(?: (?:Millionen|Million|Mio\.?|Milliarden|Mrd\.?))?|{cardinal}(?:mal|hundert|tausend| Millionen)?
    |einmal|hundert|tausend
verb: {finite}|{verbs}|(?-i:betrug|lag)
schedule = öffn schließ beginn start end läuft lauf erfolg erschein verfällt steh komm
adding = unterstütz akzeptier biet verkauf kenn unterricht besuch enthält enthalt sammel liefer betreu lies schreib
    berät exportier importier trainier schwimm koch arbeit behandel beliefer pfleg administrier züchte prüf beherrsch
other = will woll möcht brauch benötig verlang erforder erlaub nimm nehm zahl bezahl schuld berechn hält fass speicher
    send erhält erhalt bekomm mach schläf rauch pendel reis geh fähr fahr flieg miet verarbeit produzier genehmig träg
    gib gilt gelt trifft treff muss müss darf dürf kann könn nutz verwend besitz trink iss spiel wohn leb kost spar
    beschäftig erwart gewähr sicher zeig verbrauch umfass bleib wird werd läss bring ruf leit lieg find
schedule_verbs: (?-i:{schedule}(?:e?t|e?n)?)
adding_verbs: (?-i:{adding}(?:e?t|e?n)?)
other_verbs: (?-i:{other}(?:e?t|e?n)?)
month = Januar Jänner Februar März April Mai Juni Juli August September Oktober November Dezember
weekday = Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonnabend Sonntag
period = Sekunden? Minuten? Stunden? (?:Werk|Arbeits)?Tag(?:en?)? Nacht Wochen? Monat(?:en?)? Quartal Jahr(?:en?)?
range: [ ]?– ?| bis | und[ ]
day: (?:(?:\d\d?\.?(?: bis(?: zum)? | und | ?[-–] ?))?\d\d?\. ?|Anfang |Mitte |Ende )?{month}(?: \d{4})?|(?:(?:nächste
    |diese|letzte)[nm] )?{weekday}|\d{4}-\d\d-\d\d|\d\d?\.\d\d?\.(?:\d{2,4})?|Q[1-4](?: \d{4})?|(?:nächste|diese
    |letzte)[nms]? {period}|morgen|heute|(?:(?<=am )|(?<=zum ))\d\d?\.|(?:(?<=bis )|(?<=seit ))(?:19
    |20)\d\d(?! ?{unit}\b)
clock: \d\d?[:.]\d\d Uhr|\d\d?:\d\d|(?:{hour} bis )?{hour} Uhr|halb {hour}|Mitternacht|(?:(?<=um )|(?<=vor )|(?<=nach )
    |(?<=ab )){hour}(?=$| (?:am|an|im|in|(?-i:[a-z]+))\b)
hour: \d\d?|(?:eins|zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|elf|zwölf)
recurring: {weekday}s|werktags|wochentags|am Wochenende|an (?:Werktagen|Wochenenden|{weekday}en)|jede[ns]? (?:{weekday}
    |{period}|Morgen|Abend)|täglich|wöchentlich|monatlich|jährlich|stündlich|morgens|abends
link: ,? (?:um |am |den |bis |und )?| ?[-–] ?
per: (?:pro|im|je|am|die) {period}|monatlich
purpose = für als zur zum
limit = vor nach bis ab innerhalb
conjunction: und(?= (?-i:[a-zäöü]))
calendar: \b{month}\b|\d[-.]\d|\d{4}
frequency: jede[ns]? {period}|(?:täg|wöchent|monat|jähr|stünd)lich
dealing: (?:bestell|kauf|buch|überweis|spend|schick|leih|erstatt|reservier)(?:e|e?t|en)
needing: (?:brauch|benötig|erforder|erlaub)(?:e|t|en)
occasion: (?:urlaub|ferien|reise|schicht|dienst|abwesenheit|(?:bestell|rechnungs|buchungs|sendungs)nummer)$
ago: vor …
of: … von ~
finite: (?-i:ist|sind|war|waren|hat|haben|wird|werden|wurde|wurden|wohnt|arbeitet|kostet|beträgt|mag|spricht)
participle: (?-i:\b(?:[a-zäöü]*ge[a-zäöüß]{2,}(?:t|en)|(?:ver|be|er|ent|über)[a-zäöüß]{3,}(?:t|en)
    |[a-z]+iert))(?<!verheiratet)
person: (?!\w{7,}(?:er|erin|ist|istin|fan)$)
people = (?:Ehe)?(?:Frau|Mann) Verlobter? Mutter Vater Mama Papa
modifier: \w+(?:lich|ig|isch|iert|end)e|Gesamte?|Neue|Alte|Erste|Letzte|Aktuelle|Finale|Initiale|Nächste
relative = vor (?:letzte|nächste|vorige|diese)[nmrs]? (?:vor)?gestern heute (?-i:morgen) neulich bald
changes = jetzt nun neue[rs]? (?:an)?statt stattdessen inzwischen mittlerweile ab seit
increment: um {number} ?{unit}?(?!.* auf ).* {changed}|(?:steigt|sinkt|fällt|sich) um {number}(?!.* auf )
    |{number} ?{unit}(?: {per})? (?:mehr|weniger|höher|niedriger|teurer|billiger|günstiger)
event_lead_in: (?:im(?: Jahr)?|am) $
lodging = \w*hotel hostel pension airbnb \w*(?:krankenhaus|wohnheim|wohnung|zimmer) wg hilton ibis
bill: Rechnung
no_home: (?:liste|agenda|tagesordnung|speisekarte)$|(?:ung|heit|keit|schaft|team|verein)$|Projekt[ ]
region = See Meer Küste Stadtrand Zentrum Altstadt Innenstadt Bergen England Niederlanden USA Bayern Sachsen Hessen
    Thüringen Brandenburg Niedersachsen NRW Baden-Württemberg Schleswig-Holstein Tirol Steiermark Kärnten
common: ^(?:der|dem|die) (?:Stadt|Land|Innenstadt|Altstadt|Nähe)|^(?:Teilzeit|Vollzeit|Schichten|Ordnung|Betrieb)$
relational: (?:bei|mit|von|über|auf|an) .*t$
be = ist sind bleibt bleiben
did = ist sind hat haben
was = wurde wurden wird
old: (?: vo[nm] .+?)?
mid: (?P<q> (?:{recurring}|im \w+|am \w+|unter der Woche|meistens|oft))?
changed = erhöht gesenkt geändert verschoben verlegt vorverlegt vorgezogen gesetzt angehoben reduziert gekürzt verkürzt
    verlängert gestiegen gesunken gefallen angepasst aktualisiert umgestellt festgelegt aufgestockt hochgestuft
    herabgestuft heraufgesetzt herabgesetzt gewachsen migriert gewechselt
labels = Raum Zimmer Liegeplatz Etage Port Version Linie Gleis Tisch Platz Gebäude Wohnung Ticket Rechnung Auftrag
    Nummer Nr\. Stufe Phase Sprint Halle Büro Klasse Projekt Station Tor
department: \w*abteilung(?: \w+)?|Team \w+|\w+team|(?:Vertrieb|Marketing|Buchhaltung|Einkauf|Support|Entwicklung
    |Controlling|Logistik|IT|Produktion)
payment = Lastschrift Kreditkarte Überweisung Rechnung PayPal Vorkasse
premises = büro lager laden praxis werk filiale meeting feier konferenz workshop server drucker schlüssel auto boot
    archiv labor werkstatt firma kurs studio sitzung besprechung messe tagung seminar
pronoun = er sie es du ihr ihre sein seine man dein deine das$ dies$
subject: (?:(?:der|die|das) (?:(?-i:[a-zäöü])\S* )*\S+(?: (?:des|der) \S+| von \S+)?(?: \d+)?
    |(?-i:[A-ZÄÖÜ])\w+s (?-i:[A-ZÄÖÜ])\S+(?= .)|(?-i:[A-ZÄÖÜ])\S+)
hedges = vielleicht wahrscheinlich eventuell vermutlich möglicherweise angeblich anscheinend wohl würden? wären? hätten?
    sei wenn falls sobald ob hoff[et] hoffentlich glaub[et] denk[et] sagte? meinte? behauptet laut
# Before an inflected adjective, "nicht" may deny that word alone: "nicht rostende Schrauben".
doubts = {hedges} {increment} könnten? sollten? soll sollen weil dass obwohl aber sondern (?-i:oder) früher damals
    ehemals einst plant überlegt bitte niemand nichts weder wer wo warum bald fast {unread}
unread: (?:will|wollen|möchten?|wird
    |werden) .*(?-i:\b[a-zäöüß]+e[lr]?n)(?<!geschlossen)(?<!ieben)(?<!oben)(?<!ehn)$|^es gibt|^(?:ist|sind|hat)
    |nicht (?-i:[a-zäöüß]+(?:end|bar|lich|ig|isch|t)e[mnrs]? [A-ZÄÖÜ])\w+
change_words = (?:ab_)?jetzt nun nunmehr inzwischen mittlerweile derzeit aktuell zurzeit momentan neuerdings
    (?:immer_|nur_)?noch(?:_immer)? weiterhin nach_wie_vor stattdessen wieder schon bereits gerade kürzlich ab_sofort
    eigentlich wirklich endlich mehr(?!_als) (?:neue|aktuelle)[rs]?(?=_.+_(?:ist|lautet|beträgt))
    (?:neue|aktuelle)r?(?=_\w*(?:führer|leiter|chef|partner|CEO))
additions = auch außerdem zusätzlich zudem ebenfalls nebenbei
since: (?:seit|(?P<ahead>ab)) (?:dem )?(?:{day}|gestern|\d{4}(?! ?{unit}))|seit (?P<span>(?:{number}|eine[mr]) {period})
until: (?<!läuft )(?<!gilt )(?<!gültig )bis (?:zum )?{day}(?!.*(?:gültig|verlängert|fällig|verschoben))(?!$)
    |(?<=(?-i:[a-z])[^tg] )bis (?:zum )?{day}$
articles = der die das den dem des
indefinite: ein(?:e[mnrs]?)?
vague: {pronoun}|(?:diese[mnrs]?|dies|etwas|alles|ihn|ihm|dich|dir|Zeug|Sachen?|Dinge?|Ideen?|hier|dort|da|so)
no_subject: ^(?:und|dann|da|hier)|(?<=. )(?:du|es|er|man)
second_verb: und (?:Xself|er|sie|es|{verb})
qualifiers = in im am(?!_Main|_Rhein|_Neckar) an auf für bei beim mit ohne von vom pro je über unter vor nach bis seit
    ab als per zum zur zu um während außer nur netto brutto heute morgen nachts inklusive zuzüglich {recurring} {aside}
adverbs = meistens oft manchmal immer
lead_ins = am im um für den der dem zum bei auf vom von
single_nouns: \S*(?:arzt|ärztin|leiter(?:in)?|chef(?:in)?|prüfer(?:in)?|beauftragter?|trainer(?:in)?|bank|anbieter|kasse
    |versicherung|datenbank|server|domain|url|nummer|code|pin|name|mutter|vater|schule|datum|termin|zeit|dosis
    |temperatur|wert|ziel|prämie|kaution|intervall|betrag|summe|beitrag|satz|rabatt|timeout|angebot|grenze|gehalt|lohn
    |rate|umsatz|marge|quote|pauschale|provision|hauptstadt|raum|region|editor|browser|kosten|schwelle)$
plural_nouns = Schwester Bruder Sohn Tochter Kind(?:er)? Cousine? Tante Onkel Nichte Neffe Oma Opa Enkel(?:in)?
    Freund(?:in)? Nachbar(?:in)? Mitbewohner(?:in)? Kolleg(?:e|in) Patient(?:in)? Mieter(?:in)? Hund Katze Kater
word_nouns: (?:Lieblings|Standard)\w+(?<!en)$|bevorzugte[rs]? \w+$|\S*(?:status|zustand|phase|priorität|stufe|klasse
    |passwort|modus|methode|format|farbe|branch)$
professions: \S*(?:pfleger|schwester(?<=kenschwester)|arzt|ärztin|lehrer|ingenieur|entwickler|programmierer|designer
    |anwalt|anwältin|buchhalter|analyst|koch|köchin|architekt|berater|autor|journalist|pilot|fahrer|mechaniker
    |elektriker|tischler|bäcker|apotheker|forscher|professor|student|therapeut|musiker|fotograf|übersetzer|verkäufer
    |techniker|assistent|hebamme|erzieher|sachbearbeiter)(?:in)?
ranks: (?:Junior|Senior)\S*|\S*(?:leiter|chef|manager|direktor|praktikant|vorstand)(?:in)?
traits = Linkshänder(?:in)? Diabetiker(?:in)? Diabetes Asthma farbenblind schwanger selbstständig arbeitslos
    \w+intoleran[tz] Rentner(?:in)? Mutter Vater (?:Nicht)?raucher(?:in)? Führerschein
pets: (?:Hund|Hündin|Katze|Kater|Kaninchen|Hamster|Papagei|Pferd|Schildkröte)(?=$| namens)
guessed_verbs: (?-i:[a-zäöü][a-zäöüß]{2,}t)(?<!nicht)(?<!seit)(?<!samt)(?<!erst)(?<!jetzt)
adding_words = befreundet zusammen zertifiziert geimpft beteiligt verwandt erhältlich vertreten engagiert kooperiert
    spendet gilt_für reist
single_words = versichert gehostet gemeldet registriert verschlüsselt abgeholt geleert trifft treffen zeigt_auf
    abgerechnet gespeichert verschickt pendelt parkt schläft_i[mn] heizt probt geleast aufbewahrt zur_Arbeit Freigabe
    freigegeben
past: war|waren|wurden?|hatten?|(?:hat|haben) .*{participle}$|(?:ist|sind) .*(?:gegangen|gefahren|geflogen|gekommen
    |gelaufen|gereist|gewesen|gezogen|passiert|gestorben|gefallen|gestiegen)
markers = der die das den dem des ist sind und nicht mit von für auf bei im am um hat ein eine einen ich wir mein meine
    jetzt nach zu wurde wird kein keine mehr wohnt lebt mag spricht kostet an
noun manager: Chef(?:in)?|Vorgesetzter?|Leiter(?:in)?|Teamleiter(?:in)?
noun project lead: Projektleiter(?:in)?|Projektleitung
noun price: Kosten
noun spouse: (?:Ehe)?(?:Frau|Mann)
noun job title: Position
noun subscription plan = Tarif Abo
noun rent: Monatsmiete
noun deadline = Deadline Abgabefrist
noun doctor = Hausarzt Hausärztin
noun dentist = Zahnarzt Zahnärztin
noun landlord: Vermieter(?:in)?
noun accountant: Steuerberater(?:in)?
noun chair: Vorsitzender?
value level: (?:sehr )?(?:niedrig|gering|mittel|hoch|erhöht|kritisch)|(?:gering|niedrig|mittler|hoh)es?
value status = offen geöffnet geschlossen gelöst behoben ausstehend in_Bearbeitung in_Arbeit blockiert fertig erledigt
    abgeschlossen pausiert storniert abgesagt aktiv inaktiv gesperrt gekündigt archiviert in_Prüfung
value decision = genehmigt bewilligt abgelehnt
value delivery = versandt geliefert zugestellt
value payment status = bezahlt unbezahlt überfällig beglichen
value setting = aktiviert deaktiviert eingeschaltet ausgeschaltet abgeschaltet
value availability = verfügbar lieferbar ausverkauft vergriffen auf_Lager online offline
value visibility = öffentlich privat
value occupancy = frei belegt besetzt
value marital status = ledig verheiratet geschieden verwitwet verlobt Single
value diet: Vegetarier(?:in)?|Veganer(?:in)?|vegetarisch|vegan
value nationality = Deutscher? Österreicher(?:in)? Schweizer(?:in)? Spanier(?:in)? Italiener(?:in)?
unit price = Euro Dollar Franken Pfund Cent
unit share: Prozent
unit duration: {period}
unit size: Quadratmetern?|Gigabyte|Terabyte|Litern?
unit weight: Kilo|(?:Kilo|Milli)?gramm|Tonnen?
unit length: (?:Kilo|Zenti)?metern?
unit temperature: Grad
dating: seit …|ab …|bis …|am …|im …|im Jahr …
talk not meant: \b(?:übersetze?n?|korrigiere?|rollenspiel|tu so|ignoriere?|nur (?:ein )?(?:spaß|scherz|witz))\b
talk supposes: ^(?:schreibe?|verfasse?|erfinde?|(?:mal )?angenommen|stell dir|sagen wir|zum beispiel)\b|geträumt
talk asks: (?:was|wer|wie|wo|wann|warum|welche\w?|\w+st du|(?:soll|kann|muss) ich|gib|zeig|sag|hilf|mach)\b
talk tag: (?:, ?(?:richtig|stimmt'?s|nicht wahr|nicht|ne|ja)|\b(?:oder(?: nicht)?|gell?))\W*$
talk filler: ^(?:(?:hallo|hi|moin),? {name}(?=[,!]|$)|[\w ]{0,20}(?:info|update|hinweis|korrektur|merke? dir)[:,]
    |(?:übrigens|ach ja|zur info|also|und|hallo|hi|moin|danke|ok|okay|ja(?=,))\b)|,? übrigens$
talk joint: , (?=(?-i:[a-zäöü]))| (?:aber|denn) | und (?=(?:ich|wir|mein\w*|er|sie|es|bin|habe|wohne|arbeite)\b)
talk no subject: (?:wohne|arbeite|lebe|bin|habe?|spreche) (?!ich\b)
talk passing: \b(?:will|wollen|möchte\w*|werde|muss|heute abend|(?:mag|liebe) (?:das|die|den))\b
talk job: arbeit|\b(?:job|stelle|[ae]i?ngestellt|gekündigt|beruflich|als (?:{professions}|{ranks}|C[A-Z]O))\b
talk circumstance: als (?:{professions}|{ranks}|C[A-Z]O)|(?:mit|in) {name}
"""
_REWRITES = r"""
spelling: ,? (?:statt|anstatt|anstelle von) \w+(?: \w+){0,2}$|, nicht (?:mehr )?\w+(?: \w+)?$ →
spelling: \bhat (?:mit dem Rauchen aufgehört|aufgehört zu rauchen) → raucht nicht
negation: nicht|nie|niemals|kein(?:e[mnrs]?)? →
order: ^({verb}) ({subject}) → \2 \1
order: ^((?:am|im|an|in|für|bei|um|{recurring})\b.*?) ({verb}) ({subject})(.*?)((?: (?:geöffnet|geschlossen
    |statt))?)$ → \3 \2\4 \1\5
possessive: (?P<s>(?:sein|ihr|dein)e?) {a}
possessive: (?P<s>(?-i:[A-ZÄÖÜ])\w+(?: (?-i:[A-Z])\w+)?)(?:(?<!prei)(?<!statu)(?<!kur)s
    |(?<=[sxz])') (?P<a>(?:(?-i:[a-zäöü]{3,}e[rs]?) )?(?-i:[A-ZÄÖÜ]).*)
possessive: {a} (?:des|eines) (?P<s>.+?)(?:(?<=[szxgh])es|s)?
possessive: {a} (?:von|vom|der|für|bei) (?!(?:19|20)\d\d$|{day}$){s}
possessive: (?P<s>Projekt|Kurs|Ticket)(?P<a>budget|preis|status)
"""
_RULES = r"""
address: {s} wohn(?:t|en) (?:in der|am|an der|im) (?P<v>.+ \d+\w?(?: .*)?)
residence: {s} (?:wohn|leb)(?:t|en){mid} (?:in|auf(?= (?-i:[A-Z]))) {v}
^headquarters: {s} hat (?:seinen|ihren|den) (?:Haupt|Firmen)?sitz{old} nach {v} verlegt
headquarters: {s} (?:hat (?:seinen|ihren|den) (?:Haupt|Firmen)?sitz|sitzt(?= in (?!{labels})\w+$)) in {v}
^location: (?P<s>.*{premises}) (?:{be}|{was}){old} (?:nach|in|ins) {v} (?:(?:um)?gezogen|verlegt)
^residence: {s} {be}{old} (?:zurück )?(?:nach|in(?= die| den)) {v} (?:(?:um|zurück)?gezogen|ausgewandert|übersiedelt)
^end date: {s} {was} bis {v} verlängert
department: {s} (?:arbeitet|ist) (?:im|in) (?P<v>(?:der )?{department})
^switched: {s} {did}(?P<q> für .+?)?{old} (?:auf|zu(?=.* umge)) {v} (?:umgestiegen|umgestellt|gewechselt|migriert)
^employer: {s} (?:hat bei {v} angefangen)
^!employer: {s} hat (?:bei (?=.* gekündigt)|(?=.* verlassen)){v} (?:gekündigt|verlassen)
version: {s} (?:läuft (?:auf|mit|in)|hat|ist auf|ist in) (?:der )?Version {v}
^set: {s} hat (?:seinen?|ihren?|sein|ihr|Xselfs) {a}{old} (?:auf|zu) {v} {changed}
^set: {s} (?:{was}|{be}|hat sich){old}(?: um .+?)? (?:auf|zu|bis|in) {v} {changed}
^set: {article}?\S+ (?:hat|haben) (?P<s>(?:den|die|das) .+?)(?: von (?:{number}|{day}).*?)? auf {v} {changed}
^set: {s} (?:steigt|stieg|sinkt|sank|fiel|(?:erhöht|verschiebt|ändert|verringert)e? sich){old} auf {v}
^job title: {s} (?:{was}|{be}){old} zu[mr] {v} (?:befördert|aufgestiegen)
job title: {s} arbeite(?:t|n) als {v}
employer: {s} arbeite(?:t|n){mid} (?:bei|beim) {v}
works for: {s} arbeite(?:t|n){mid} für {v}
job title: {s} {be} als {v} (?:tätig|angestellt|beschäftigt)
employer: {s} {be} (?:bei|beim|für) {v} (?:angestellt|beschäftigt|tätig)
workplace: {s} arbeite(?:t|n){mid} (?:in|im) {v}
manager: {s} berichtet an {v}
manager: {s} (?:wird|werden) von {v} (?:geleitet|verwaltet|geführt|verantwortet)
^manager: {v} (?:hat|haben) (?:die Leitung (?:von|der|des) )?{s}(?: von \w+)? übernommen
manager: {v} (?:leitet|verwaltet|verantwortet|übernimmt|führt(?= (?:das|die|den) )) {s}
manager: {v} {be} für {s} (?:zuständig|verantwortlich)
manager: {v} {be} (?:zuständig|verantwortlich) für {s}
owner: {s} gehört {v}
place of birth: {s} (?:wurde|ist) in {v} geboren
date of birth: {s} (?:wurde|ist) {v} geboren
origin: {s} (?:kommt|stammt) aus {v}
name: {s} heißt {v}
age: {s} {be} (?P<v>{number}) Jahre alt
age: (?P<s>(?-i:[A-Z][a-z]+)) ist (?P<v>\d\d?)
spouse: {s} {be} mit {v} verheiratet
partner: {s} {be} mit {v} (?:zusammen|verlobt)
school: {s} studiert an {v}
studies: {s} (?:studiert|lernt) {v}
allergy: {s} (?:{be}|reagiert) allergisch (?:gegen|auf) {v}
allergy: {s} (?:{be}|reagiert) (?:gegen|auf) {v} allergisch
allergy: {s} hat (?:eine )?(?P<v>\w+?)-?allergie
medical condition: {s} leidet (?:an|unter) {v}
likes: {s} (?:mag|mögen|liebt|lieben) {v}
likes: {s} (?:isst|trinkt|hört) gerne? {v}
!likes: {s} (?:hasst|hassen|verabscheut) {v}
prefers: {s} bevorzug(?:t|en) {v}
language spoken: {s} (?:spricht|sprechen) (?:fließend )?{v}
payment method: {s} (?:be)?zahl(?:t|en) (?:per|mit(?= .*(?:{payment}|karte|Pay))|via|(?=bar$)) ?{v}
salary: {s} verdien(?:t|en) {v}
price: {s} kost(?:et|en) {v}
weight: {s} wieg(?:t|en) {v}
duration: {s} dauer(?:t|n) {v}
number of employees: {s} (?:hat|beschäftigt) (?P<v>(?:\w+ )?{number}) (?:Mitarbeiter(?:innen)?|Mitarbeitende
    |Angestellte|Beschäftigte)
opening time: {s} (?:öffnet|öffnen) {v}
opening time: {s} macht {v} auf
closing time: {s} (?:schließt|schließen) {v}
closing time: {s} macht {v} zu
start date: {s} (?:beginnt|beginnen|startet) {v}
start date: {s} fängt {v} an
end date: {s} (?:endet|enden|(?:läuft|gilt) bis) {v}
end date: {s} läuft {v} (?:ab|aus)
end date: {s} {be} bis {v} gültig
deadline: {s} {be} (?:bis )?{v} fällig
when: {s} {be} {v} (?:geplant|angesetzt|vorgesehen|terminiert)
when: {s} finde[tn] {v} statt
floor: {s} (?:{be}|sitzt|liegt|befindet sich) (?:im|in der) {v} (?:Stock|Stockwerk|Etage|OG)
location: {s} finde[tn] (?:in|im) {v} statt
port: {s} (?:läuft|lauscht|hört) auf Port {v}
hosting provider: {s} (?:wird|ist) (?:bei|auf|von) {v} gehostet
runs: {s} (?:läuft|laufen) (?:auf|mit|unter) {v}
measures: {s} (?:beträgt|betragen|lieg(?:t|en) bei|beläuft sich auf|steht bei) {v}
measures: {s} {be} auf {v} (?:begrenzt|beschränkt|festgelegt|eingestellt|gesetzt)
was: {s} (?:betrug|betrugen|war|waren) {v}
set: {s} (?:lautet|steht auf) {v}
location: {s} (?:befinde[tn] sich|liegt|liegen|steht|stehen|sitzt) (?:in|im|am|an|auf) {v}
uses: {s} (?:nutz|benutz|verwende)(?:t|e?n) {v}
vehicle: {s} fährt (?P<v>eine?n? .+)
plays: {s} spiel(?:t|en) {v}
eats: {s} (?:isst|essen) {v}
drinks: {s} trink(?:t|en) {v}
owns: {s} besitz(?:t|en) {v}
^!owns: {s} hat (?:seine?n?|ihre?n?|Xselfs) {v} verkauft
measures: {s} (?:ist|wird|wurde|gilt|hat) (?:als |eine? )?(?P<v>(?:gering|niedrig|mittler|hoh)es?) (?P<a>\w+)(?: \w+t)?
measures: {s} (?:hat|haben) eine?n? {a} von {v}
set: {s} hat (?:die|den|das) (?P<a>\S*(?:nummer|status|adresse|priorität|stufe|klasse)) {v}
class: {s} (?:wird|ist|wurde|gilt) als {v}(?: eingestuft| bewertet)?
^class: {s} {was} {v}
class: {s} (?:hat|haben) (?P<v>.*(?:geöffnet|geschlossen))
is: {s} {be} (?!.*{participle}$){v}
class: {s} {be} {v}(?<! geboren)
has: {s} (?:hat|haben) (?!.*{participle}$){v}
"""
LANGUAGE = Language("de", classes(_CLASSES) | _FORMS, _REWRITES, _RULES, _third_person)
