"""Secrets in command lines, markup and sentences are masked, and what only resembles them is not. All are invented."""

import random
import re
import string

import pytest
from tests.importers.support import chatgpt, messages, read_all, write

from everwhen.importers.masking import mask, mask_about, mask_value, mask_within

PASSWORDS = ["hunter22", "Tr0ub4dor&3", "Sommer2024!", "x9#Kq$vT2m", "Grüße_1984"]
TOKENS = ["q7Rk2Vb9Xm4Tz8Lw1Nc6", "9f86d081884c7d659a2feaa0c55ad015", "tk_4f9-Qe2_77ab", "Xk29fLq8z"]

# Nothing but a value can stand here, so a plain word is masked too.
SETTINGS = [
    "psql --password {} --host db",
    "run `deploy --db-password={}` again",
    "tool login --pass '{}' -v",
    "keytool -list -storepass {} -keystore a.jks",
    "tool \\\n  --user bob \\\n  --password {} \\\n  --verbose",
    'args: ["--password", "{}"]',
    "args:\n  - --password\n  - {}\n",
    "mysql -u root -p{} shop",
    "mysql -p{}",
    "mysqldump -h db \\\n  -p'{}' shop > a.sql",
    "sshpass -p {} ssh -p22 host",
    "docker login -u bob -p {} registry.local",
    "echo {} | docker login --password-stdin",
    "redis-cli -h cache -a {} ping",
    "mongosh -u root -p {}",
    "sqlcmd -S db -U sa -P {}",
    "ldapsearch -x -w {} -b dc=a",
    "openssl rsa -passin pass:{} -in a.pem",
    "htpasswd -bc users bob {}",
    "smbclient //nas/share -U bob%{}",
    "ENV DB_PASSWORD {}\nRUN make",
    "ENV DB_PASSWORD={} PORT=80",
    "setx DB_PASSWORD {}",
    "machine host login bob password {}",
    "requirepass {}",
    "--password {}",
    "password={}",
    "echo 'bob:{}' | chpasswd",
    "database:\n  password: {}\n  port: 5432",
    "- value: {}\n  name: DB_PASSWORD",
    "- name: DB_PASSWORD  # of the shop\n  value: {}",
    "CREATE USER bob IDENTIFIED BY '{}';",
    "ALTER ROLE bob WITH PASSWORD '{}';",
    "define('DB_PASSWORD', '{}');",
    'os.environ["DB_PASSWORD"] = "{}"',
    'source.setPassword("{}");',
    'password: str = "{}"',
    "environment:\n  POSTGRES_PASSWORD: {}\n  POSTGRES_DB: shop",
    "DB_PASSWORD_PROD={}",
    "<password>{}</password>",
    '<wsse:Password Type="text">\n  {}\n</wsse:Password>',
    "<dbPassword><![CDATA[{}]]></dbPassword>",
    '<add key="SmtpPassword" value="{}"/>',
    '<property name="connection.password">{}</property>',
    "<name>db.password</name>\n<value>{}</value>",
    "<key>Password</key>\n\t<string>{}</string>",
    "env:\n  - name: DB_PASSWORD\n    value: {}\n  - name: PORT",
    '- name: "DB_PASSWORD"\r\n  value: "{}"',
    '{{"name": "DB_PASSWORD", "value": "{}"}}',
    'name  = "db_password"\nvalue = "{}"',
    'The password is "{}".',
    "Das Passwort ist „{}“.",
    "数据库密码是{}，别告诉别人。",
    'requests.get(u, auth=("bob", "{}"))',
    "smtp.login('bob@x.example', '{}')",
    'HTTPBasicAuth(\n    os.getenv("USER"),\n    "{}",\n)',
    'new NetworkCredential(user, "{}");',
    "gh secret set DEPLOY --repo a/b --body {}",
    "az keyvault secret set --name db --value '{}'",
    "echo {} | gh secret set DEPLOY",
    "| user | password |\n|---|---|\n| bob | {} |\n",
    "Host | Note | **Passwort** | Port\r\n:-- | - | --- | --:\r\ndb1.local || `{}` | 5432\r\na | b \\| c | none | 1\n",
]
SENTENCES = [
    "My password for the office router is {}.",
    "The wifi password's {}, by the way",
    "The password is now {}",
    "I changed the admin password to {} yesterday.",
    "The password was reset to {}.",
    "Log in as bob with password {} and look.",
    "Use {} as the password.",
    "Password for staging: {}",
    "Das Passwort ist {}",
    "Das WLAN-Kennwort lautet {}.",
    "Mein Passwort für den Router ist jetzt {}, merk es dir.",
    "Ich habe das Datenbankpasswort auf {} geändert.",
    "La contraseña es {}.",
    "Mi clave del wifi es {}",
    "Cambié la contraseña a {} ayer.",
    "我的密码改成了{}请记住",
    "密码为 {}",
    "账号admin，密码{}",
    "user: bob, pw: {}",
    "WLAN-Schlüssel: {}",
    "The Wi-Fi key is {}.",
    "Der Netzwerkschlüssel lautet {}",
    "clave wifi: {}",
    "Mi contraseña Gmail es {}",
    "| Password | {} |",
    "password: |\n  {}\n",
]
FOR_TOKENS = [
    "vault login --token {}",
    "tool --api-key={} run",
    "tool --client-secret {} --verbose",
    "ENV API_KEY {}",
    "aws configure set aws_secret_access_key {}",
    "<apiKey>{}</apiKey>",
    "- name: GITHUB_TOKEN\n  value: {}",
    "The API key for staging is {}.",
    "Der API-Schlüssel lautet {}.",
    "La clave de API es {}",
    "访问令牌是{}。",
]
LOOK_ALIKES = [
    "class Login:\n    password: bytes\n    db_password: SecretStr\nrules:\n  password: required\n",
    "- name: HOST\n  value: db2.local\n- name: DB_PASSWORD\n<password>Enter it here</password>",
    "mkdir -p dir1/sub2 && ssh -p22 host && scp -P2222 a b && cp -pr a1 b2 && docker run -p 8080:80 -p5432:5432 mysql",
    "mysql -u root -p shop2024",
    "mysql -h db -P3306 -u root -p; mkdir -pv logs",
    "docker run --name mysql -p3306:3306 mysql:8",
    "Use --password instead. The --password option is gone, and --token expires. Pass --password to psql.",
    "  --password PASSWORD   The password\n  --token TEXT\n  --password string\n  --password   Prompts for it",
    "tool --password $DB_PASS --token ${TOKEN} --api-key <key> --password-file secrets2.txt --no-password shop2024",
    "tool --password --verbose; docker login --password-stdin registry2.local; docker service create --secret db-cert",
    "ENV API_KEY $API_KEY\nENV TOKEN_URL https://a.example/t\nENV MAX_TOKEN 4096\nARG DB_PASSWORD\nRUN make",
    "<password>${env.PASSWORD}</password><password></password><token>word</token><label>Password</label>",
    '<input type="password">Remember</input> <a href="/password">Reset</a> usage: login <password> host1</p>',
    "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db-secret\n      key: password",
    "- name: DB_PASSWORD\n  value: $(PASSWORD)\n- name: PASSWORD_LENGTH\n  value: 123456",
    "The password is wrong. The password is out-of-date. The password for bob is stored in 1Password.",
    "The password is base64-encoded, the token is SHA-256, and the password was changed on 2024-05-01.",
    "Send the password to bob2@fennwerk.org. The password is 12-character. If password is `None`, ask.",
    "Das Passwort ist falsch. Das Passwort ist Pflicht. Das Passwort lautet anders. Das Passwort ist Teil davon.",
    "La contraseña es incorrecta. La clave es practicar. La clave del éxito es 100% esfuerzo.",
    "密码是错误的。密码是8位数字。密码是base64编码的。忘记密码怎么办？",
    "The secret is patience, the key is B-flat2, and my boarding pass is LH1234. Her secret was Instagram.",
    'getattr(self, "password", "unset"); fields = ("password", "username"); ask("password", "Enter")',
    "self.password = password2\nthis.password = other1;\nlogin(user, password=password2)\npassword = new_password1",
    "password = sys.argv[1]; password=row[2],x; password = b64decode(raw2); url = 'password='+pw2+'&a=1'",
    "password: minimum eight characters long\nThe password is stored somewhere very safe.",
    "Passwort: bitte niemals weitergeben danke",
    "password: ask your admin today",
    "The login is broken/flaky2day/now. Login: https://a.example/x1. login: admin / password. Login is on 03/04/2026",
    "GPIO pin 13, pin: 13, LED_PIN = 13, pin: 1.2.3, pin: 2024.1, pin: 2024-05-01, spin: 4821. The pin is loose.",
    "password = get_password()\ntoken: str\ntoken: JWTPayload\ntoken: Arc<Mutex<T>>\nthe password is required",
    "$password = $_POST['pw']; password = cfg.DB.pwd; connect(password=given, user=u); token = cls(**dct)",
    'print(f"password={password!r}"); the token ``usage`` is counted, and the secret is PostgreSQL.',
    "| password | string | The password |\n| token | varchar(255) |",
    "| Password | Type |\n|---|---|\n| Hostname | text |",
    "| Site | Password | Token |\n|-|-|-|\n| a | ask Tom | word |",
    "--- PASS: TestLogin2 (0.01s)\n    --- PASS: ExampleV2URL/x9#01 (0.00s)\nPASS: test-utf8b.sh\nPASS auth2.spec.ts",
    "Pass: C01X00T47. Mein Pass ist C01X00T47, boarding pass: X7K9Q2M4",
    "PIN code 560001, Bangalore",
    '12 MG Road, Pune, PIN: 411001 or {"city": "Pune", "pincode": "411001"}. The postal PIN code is 411001.',
    '{"password": "Enter your password", "bad_password": "Too short", "new_password": "Neues Kennwort"}',
    'auth=("bob", password); login(user, "<password>"); author("Ann", "Smith"); auth: ["basic", "digest"]',
    'field_of_www_auth(response, "scope")',
    'gh secret set A --body "$TOKEN"; gh issue create --body hello2you; gh variable set A --body eu-west-1',
    "Cookie: theme=dark; lang=en-GB; sid=$SESSION_ID2; Domain=shop24.example\nsession_id=9f86d081884c7d65",
]


