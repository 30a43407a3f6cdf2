"""German words that help to find names."""

from everwhen.text.names.german_nouns import EVERYDAY_NOUNS
from everwhen.text.names.words import NameWords, listed

WORDS = NameWords(
    stop_words=listed("""der die das den dem des ein eine einen einem einer eines kein keine keinen ich du er sie es wir
        ihr man mich mir dich dir ihn ihm uns euch ihnen sich mein meine meinen meinem meiner meines dein deine sein
        seine seinen seinem seiner ihre ihren ihrem ihrer unser unsere unseren unserem unserer dieser diese dieses
        diesen diesem wer wen wem was wann wo wie warum wieso welche welcher welches welchen ist sind bin bist war waren
        hat habe hab haben hast hatte hatten wird werden werde wurde kann kannst können muss müssen soll sollen will
        wollen und oder aber denn doch dass weil wenn ob als an am auf aus bei beim bis durch für gegen im in ins mit
        nach ohne seit über um unter vom von vor wegen zu zum zur ab nicht auch noch nur schon so ja nein da dann jetzt
        hier alle alles sehr mal"""),
    never_names=EVERYDAY_NOUNS
    | listed("""montag dienstag mittwoch donnerstag freitag samstag sonntag mo di mi do fr sa januar februar märz april
        mai juni juli august september oktober november dezember weihnachten ostern pfingsten silvester deutsch englisch
        spanisch französisch hallo hi hey moin servus danke bitte ok okay tschüss lg vg mfg ps fyi btw euro eur cent
        prozent uhr km kw min std nr neujahr englische deutsche mwst ust q1 q2 q3 q4 heute gestern"""),
    openers=listed("""ach achso achtung aha allerdings also alter anbei angeblich außerdem bald beide bereits besser
        bisher bloß brauche brauch bring cool dabei dafür daher damals damit danach daran darauf darf darum davon davor
        dazu demnächst denk denke deshalb deswegen dort drei eben echt egal eher einfach einmal erinner erinnere erklär
        erkläre erst erste erster erstell erstelle erstmal etwa etwas falls fass fast fertig find finde formulier
        formuliere ganz gar geht genau gerade gern gerne gib gibt gilt ging gleich glaub glaube grad gut gute guten
        guter gutes halt hätte hilf hm hmm immer inzwischen irgendwie je jede jeden jeder jemand jo kam klar kleine
        kleiner klingt komme kommt könnte könntest kurz kurze kurzer lass läuft laut leider letzte letzten letztes liebe
        lieber mach mache macht mag manchmal mehr meinst merk merke mist mittlerweile möchte na nachdem nächste nächsten
        nächstes naja ne nee nen neu neue neuen neuer neues neulich nichts nie niemand nun obwohl oft oh ohje passt
        perfekt prima puh rechne sag schau schick schön schöne schreib schreibe seitdem selbst sieht sobald sofort sogar
        sollte sonst sorry später statt stell stimmt super toll top trotz trotzdem tja übermorgen überhaupt übersetze
        übrigens uff viel viele vielen vielleicht vorgestern vorher vorhin während wäre weiß weiter wieder wohl würde
        zuerst zurück zwar zwei zwischen"""),
    opener_endings=("lich", "ig", "isch", "weise", "falls", "mals", "dem", "iert", "st", "end", "ens"),
    after_subject=listed("""ist sind war hat hatte haben will wollte möchte wird wurde soll muss kann wohnt lebt
        arbeitet leitet zahlt sagt meint schreibt kommt geht läuft braucht macht liebt mag hasst übernimmt bleibt steht
        kostet fragt nutzt spricht heißt gehört und von vom für an bei beim mit aus zur zum"""),
    titles=listed("herr herrn frau hr fr dr prof professor professorin doktor onkel tante oma opa"),
    labels=listed("""angebot rechnung auftrag vertrag bestellung ticket version phase raum zimmer halle liegeplatz steg
        tor gleis linie pumpe server sprint mahnung paket variante plan"""),
    organisations=listed("""schule bäckerei praxis kanzlei agentur verein bank sparkasse hotel restaurant café klinik
        universität werkstatt verlag brauerei apotheke studio amt gärtnerei tischlerei schreinerei druckerei metzgerei
        rösterei buchhandlung werke weingut autohaus versicherung krankenkasse stiftung institut gruppe museum werft
        kita"""),
    definite=listed("der die das dem den zur zum beim vom meine meiner unsere unserer"),
    place_words=listed("straße strasse platz allee gasse see insel hafen bad sankt"),
    before_person=listed("""freund freundin bruder schwester sohn tochter mann kollege kollegin chef chefin hallo liebe
        lieber heiße ansprechpartner ansprechpartnerin steuerberater steuerberaterin"""),
    before_company=listed("firma kunde kunden arbeite_bei arbeitet_bei"),
    before_place=listed("nach wohne_in wohnt_in lebe_in lebt_in sitz_in komme_aus kommt_aus"),
    capitalises_nouns=True,
)
