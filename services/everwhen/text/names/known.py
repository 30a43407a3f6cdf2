"""Names that are known without any cue, in lower case. Those that are also common words are left out."""

from everwhen.text.names.words import listed

FIRST_NAMES = listed("""aaron adam adrian ahmed aisha alan albert alberto alejandra alejandro alex alexander alexandra
    ali alice alicia álvaro amanda amelia amir amy ana andrea andreas andrew andrés angela anja anke ann anna anne
    annika anthony anton antonio arne astrid ava barbara bastian beate beatriz ben benjamin bernd bettina betty birgit
    björn bob brian britta bruno carl carla carlos carmen carol carolin caroline carsten catherine charles charlie
    charlotte chloe chris christian christina christine christoph christopher clara claudia cristina dan daniel daniela
    dave david deborah dennis diana diego dieter dirk dominik donna doris eduardo edward elena elias elisabeth elizabeth
    elke ella emil emilia emily emma enrique eric erik erika ethan eva evan fabian fatima felix fernando finn florian
    francisco franziska frieda friedrich gabi gabriel gabriela gary georg george gerd gerhard greg greta hanna hannah
    hannes hans harry heike heiko heinz helen helga helmut hendrik henning henrik henry holger hugo ian ida ilka ines
    inés inga ingo ingrid irene iris isabel isabella ivan jack jacob jake jakob james jan jana jane janet jason javier
    jeff jennifer jenny jens jessica jim joachim joanna joe johanna johannes john jon jonas jonathan jorge josé josef
    joseph josh joshua juan judith julia julian julie jutta jörg jürgen kai karen karin karl karsten kate katharina
    katja katrin kerstin kevin kim klaus lara lars laura lauren lea lena leo leon leonie liam lily linda lisa lucas
    lucía lucy luis luisa lukas luke maike maja malte manfred manuel manuela marc marcel marco marcos marcus maria maría
    marie marina mario marion markus marta martha martin martina mary mateo matt matthew matthias max maya megan mehmet
    meike melanie melissa mia michael michaela michelle miguel mike miriam mohammed monika moritz nadine nancy natalia
    natalie nate nick nico nicolas nicole niklas nils nina noah nora olaf ole oliver olivia omar oren oscar oskar pablo
    patricia patrick paul paula pedro peter petra philip philipp pilar priya rachel rafael rainer ralf raquel raúl
    rebecca renate ricardo richard rita robert roberto robin ruth ryan sabine sabrina sam samantha samuel sandra sara
    sarah sascha scott sean sebastian sergio silke silvia simon simone sofia sofía sonja sophia sophie stefan stefanie
    steffen stephanie stephen steve steven susan susanne sven svenja sönke tanja teresa theo thomas thorsten tim timo
    tina tobias tom torsten tove tyler ulrich ulrike ursula ute uwe valentina vanessa vera verena victor victoria volker
    walter werner wiebke william wolfgang yusuf yvonne zoe""")

PLACES = listed("""africa america amsterdam argentina asia athens atlanta australia austria austin bangkok barcelona
    basel bayern beijing belgium berlin bern bilbao bogotá bonn boston brazil bremen brussels budapest california canada
    chicago chile china colombia colorado copenhagen dallas denmark denver deutschland dortmund dresden dubai dublin
    dänemark düsseldorf edinburgh egypt england españa europa europe finland flensburg florida france francia frankfurt
    frankreich freiburg germany alemania granada graz greece griechenland hamburg hannover hawaii heidelberg helsinki
    houston iceland india innsbruck ireland istanbul italia italien italy japan kassel kenya kiel korea kyoto köln
    konstanz leipzig lima linz lisbon lissabon london londres lübeck madrid mainz mallorca manchester melbourne mexico
    méxico miami milan montreal moscow mumbai munich málaga münchen münster netherlands nordsee norway norwegen nyc
    nürnberg osaka oslo ostsee paris parís peru perú poland polen portland porto portugal potsdam prag prague rom roma
    rome rostock russia salzburg schweden schweiz scotland seattle seoul sevilla shanghai singapore spain spanien
    stockholm stuttgart sweden switzerland sydney texas thailand tokyo toronto uk usa valencia vancouver venice vienna
    vietnam warsaw wien zaragoza zurich zürich österreich""") | {
    *("new york", "new york city", "los angeles", "las vegas", "new zealand", "hong kong", "buenos aires"),
    *("united states", "new orleans", "south korea", "costa rica", "nueva york", "estados unidos"),
}

COMPANIES = listed("""adobe airbnb aldi amazon bmw bosch ebay etsy facebook github google hetzner ibm ikea instagram
    intel lidl linkedin lufthansa microsoft netflix nike paypal samsung sap shopify siemens sony spotify starbucks
    stripe telekom tesla toyota uber vodafone volkswagen walmart youtube""")

LEGAL_FORMS = listed("gmbh ggmbh ag kg ug gbr ohg e.v e.k ltd limited inc llc llp plc corp corporation s.l s.a sl co")
PROJECT_WORDS = listed("project projekt proyecto")