@pytest.mark.parametrize(
    ("forms", "secrets", "mark"),
    [
        (SETTINGS, [*PASSWORDS, "swordfish"], "[masked password]"),
        (SENTENCES, PASSWORDS, "[masked password]"),
        (FOR_TOKENS, TOKENS, "[masked secret]"),
        (
            ["The password is {}.", "Das Passwort ist {}", "La contraseña es {}"],
            ["Sonnenblume", "blue-horse-lamp"],
            None,
        ),
    ],
    ids=["settings", "sentences", "tokens", "words"],
)
def test_the_secret_goes_and_nothing_around_it(forms, secrets, mark):
    expected = {form.format(secret): form.format(mark or "[masked password]") for form in forms for secret in secrets}
    assert {text: mask(text).text for text in expected if mask(text).text != expected[text]} == {}
    assert [text for text in expected.values() if mask(text).counts] == []


@pytest.mark.parametrize(
    ("form", "secret"),
    [
        ("DB_PASSWORD={}", "aB3(x9Zq!7Lm"),
        ("DB_PASSWORD={}\nPORT=1", "Summer;Rain"),
        ("My password is {}.", "aB3(x9Zq!7Lm"),
        ("f(password={});next()", "hunter22"),
        ("password={}", "ab;cd#9Zq&x1"),
        ("password={}", "Xk9mQ2;vLp7Zr"),
        ("Server=db;Password={};User Id=sa", "Xk9mQ2;vLp7Zr"),
        ('["PASSWORD={}","PORT=1"]', "aB,x9Zq!7Lm"),
        ("postgres://bob:{}@db/x", "p@ss/w0rd"),
        ("https://bob:{}@host.example/a@b", "hunter22"),
        ("postgres://bob:{}@db/x?owner=a@b.example", "hunter22"),
        ("password: {}\nport: 1", "correct horse battery staple"),
        ('{{"password": "{}"}}', "correct horse battery staple"),
        ("My password is {}.", "correct horse battery staple"),
        ('password: "{}"', "my dog Rex 42"),
        ("| user | password |\n|-|-|\n| bob | {} |\n| ann | disabled |", "my dog Rex 42"),
        ('login("bob", "{}")', "it's-me-42"),
        ('psk="{}"', "my dog Rex 42"),
        ('{{"password": "{}", "port": 1}}', "I like green tea!"),
        ("Passwort für den Router: „{}“", "Mein Hund heißt Rex"),
        ("ALTER ROLE bob PASSWORD '{}';", "my dog Rex 42"),
        ("My gmail login is bob / {}", "Xk9mQ2vLp7Zr"),
        ("Die Zugangsdaten für den Router sind admin/{}.", "Sommer2024!"),
        ("credentials: bob@x.example:{}", "aB3(x9Zq!7Lm"),
    ],
)
def test_punctuation_and_blanks_do_not_cut_a_password_short(form, secret):
    assert mask(form.format(secret)).text == form.format("[masked password]")


