"""The German verbs that state or set an attribute. A participle or a separable prefix closes its clause."""

from everwhen.understanding.rules.statements.language import rules

RULES = rules(r"""
address: {s} wohn(?:t|en) (?:in der|am|an der|im) (?P<v>.+ \d+\w?(?: .*)?)
residence: {s} (?:wohn|leb)(?:t|en){mid} (?:in|auf(?= (?-i:[A-Z]))) {v}
residence: {s} {be} (?:wohnhaft|ansässig) in {v}
residence: {s} {be} in {v} (?:wohnhaft|zu Hause|zuhause)
^address: {s} {be}{old} in die (?P<v>.+ \d+\w?) (?:um)?gezogen
^headquarters: {s} hat (?:seinen|ihren|den) (?:Haupt|Firmen)?sitz{old} nach {v} verlegt
^headquarters: (?:der )?(?:Haupt|Firmen)?sitz (?:von|der|des) {s} {was}{old} nach {v} verlegt
headquarters: {s} (?:hat (?:seinen|ihren|den) (?:Haupt|Firmen)?sitz|sitzt(?= in (?!{labels})\w+$)) in {v}
headquarters: (?:der )?(?:Haupt|Firmen)?sitz (?:von|der|des) {s} (?:ist|liegt|befindet sich) in {v}
^location: (?P<s>.*{premises}) (?:{be}|{was}){old} (?:nach|in|ins) {v} (?:(?:um)?gezogen|verlegt)
^residence: {s} {be}{old} (?:zurück )?(?:nach|in(?= die| den)) {v} (?:(?:um|zurück)?gezogen|ausgewandert|übersiedelt)
^residence: {s} zog{old} nach {v}(?: um)?
^!residence: {s} {be} aus {v} weggezogen
^end: {s} {was} bis {v} verlängert
^plan: {s} {did}{old} (?:auf|zum|in) (?P<v>\w+(?: \w+)?)[- ](?:Tarif|Plan|Paket|Abo) (?:gewechselt|umgestiegen)
plan: {s} (?:hat|nutzt|ist im) (?P<v>\w+(?: \w+)?)[- ](?:Tarif|Plan|Paket|Abo)
^department: {s} (?:{be}|{was}){old} (?:in|ins|zur|zum) (?P<v>(?:\w+ )?{department}) (?:gewechselt|versetzt)
department: {s} (?:arbeitet|ist) (?:im|in) (?P<v>(?:der )?{department})
^payment: {s} {did}{old} auf (?P<v>{payment}) (?:umgestellt|umgestiegen|gewechselt)
^tool: {s} (?:hat|haben) (?P<p>(?!von|auf|zu).+?){old} (?:auf|zu|nach) (?P<v>(?!\d).+?) (?:migriert
    |umgestellt|umgezogen)
^switched: {s} {did}(?P<q> für .+?)?{old} (?:auf|zu(?=.* umge)) {v} (?:umgestiegen|umgestellt|gewechselt|migriert)
^employer: (?P<s>(?!der |die |das ).+?) {did}{old} (?:zu|zur|zum) {v} gewechselt
^employer: {s} (?:hat bei {v} angefangen)
^employer: {s} {was} (?:bei|von) {v} (?:eingestellt|angestellt)
^!employer: {s} hat (?:bei (?=.* gekündigt)|(?=.* verlassen)){v} (?:gekündigt|verlassen)
^runs: {s} {was}{old} auf (?P<v>(?!Version)(?-i:[A-Z])\S* \d\S*) (?:aktualisiert|umgestellt|migriert|angehoben)
^version: {s} {was}{old} auf Version {v} \w+t
version: {s} (?:läuft (?:auf|mit|in)|hat|ist auf|ist in) (?:der )?Version {v}
^name: {s} {was} in {v} umbenannt
^set: {s} hat (?:seinen?|ihren?|sein|ihr|Xselfs) {a}{old} (?:auf|zu) {v} {changed}
^set: {s} (?:{was}|{be}|hat sich){old}(?: um .+?)? (?:auf|zu|bis|in) {v} {changed}
^set: (?P<s>{party}.*?) (?:hat|haben) (?:den|die|das) {a}{old} auf {v} {changed}
^set: (?!{party}){x} (?:hat|haben) (?P<s>(?:den|die|das) .+?)(?: von (?:{number}|{day}).*?)? auf {v} {changed}
^set: {s} (?:steigt|stieg|sinkt|sank|fiel|(?:erhöht|verschiebt|ändert|verringert)e? sich){old} auf {v}
^job: {s} (?:{was}|{be}){old} zu[mr] {v} (?:befördert|aufgestiegen)
^is: {s} {was} zu[mr] {v} (?:ernannt|gewählt|bestellt)
^is: {s} {be} {v} geworden
^!is: {s} {be} als {v} zurückgetreten
assignment: {s} {be} {v} (?:zugewiesen|zugeordnet|zugeteilt)
^assignment: {s} {was} {v} (?:zugewiesen|zugeordnet|zugeteilt)
job: {s} arbeite(?:t|n) als {v}
job: {s} {be} als {v} (?:tätig|angestellt|beschäftigt)
employer: {s} arbeite(?:t|n){mid} (?:bei|beim|für) {v}
employer: {s} {be} (?:bei|beim|für) {v} (?:angestellt|beschäftigt|tätig)
workplace: {s} arbeite(?:t|n){mid} (?:in|im) {v}
project: {s} arbeite(?:t|n) (?:an|am) {v}
manager: {s} berichtet an {v}
manager: {s} (?:wird|werden) von {v} (?:geleitet|verwaltet|geführt|verantwortet)
^manager: {v} (?:hat|haben) (?:die (?:Leitung|Verantwortung) (?:von|für|der|des) )?{s}(?: von \w+)? übernommen
manager: {v} (?:leitet|verwaltet|verantwortet|übernimmt|führt(?= (?:das|die|den) )) {s}
manager: {v} {be} für {s} (?:zuständig|verantwortlich)
manager: {v} {be} (?:zuständig|verantwortlich) für {s}
member: {s} (?:{be} Mitglied (?:im|in|bei|beim|von|des|der)|gehört (?:zum|zur|zu)) {v}
owner: {s} gehört {v}
birthplace: {s} (?:wurde|ist) in {v} geboren
birthdate: {s} (?:wurde|ist) {v} geboren
origin: {s} (?:kommt|stammt) aus {v}
name: {s} heißt {v}
age: {s} {be} (?P<v>{number}) Jahre alt
age: (?P<s>(?-i:[A-Z][a-z]+)) ist (?P<v>\d\d?)
spouse: {s} {be} mit {v} verheiratet
spouse: {s} {be} verheiratet mit {v}
^spouse: {s} hat {v} geheiratet
partner: {s} {be} mit {v} (?:zusammen|verlobt)
school: {s} studiert an {v}
studies: {s} (?:studiert|lernt) {v}
allergy: {s} (?:{be}|reagiert) allergisch (?:gegen|auf) {v}
allergy: {s} (?:{be}|reagiert) (?:gegen|auf) {v} allergisch
allergy: {s} hat (?:eine )?(?:Allergie gegen {v})
allergy: {s} hat (?:eine )?(?P<v>\w+?)-?allergie
condition: {s} leidet (?:an|unter) {v}
interest: {s} interessiert sich für {v}
likes: {s} (?:mag|mögen|liebt|lieben) {v}
likes: {s} (?:isst|trinkt|hört) gerne? {v}
!likes: {s} (?:hasst|hassen|verabscheut) {v}
prefers: {s} bevorzug(?:t|en) {v}
speaks: {s} (?:spricht|sprechen) (?:fließend )?{v}
payment: {s} (?:be)?zahl(?:t|en) (?:per|mit(?= .*(?:{payment}|karte|Pay))|via|(?=bar$)) ?{v}
salary: {s} verdien(?:t|en) {v}
price: {s} kost(?:et|en) {v}
weight: {s} wieg(?:t|en) {v}
duration: {s} dauer(?:t|n) {v}
staff: {s} (?:hat|beschäftigt) (?P<v>(?:\w+ )?{number}) (?:Mitarbeiter(?:innen)?|Mitarbeitende|Angestellte|Beschäftigte)
opening: {s} (?:öffnet|öffnen) {v}
opening: {s} macht {v} auf
closing: {s} (?:schließt|schließen) {v}
closing: {s} macht {v} zu
start: {s} (?:beginnt|beginnen|startet) {v}
start: {s} fängt {v} an
end: {s} (?:endet|enden|(?:läuft|gilt) bis) {v}
end: {s} läuft {v} (?:ab|aus)
end: {s} {be} bis {v} gültig
end: {s} {be} gültig bis {v}
deadline: {s} {be} (?:bis )?{v} fällig
when: {s} {be} {v} (?:geplant|angesetzt|vorgesehen|terminiert)
when: {s} finde[tn] {v} statt
floor: {s} (?:{be}|sitzt|liegt|befindet sich) (?:im|in der) {v} (?:Stock|Stockwerk|Etage|OG)
location: {s} finde[tn] (?:in|im) {v} statt
port: {s} (?:läuft|lauscht|hört) auf Port {v}
host: {x} hoste[tn] {s} (?:bei|auf) {v}
risk: {s} (?:ist|wird|wurde|gilt|hat) (?:als |ein )?(?P<v>(?:gering|niedrig|mittler|hoh|erhöht)es) Risiko(?: \w+t)?
host: {s} (?:wird|ist) (?:bei|auf|von) {v} gehostet
host: {s} (?:läuft|liegt) (?:bei|auf) (?P<v>{host})
runs: {s} (?:läuft|laufen) (?:auf|mit|unter) {v}
written: {s} {be} in {v} geschrieben
depends: {s} hängt von {v} ab
measures: {s} (?:beträgt|betragen|lieg(?:t|en) bei|beläuft sich auf|steht bei) {v}
measures: {s} {be} auf {v} (?:begrenzt|beschränkt|festgelegt|eingestellt|gesetzt)
was: {s} (?:betrug|betrugen|war|waren) {v}
was: {s} lag(?P<q> .+?)? bei {v}
set: {s} (?:lautet|steht auf) {v}
location: {s} (?:befinde[tn] sich|liegt|liegen|steht|stehen|sitzt) (?:in|im|am|an|auf) {v}
location: (?P<s>.*{premises}) {be} (?:in|im) (?!{day}){v}
uses: {s} (?:nutz|benutz|verwende)(?:t|e?n) (?P<q>(?:für|als) (?:(?:die|den|das) )?\S+) {v}
uses: {s} (?:nutz|benutz|verwende)(?:t|e?n) {v}
uses: {s} setz(?:t|en) {v} ein
drives: {s} fährt (?P<v>eine?n? .+)
plays: {s} spiel(?:t|en) {v}
eats: {s} (?:isst|essen) {v}
drinks: {s} trink(?:t|en) {v}
owns: {s} besitz(?:t|en) {v}
^!owns: {s} hat (?:seine?n?|ihre?n?|Xselfs) {v} verkauft
measures: {s} (?:hat|haben) eine?n? {a} von {v}
set: {s} hat (?:die|den|das) (?P<a>\S*(?:nummer|status|adresse|priorität|stufe|klasse)) {v}
class: {s} (?:wird|ist|wurde|gilt) als {v}(?: eingestuft| bewertet)?
^class: {s} {was} {v}
class: {s} (?:hat|haben) (?P<v>.*(?:geöffnet|geschlossen))
is: {s} {be} (?!.*{participle}$){v}
class: {s} {be} {v}
has: {s} (?:hat|haben) (?!.*{participle}$){v}
""")
