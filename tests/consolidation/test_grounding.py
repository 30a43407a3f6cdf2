"""Sentences as a model words them, each with its sources. Model-labelled."""

from everwhen.consolidation.grounding import adds_name, adds_number

REWORDED = [
    (
        "The user is a boat builder who lives in Graz and works at Fennwerk GmbH.",
        "user\nI build boats for Fennwerk.\nThe user lives in Graz.",
    ),
    ("They have 2 cats, Miso and Tofu.", "I have two cats, Miso and Tofu"),
    ("She has two cats and pays 1200 euros in rent.", "I have 2 cats. My rent is €1,200."),
    ("Allergic to peanuts, they prefer short answers.", "I'm allergic to peanuts. Keep answers short."),
    ("Meetings start at 9 am on Mondays.", "We meet every Monday at 09:00"),
    ("Nuria Ferrer is one of Tove's customers.", "Nuria Ferrer\nTove\nWe sent our customer Nuria the offer."),
    (
        "Currently, the user is training for the Vienna marathon in April.",
        "I'm training for the vienna marathon in april",
    ),
    ("Vegetarian food is preferred.", "I don't eat meat"),
    ("Running is their main hobby.", "I run a lot"),
    ("Works as a nurse in Leeds.", "I'm a nurse in Leeds"),
    ("The budget is $5,000.", "budget is 5k dollars"),
    ("Her rate is 110.50 euros.", "rate 110.5 EUR"),
    ("The user is Norwegian and has a PhD.", "I'm from Norway. I finished my PhD."),
    ("Their phone number is 0664 123456.", "My number is 0664 123456"),
    (
        "The user prefers Python to JavaScript, and uses Node.js 20.",
        "i prefer python over javascript. we're on node.js 20",
    ),
    (
        "Der Nutzer arbeitet als Bootsbauer in Teilzeit und wohnt in Graz.",
        "user\nIch baue Boote, nur halbtags.\nIch lebe in Graz.",
    ),
    (
        "Er hat eine Erdnussallergie und zwei Töchter, Lena und Mia.",
        "Ich bin allergisch gegen Erdnüsse. Meine 2 Töchter heißen Lena und Mia.",
    ),
    ("Toves Stundensatz beträgt 110 Euro.", "Tove\nIch nehme 110 € pro Stunde"),
    (
        "Sie bevorzugt knappe Antworten ohne Fachjargon und lebt in Trennung.",
        "Bitte fass dich kurz. Ich habe mich getrennt.",
    ),
    (
        "Die Fennwerk GmbH ist eine Werft mit Sitz in Kiel und zwölf Beschäftigten.",
        "Fennwerk\nFennwerk baut Schiffe in Kiel, 12 Leute.",
    ),
    (
        "Sie isst kein Fleisch und trinkt morgens Kaffee mit Hafermilch. Im Mai steht ein Umzug an.",
        "Ich bin Vegetarierin, Kaffee nur mit Hafermilch. Wir ziehen im Mai um.",
    ),
    ("用户是一名软件工程师，住在杭州。", "user\n我在杭州住，写软件的。"),
    ("用户有两个孩子，对花生过敏。", "我有2个小孩。我花生过敏。"),
    ("王伟在一家软件公司担任产品经理。", "王伟\n我在星河科技做产品经理。"),
    ("他每月房租3500元，周三不开会。", "房租每月三千五百块。星期三不要安排会议。"),
    ("星河科技是一家位于深圳的科技公司，共有50名员工。", "星河科技\n星河科技在深圳，五十个人。"),
    ("用户目前在人民医院工作，十分喜欢爬山，一直在学习日语。", "我在市人民医院上班。我很喜欢爬山，在学日语。"),
    ("她的女儿在当地小学读二年级。", "我女儿上二年级。"),
    ("用户是某互联网公司的设计师，与家人一起生活。", "我做设计，在大厂。和家人住。"),
    ("El usuario tiene dos motores y vive en Valencia.", "Vivo en Valencia. Compré dos motores."),
    ("Es alérgica al marisco. Trabaja de enfermera.", "Soy enfermera y no puedo comer marisco."),
]
INVENTED = [
    ("The user lives in Linz.", "I live in Graz"),
    ("The user has three cats.", "I have two cats"),
    ("The user has 1 cat.", "I have two cats"),
    ("Oren is their brother.", "My brother visits"),
    ("They work at Quillbrook.", "I work at a shop"),
    ("Their rent is 1,300 euros.", "rent 1,200 euros"),
    ("Their sister is Marianne.", "My sister is Maria"),
    ("Her son is Martin.", "My son Martha"),
    ("They moved to Austria.", "I moved to Australia"),
    ("The user has a dog named Waldi.", "I have a dog"),
    ("They pay 12.50 euros.", "I pay 12 euros for 50 nails"),
    ("Er wohnt in Linz.", "Ich wohne in Graz"),
    ("Sein Hund heißt Waldi.", "Ich habe einen Hund"),
    ("Er arbeitet bei der Quellbach GmbH.", "Ich bin Bootsbauer"),
    ("Sie hat drei Kinder.", "Ich habe zwei Kinder"),
    ("Ihre Tochter Lena ist sieben.", "Meine Tochter ist sieben"),
    ("Er arbeitet bei Quellbach.", "Ich bin Bootsbauer"),
    ("Er wohnt in Rheinfelden.", "Ich wohne am Fluss"),
    ("用户住在上海。", "我住在杭州"),
    ("用户有三个孩子。", "我有两个孩子"),
    ("用户的经理是李明。", "我的经理很好"),
    ("用户在腾讯工作。", "我在一家公司上班"),
    ("用户在星河科技公司工作。", "我在一家公司上班"),
]


def test_ordinary_rewording_passes():
    assert [text for text, sources in REWORDED if adds_name(text, sources) or adds_number(text, sources)] == []


def test_a_new_name_or_number_is_found():
    assert [text for text, sources in INVENTED if not (adds_name(text, sources) or adds_number(text, sources))] == []