@pytest.mark.parametrize("marks", ["", "!@#$%^&*-_"])
def test_generated_secrets_go_in_every_form(marks):
    """But for one of small letters alone in a sentence, which could be a word."""
    alphabet = string.ascii_letters + string.digits + marks
    for form in [*SETTINGS, *SENTENCES, *FOR_TOKENS, "password = {}", "postgres://bob:{}@db/x"]:
        chance = random.Random(form)
        for secret in ("".join(chance.choices(alphabet, k=12)) for _ in range(25)):
            if form in SETTINGS or not re.fullmatch("[a-z]+", secret):
                assert mask(form.format(secret)).text in map(form.format, ("[masked password]", "[masked secret]"))


@pytest.mark.parametrize(
    "form",
    [
        "DB_PASSWORD={}",
        "password: {}",
        "My password is {}",
        "tool --password {} -v",
        "postgres://bob:{}@db/x",
        "ENV API_KEY {}",
        "mysql -p{} shop",
    ],
)
def test_generated_passwords_go_whatever_their_punctuation(form):
    """Only marks at the ends may stay, which could be the sentence's."""
    chance, marks = random.Random(14), string.ascii_letters + string.digits + string.punctuation
    left = [mask(form.format("".join(chance.choices(marks, k=16)))).text for _ in range(300)]
    before, after = form.split("{}")
    rests = [re.sub(r"\[masked \w+]", "", text.removeprefix(before).removesuffix(after)) for text in left]
    assert [rest for rest in rests if rest.strip(string.punctuation)] == []


