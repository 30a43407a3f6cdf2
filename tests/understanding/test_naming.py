"""Model-labelled. In each case the texts are all that one space holds."""

import pytest

from everwhen.naming import Subject

# The names, then the texts that are sure, doubtful, and no mention. "|" parts them.
CASES = [
    (
        "Daniel Okafor",
        "Daniel Okafor called|Mr Okafor's passport no. is X1|Okafor, Daniel|Daniel K. Okafor|OKAFOR, DANIEL|D. Okafor"
        "|daniel.okafor@example.com|dokafor@example.com|@danielokafor|Herrn Dr. Okafor anrufen|Daniel Okafors Pass"
        "|Call Okafor today|Yesterday Daniel signed|Daniel Kwame Okafor|scans/okafor_passport.pdf|Okafor, D."
        "|el pasaporte del Sr. Okafor|我见了Daniel Okafor。|Daniel\nOkafor|Patient Okafor has a cough|okafor owes us"
        "|Ich habe Okafor Geld gegeben|Dear Daniel,|Customer: Okafor|daniel_okafor|Daniel Okafor, PhD",
        "Dan Okafor|Daniel Okafur|Daniel Okafor Jr.|the Okafor family|We met the Okafors|Daniel Okafor-Reyes",
        "Danielle called|The okapi is fine",
    ),
    (
        "Daniel Okafor",
        "Daniel Okafor|D. Okafor signed|Daniel is late",
        "Mr Okafor's passport|Okafor called",
        "Ngozi Okafor called|N. Okafor|maria.okafor@example.com",
    ),
    ("Daniel Okafor", "Daniel Okafor|Okafor left", "Daniel is late|Daniel Smith", "Daniel Varga is new"),
    ("Daniel Okafor", "Daniel Okafor", "Grace Okafor called|Mr Okafor called", "Daniela Okafor"),
    ("Daniel Okafor", "Daniel Okafor", "Mrs Okafor called|Okafor called", ""),
    ("Daniel Okafor", "Daniel Okafor", "Daniel K. Okafor|Daniel J. Okafor", ""),
    ("Daniel Okafor", "", "Daniel is late", ""),
    ("Daniel Okafor", "From Mr Okafor\nDaniel Okafor: hi|Okafor, Daniel Okafor|Mr Okafor", "", ""),
    ("Okafor, Daniel", "Daniel Okafor|Mr Okafor", "", ""),
    ("Daniel K. Okafor", "Daniel Okafor|Daniel Kwame Okafor", "Daniel J. Okafor", "Plan K is off"),
    (
        "Jürgen Müller",
        "Juergen Mueller|JÜRGEN MÜLLER|Jurgen Muller|Herr Müller hat angerufen|Müller, Jürgen|juergen.mueller@x.de"
        "|Das ist Jürgen Müllers Pass|Jürgens Auto ist rot|Ju\u0308rgen Mu\u0308ller",
        "Der Müller mahlt das Korn",
        "Die Müllabfuhr kommt",
    ),
    ("Juergen Weiss", "Jürgen Weiß kommt", "", "Ich weiß es nicht"),
    ("Anna Koch", "Frau Koch ist krank|Koch, Anna|Anna wohnt in Graz", "Der neue Koch ist gut", "Ich koch das"),
    ("Ursula von der Leyen", "Ursula von der Leyen|Frau von der Leyen|Leyen, Ursula", "", "von der Bank"),
    (
        "María García López",
        "Maria Garcia Lopez|María García firmó|la señora García|García López, María|Sra. García López"
        "|el pasaporte de María García",
        "",
        "Vive en Lima",
    ),
    ("María García López", "María García López", "María García firmó|la señora García", "María García Ruiz"),
    ("María García", "María García|María José García", "María García López|María López García", ""),
    ("Robert Smith", "Robert Smith|Mr Smith", "Bob Smith", "a smith forges"),
    ("Robert Smith+Bob", "Bob Smith|Bob called|Robert Smith|Smith said so", "", ""),
    ("Anna Weber+Anna Lindqvist", "Anna Weber|Anna Lindqvist|Anna wohnt in Graz", "", ""),
    ("Will Young", "Will Young called|Mr Young", "", "The young pump will arrive|Will you come?"),
    ("Sean O'Brien", "Sean O’Brien|Sean OBrien|Mr O'Brien's car", "", ""),
    ("Anne-Marie Dupont", "Anne-Marie Dupont|Anne Marie Dupont|Dupont, Anne-Marie", "", ""),
    (
        "Will",
        "Will called|I met Will today|Will's passport|Will is late|Will fixed the pump|Send it to Will|Will and Anna",
        "ask will about it|Will Smith|Last Will And Testament|THE PUMP WILL ARRIVE",
        "The pump will arrive|Will you come?|Will the pump arrive?|Ich will das nicht|his last will|William|goodwill",
    ),
    (
        "May",
        "May said yes|Ask May about it|Mrs May",
        "May is lovely",
        "You may go|May I come?|It is due in May|on 3 May|May 2026|the mayor",
    ),
    (
        "Mark",
        "Mark is late|Mark fixed the pump|I gave Mark the key|Mark's car|Mark lives in Graz",
        "Mark finished tasks|Mark Twain|Das kostet eine Mark",
        "Mark the date|Please mark it as done|the market|He got good marks|It ends in a question mark",
    ),
    (
        "Target Corp",
        "Target Corp is a client|Target Corporation|I shop at Target|Target signed the deal|TARGET CORP.",
        "Target is ambitious|Target reached",
        "The target for Q3|We target small firms",
    ),
    (
        "Next plc",
        "Next plc pays late|We sell to Next|Next's stores",
        "Click Next to go on|Next, we paint",
        "See you next week|Next week is fine|What comes next?",
    ),
    ("Acme GmbH", "Acme GmbH|ACME GMBH|Acme is high risk|Acme's invoice|I work at Acme", "", "the acme of skill"),
    ("Acme GmbH+Acme", "Acme GmbH", "Acme is high risk|Acme GmbH & Co. KG", "Acme Inc is low risk|Acme, Inc."),
    (
        "Delta Logistics GmbH",
        "Delta Logistics G.m.b.H. zahlt|die Delta Logistics Gesellschaft mit beschränkter Haftung"
        "|Delta Logistics GmbH Wins Award|Delta Logistics GmbH und Coca-Cola|DELTA LOGISTICS GMBH PAYS LATE",
        "Delta Logistics GmbH & Co. KG|Delta Logistics G.m.b.H. & Co. KG zahlt|Delta Logistics AG|Delta Logistics pays",
        "Delta Logistics Inc",
    ),
    ("Delta Logistics GmbH & Co. KG", "Delta Logistics GmbH und Co KG", "Delta Logistics GmbH", ""),
    ("Fennwerk Aktiengesellschaft", "Fennwerk AG|Fennwerk A.G. zahlt|Fennwerk zahlt", "", ""),
    ("Fennwerk S.A.", "Fennwerk SA|Fennwerk Sociedad Anónima|Fennwerk se fue|Fennwerk, e.g. its pumps", "", ""),
    ("Fennwerk Ltd", "Fennwerk Limited pays|FENNWERK LIMITED|Fennwerk incorporated the change", "", ""),
    ("Next Ltd", "Next Limited pays late|Next Ltd Pays Late", "Next Limited Edition Is Out", ""),
    (
        "Mark Price",
        "Mark Price called|Mark Price|Dear Mark Price,|Call Mark Price|Mark Price is CEO|Mr Mark Price Joins The Board"
        "|Mark Price, Head of Sales|Patient MARK PRICE was admitted|Mark Price of Delta Logistics called|Price, Mark"
        "|Weekly Notes\nI met Mark Price on Monday|Attendees: Mark Price, Grace Hall|Mail To mark.price@example.com"
        "|Gestern hat Mark Price Geld bekommen|Sales Manager Mark Price resigned|Mark Price: I am late",
        "Mark Price Changes In Red|MARK PRICE CHANGES IN RED|How to Mark Price in a Chart|Always Mark Price First"
        "|See the Mark Price Changes In Red guideline|Rule 4: Mark Price Changes|PLEASE MARK PRICE|Size M Price List"
        "|Why Price Says So Little|Mark price changes in red|Mark Price: Changes In Red|MARK PRICE"
        "|Always MARK PRICE CHANGES in red",
        "",
    ),
    ("Rose Bush", "Rose Bush phoned", "Pruning a Rose Bush in Winter|ROSE BUSH CARE", ""),
    ("Daniel Okafor", "Daniel Okafor Joins The Board|DANIEL OKAFOR HAS ASTHMA", "", ""),
    ("Blue Harbour Ltd", "We pay Blue Harbour today", "Ten Blue Harbour Views To Paint", ""),
    ("Fennwerk", "Fennwerk GmbH|fennwerk|Fennwerks Risiko|info@fennwerk.de", "Der Fennwerkvertrag", ""),
    ("Fennwerk", "Fennwerk pays", "", ""),
    ("Fennwerk", "", "Fennwerk GmbH|Fennwerk Inc|Fennwerk pays", ""),
    ("Blue Harbour Logistics", "Blue Harbour Logistics Ltd", "", "a blue boat"),
    ("Project Falcon", "Project Falcon is late", "We cancelled Falcon", "The project is late|a falcon"),
    (
        "Tove",
        "I spoke to TÖVE's brother|tove92@example.com|chat/tove|Toves Pass"
        "|where is tove|Ask Tove|Tove's case|chat-tove",
        "Tove Berg|ToveBerg",
        "The stove is hot",
    ),
    ("Brandt", "Ilse Brandt holds the deposit|Frau Brandt|Brandt called", "", ""),
    ("Brandt", "", "Ilse Brandt|Jens Brandt|Brandt called", ""),
    (
        "Grace Hall",
        "Grace Hall called|Ms Hall's number|Hall, Grace|grace.hall@x.com",
        "",
        "The town hall|a grace period",
    ),
    ("Helga Bäcker", "Frau Bäckers Diagnose ist Asthma|Frau Baecker ist da", "Ich gehe zum Bäcker", "Die Bäckerei"),
    (
        "Ravi Ford",
        "Mr Ford is ill|Ford called|I met Ford|Ford's passport is here",
        "I work at Ford.|I drive a Ford.|Ford hired 300|Ford's revenue fell|We signed with Ford",
        "",
    ),
    ("Irene Washington", "Ms Washington|Ask Washington", "I moved to Washington.|Washington is rainy", ""),
    ("Ida Porsche", "Ida Porsche|Frau Porsche", "Ich arbeite bei Porsche|We flew to Porsche", ""),
    ("Apple Inc.", "Apple is a client|I work at Apple|Apple raised its prices", "Apple is my favourite fruit.", ""),
    ("Orange S.A.", "We signed with Orange.", "The alert level is Orange.|Change it to Orange", ""),
    ("Jörg Weiß", "Herr Weiß|Weiß sagte ab", "Weiß ist meine Lieblingsfarbe.|Wir malen mit Weiß", ""),
    ("Ana Blanco", "la señora Blanco", "Blanco es mi color favorito.|Vivo en la Calle Ana Blanco 3", ""),
    (
        "Anna Koch",
        "Anna Kochs Straße ist gesperrt",
        "Wir wohnen in der Anna-Koch-Straße 4.|Er bekam den Anna-Koch-Preis",
        "",
    ),
    (
        "Priya Raghunathan",
        r"name:\nRaghunathan\tsick|Patient:\r\nPriya Raghunathan|a\traghunathan|CORP\raghunathan|Priya%20Raghunathan"
        r"|Priya&nbsp;Raghunathan|Priya R\u0061ghunathan"
        "|Raghu-\nnathan was fined|RAGHU-\r\n  NATHAN",
        "",
        r"Raghu\nnathan",
    ),
    ("Ann Turing", "Ann Turing|Turing called", "It passed the Turing test", ""),
    ("Bill", "Bill needs a visa|Bill, can you check?", "The Bill of Rights", "Send the bill|Bill the customer"),
    ("Rosa", "Rosa vive en Lima|Hablé con Rosa|Llama a Rosa", "Rosa, verde y azul", "Compré una rosa"),
    ("Wolf", "Herr Wolf kommt|Wolf sagte ab", "Der Wolf ist zurück", "a lone wolf"),
    ("Claude", "I asked Claude|Claude said no", "Claude Code is open|Jean-Claude came", ""),
    ("SAP", "We use SAP here", "", "The sap is sticky"),
    ("boiler", "", "The boiler leaks", "The kettle leaks"),
    ("Berth 14", "berth fourteen is free|Berth 14's lock", "", "Berth 14.5|Berth 141"),
    ("C++", "I like C++", "", "I like C"),
    ("src/a.py", "See src/a.py.", "See src/A.py", "See src/b.py"),
    ("jule@example.com", "Write to Jule@Example.com", "anna.jule@example.com", "jule@example.org"),
    ("Иван Петров", "Иван Петров пришёл|Петров, Иван", "", "Анна пришла"),
    (
        "李明",
        "李明的护照号是E123|我和李明去了北京|李明明天到|客户李明已付款|李先生的护照|给小李打电话|李明說他來|李 明",
        "行李明天到",
        "行李到了|明天见",
    ),
    ("李明", "李明来了", "李先生的护照|李明华是经理", "李娜来了"),
    ("张伟", "張偉的護照|张总来了", "", "一张纸"),
    ("高峰", "高峰说他来|高峰先生", "高峰期很堵|避开高峰", ""),
    ("王小明", "王小明来了", "小明来了", ""),
    ("星河科技有限公司", "星河科技有限公司付款了|星河科技的合同", "星河很美", ""),
    ("王芳", "王芳说她来|王女士来了", "", ""),
    ("王芳", "王芳说她来", "王先生是司机。", ""),
    ("李明", "李明女士怀孕了。", "李先生是司机。", ""),
    (
        "北京星河科技有限公司",
        "我在北京星河科技工作。",
        "星河科技有限公司破产了。|星河科技公司的法人是赵六。|星河科技的账号是6222。",
        "北京的科技很发达",
    ),
    ("佛山市顺德区华鑫电器有限公司", "", "华鑫的账号是6222", "顺德区的电器很便宜"),
    ("星河科技（北京）有限公司", "星河科技（北京）有限公司付款了", "星河科技破产了", "北京很大"),
    (
        "星河科技有限公司",
        "客户星河科技有限公司欠款|昨天星河科技有限公司付款了|我们起诉了星河科技有限公司",
        "上海星河科技有限公司是另一家|新星河科技有限公司",
        "",
    ),
    (
        "National Bank Inc.",
        "The National Bank Inc. paid|Call National Bank Inc. now|She is CEO of National Bank Inc.",
        "First National Bank Inc. approved the loan.|We use Second National Bank Inc.|1st National Bank Inc."
        "|AMERICAN NATIONAL BANK INC. PAID|we use first national bank inc. now",
        "",
    ),
    (
        "Delta Corp",
        "Yesterday Delta Corp paid|In March Delta Corp paid|Last week Delta Corp paid|Our client Delta Corp left"
        "|_Delta Corp_| Delta Corp|Q3 Delta Corp",
        "Blue Delta Corp is a different client.|Smith & Delta Corp|Bank of Delta Corp|Tri-Delta Corp",
        "",
    ),
    (
        "Nordlicht GmbH",
        "Die Firma Nordlicht GmbH zahlt|Gestern hat Nordlicht GmbH gezahlt|Rechnung Nordlicht GmbH",
        "Hotel Nordlicht GmbH zahlt pünktlich.|Die Alpen Nordlicht GmbH ist ein anderer Kunde.|Neue Nordlicht GmbH",
        "",
    ),
    (
        "Soluna S.L.",
        "Ayer Soluna S.L. pagó|Factura de Soluna S.L.",
        "Grupo Inmobiliario Soluna S.L. es otra.|Banco de Soluna S.L.",
        "",
    ),
    (
        "Jörg Weiß",
        "Jörg Weiß hat Asthma|Weiß, Jörg; Lohngruppe 4|WEISS JÖRG",
        "Das weiß Jörg nicht.|Weiß Jörg, dass wir kommen?|Jörg weiß das|jörg weiß das|Ich weiß, Jörg kommt",
        "",
    ),
    ("Pilar Blanco Ríos", "Pilar Blanco está de baja.", "Pilar blanco de mármol, 2 metros, 80 euros.", ""),
    ("Hannah Baker", "hannah baker has asthma|Hannah.baker@example.com", "Is Hannah baker or cook?", ""),
    ("星河有限公司", "星河有限责任公司付款了", "星河股份有限公司付款了", ""),
]