@pytest.mark.parametrize("pin", ["4821", "0000", "482193"])
def test_a_pin_goes(pin):
    forms = ["my PIN is {}", "Die PIN lautet {}.", "pin: {}", "SIM_PIN={}", '{{"cardPin": "{}"}}', "PIN码是{}"]
    forms += ["The PIN for my card is {}, ok", "{} is my PIN", "my bank pin {}"]
    assert [mask(form.format(pin)).text for form in forms] == [form.format("[masked password]") for form in forms]
    assert mask_value("card PIN", pin).text == "[masked password]"


@pytest.mark.parametrize("unseen", ["\u200b", "\u200d", "\u2060", "\ufeff", "\xad"])
def test_an_invisible_character_hides_nothing_and_stays(unseen):
    text = "a~ pass~word=hunter22~ and --api~-k~ey ~q7Rk2V~b9Xm4Tz8 b~".replace("~", unseen)
    assert mask(text).text.replace(unseen, "~") == "a~ pass~word=[masked password]~ and --api~-k~ey ~[masked secret] b~"
    assert mask_value(f"pass{unseen}word", "swordfish").text == "[masked password]"


def test_a_label_tells_what_a_text_holds():
    assert mask_about("wifi_password", "New: aB3(x9Zq!7Lm").text == "New: [masked password]"
    assert mask_about("task", "Vv8nRt5Wq3Lkd").text == "Vv8nRt5Wq3Lkd"
    assert mask_value("gmail login", "bob / Xk9mQ2vLp7Zr").text == "bob / [masked password]"


@pytest.mark.parametrize(
    "form",
    ["Cookie: a=b; sessionid={}; c=d", "Set-Cookie: sid={}; Path=/v2/accounts", "curl -b 's={}' u", '"cookie": "s={}"'],
)
def test_a_cookie_goes(form):
    assert {mask(form.format(token)).text for token in TOKENS[:3]} == {form.format("[masked token]")}


def test_a_name_with_another_meaning_still_names_secrets():
    texts = ["Pass: Vq7rTz29Lk", "PASS: hunter22", "PASS=Test1234x", "PASS=C01X00T47", "User: bob Pass: X7K9Q2M4B"]
    texts += [
        "My PIN code is 560001, Tom.",
        "PIN code 4821, Bangalore",
        "PIN 560001, Passwort folgt",
        "PIN code: 560001",
    ]
    texts += ["Sparkasse, Girokonto, PIN 560001", '{"city": "Ulm", "pin": "560001"}']
    assert [text for text in texts if not mask(text).counts] == []
    assert [mask_value("Pass", value).text for value in ("C01X00T47", "hunter22")] == ["C01X00T47", "[masked password]"]
    assert not mask_about("Pass", "Ana's Pass is C01X00T47").counts


def test_look_alikes_stay():
    assert [mask(text).text for text in LOOK_ALIKES if mask(text).counts] == []


def test_forms_do_not_disturb_each_other():
    chance = random.Random(14)
    for _ in range(50):
        secrets = {form: f"Zq{chance.randrange(10**8)}x" for form in chance.sample(SETTINGS + SENTENCES, 8)}
        lines = [form.format(secret) for form, secret in secrets.items()] + chance.sample(LOOK_ALIKES, 4)
        chance.shuffle(lines)
        masked = mask("\n\n".join(lines))
        assert (masked.counts.total(), "Zq" in masked.text) == (8, False), masked.text


def test_a_long_secret_goes_whole_and_so_does_a_repetition():
    assert mask(f"--token {'a1B2' * 500} x").text == "--token [masked secret] x"
    assert mask("The password is hunter22. Type hunter22, then wait.").text.count("[masked password]") == 2


@pytest.mark.parametrize(
    "name",
    [
        *("password", "WiFi password", "Passwort für den Router", "password (staging)", "密码"),
        *("wifi key", "wifi_key", "WLAN-Schlüssel", "clave wifi", "clave del wifi", "contraseña Gmail"),
    ],
)
def test_a_value_is_masked_by_its_label(name):
    assert mask_value(name, 'it\'s "sword\\fish"').text == "[masked password]"


@pytest.mark.parametrize("name", ["password manager", "boarding pass", "key", "token"])
def test_other_labels_keep_their_values(name):
    assert mask_value(name, "Bitwarden").text == "Bitwarden"


def test_a_piece_is_masked_by_what_stands_around_it():
    assert mask_within("DB_PASSWORD=", "swordfish\nPORT=1", "").text == "[masked password]\nPORT=1"
    assert mask_within("DB_PASSWORD=swordfish\n", "PORT=1", "").text == "PORT=1"


@pytest.mark.parametrize(
    "unit",
    ["--password ", "--token=", "mysql ", "<password>", "name: token\n", "password for a ", "密码是", "echo a|", "pw"],
)
def test_long_repetitions_end(unit):
    """Quadratic time would take minutes, and so meet the suite's time limit."""
    text = unit * (60_000 // len(unit))
    assert len(mask(text).text) <= 3 * len(text)


def test_an_import_masks_them(tmp_path):
    said = "\n".join(form.format("Zq81x7Lm") for form in SETTINGS + SENTENCES)
    first, _ = messages(read_all(write(tmp_path / "c.json", [chatgpt("c", said, "Noted.")])))
    assert ("Zq81x7Lm" in first.text, first.masked["password"]) == (False, len(SETTINGS + SENTENCES))


@pytest.mark.parametrize(
    "text",
    [
        '{"user":"bob","password":"","host":"db1","port":5432}',
        "{'password':'','host':'db1'}",
        '{"token":123,"name":"Bob","city":"Graz"}',
        '{"token":"the","logprob":-0.31,"bytes":[116,104,101]}',
        '{"api_key":"","model":"gpt-4o","temperature":0.2}',
        '{"token":"USDC","amount":250,"to":"Bob"}',
        "PASSWORD=;USER=bob",
        "token=,user=bob2",
        "Please pin 2025 goals",
    ],
)
def test_what_follows_a_value_that_is_no_secret_stays(text):
    assert mask(text).text == text