def judged(names, texts, others=()):
    subject = Subject(names.split("+") if names[-1] != "+" else [names], others)
    read = {text: subject.read(text) for text in texts}
    findings = {text: subject.judge(mentions) for text, mentions in read.items()}
    return {text: found and ("doubtful" if found.doubt else "sure") for text, found in findings.items()}


@pytest.mark.parametrize(("names", "sure", "doubtful", "none"), CASES, ids=[case[0] for case in CASES])
def test_a_text_names_a_subject_surely_perhaps_or_not(names, sure, doubtful, none):
    labelled = (sure, "sure"), (doubtful, "doubtful"), (none, None)
    expected = {text: label for texts, label in labelled for text in texts.split("|") if text}
    assert judged(names, expected) == expected


def test_a_name_that_was_split_off_is_another_bearer():
    found = judged("Daniel Okafor", ["Daniel Okafor", "Daniel K. Okafor", "Okafor"], ["Daniel K. Okafor"])
    assert list(found.values()) == ["sure", None, "doubtful"]


@pytest.mark.parametrize(
    "name", ["?", "-", "a", "Mr", "von der", "GmbH", "& Co", "'", "1", "·", "李", "A B", "🙂", ". ."]
)
def test_any_name_can_be_looked_for(name):
    assert judged(name, ["", "zzz"]) == {"": None, "zzz": None}
