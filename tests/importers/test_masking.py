"""The secrets here are invented, and put together from parts so that no scanner takes them for real."""

import pytest
from tests.importers.support import chatgpt, messages, of, read_all, write

from everwhen.importers.masking import mask
from everwhen.importers.records import Fact

RANDOM = "q7Rk2Vb9Xm4Tz8Lw1Nc6Hd3Jf5Gs0PyUa7Ei2Oo9"
KEY = "sk-" + "proj-" + RANDOM
BEGIN, END = (f"-----{word} RSA PRIVATE" + " KEY-----" for word in ("BEGIN", "END"))


@pytest.mark.parametrize(
    ("around", "secret", "kind"),
    [
        ("Use {} for now.", KEY, "api_key"),
        ("OPENAI_API_KEY={}", "sk-" + RANDOM, "api_key"),
        ("密钥是{}。", "sk-" + "ant-api03-" + RANDOM + "_-AA", "api_key"),
        ("?key={}&q=1", "AIza" + RANDOM[:35], "api_key"),
        ("id {}", "AKIA" + "Q7RK2VB9XM4TZ8LW", "api_key"),
        ("({})", "sk_" + "live_" + RANDOM[:24], "api_key"),
        ("'{}'", "gsk_" + RANDOM, "api_key"),
        ("line\\n{}", "ghp_" + RANDOM[:36], "token"),
        ("{}", "github_" + "pat_11A_" + RANDOM, "token"),
        ("{}", "xoxb" + "-1234567890-" + RANDOM[:24], "token"),
        ("{}", "hf_" + RANDOM[:34], "token"),
        ("https://hooks.slack.com/services/{}", "T01/B02/" + RANDOM[:24], "token"),
        ("Authorization: Bearer {}.", RANDOM, "token"),
        ("Authorization: Basic {}", "dG92ZTpodW50ZXI=", "token"),
        ("Bearer {}", "eyJ" + "hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0." + RANDOM, "jwt"),
        ("Here:\n{}\nThanks.", f"{BEGIN}\n{RANDOM}\n{RANDOM}\nAb==\n{END}", "private_key"),
        ('"private_key": "{}\\n"', f"{BEGIN}\\n{RANDOM}\\n{END}", "private_key"),
        ("{}\n\nwhy does it fail?", f"{BEGIN}\nProc-Type: 4,ENCRYPTED\n\n{RANDOM}", "private_key"),
        ("postgres://tove:{}@db.example.org:5432/app", "p@ss:w0rd", "password"),
        ("redis://:{}@localhost", "hunter", "password"),
        ("DB_PASSWORD={}\nDB_PORT=5432", "swordfish", "password"),
        ('{{"password": "{}"}}', "swordfish", "password"),
        ("Server=db;Pwd={};User=sa", "Tr0ub4dor", "password"),
        ("?token=1&password={}", "Tr0ub&dor", "password"),
        ("My password is {}.", "hunter22", "password"),
        ("aws_secret_access_key = {}", "wJal/" + RANDOM[:35], "secret"),
        ("client_secret: '{}'", RANDOM[:20], "secret"),
        ("/hook?token={}&page=2", "9f86d081884c7d659a2feaa0c55ad015", "secret"),
    ],
)
def test_a_secret_is_masked_once_and_nothing_around_it(around, secret, kind):
    masked = mask(around.format(secret))
    assert masked == (around.format(f"[masked {kind.replace('_', ' ')}]"), {kind: 1})
    assert mask(masked.text) == (masked.text, {})


@pytest.mark.parametrize(
    "text",
    [
        "Commit 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b, order 2e318d8b-9b2d-44a0-a920-ec53a4b2188e.",
        "sha256: 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
        "The secret: patience. The key is practice. My password is wrong, and the password is case-sensitive.",
        "The password is 8-character at least. Password: required. A boarding pass: LH1234.",
        "task-management-and-risk-assessment-framework-2026 and sk-learn-is-a-nickname-of-scikit-learn",
        "password = request.form['password']; token = tokenizer.eos_token2; secret = get_secret(name2)",
        "def login(password: str, token: Optional[str] = None): connect(password=password, token=auth_token_v2)",
        'API_KEY=your_api_key_here_123 TOKEN=${GITHUB_TOKEN} PASSWORD=$DB_PASS password="<password>"',
        "max_tokens=4096, token: 12345678901, nextPageToken: CgwI2v3b9XmQ7Rk2Vb9",
        "https://example.org:8080/a@b ssh://git@example.org:22/x postgres://user:password@host/db",
        "The bearer responsibilities are listed. PWD=/home/tove/work2",
        f"The file begins with {BEGIN} and ends with {END}.",
        "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIq7Rk2Vb9Xm4Tz8Lw1Nc6Hd3Jf5Gs0Py",
    ],
)
def test_talk_code_hashes_and_ids_stay(text):
    assert mask(text) == (text, {})


@pytest.mark.parametrize("unit", ["sk-", "eyJ", "://a:", "token=", "password='", "bearer ", BEGIN, "a", "token=a_"])
def test_long_repetitions_end(unit):
    """Quadratic time would take minutes, and so meet the suite's time limit."""
    text = unit * (100_000 // len(unit))
    assert len(mask(text).text) <= 3 * len(text)


def test_text_and_title_are_masked_by_default_and_ids_do_not_depend_on_it(tmp_path):
    path = write(tmp_path / "c.json", [chatgpt("c", f"Why is {KEY} refused?", "It expired.", title=f"Key {KEY}")])
    masked, plain = messages(read_all(path)), messages(read_all(path, mask_secrets=False))
    assert [(each.text, each.title, dict(each.masked)) for each in masked] == [
        ("Why is [masked api key] refused?", "Key [masked api key]", {"api_key": 2}),
        ("It expired.", "Key [masked api key]", {}),
    ]
    assert KEY in plain[0].text
    assert [each.source_id for each in masked] == [each.source_id for each in plain]


def test_facts_metadata_and_reasons_are_masked(tmp_path):
    memory = {"id": "1", "memory": f"Uses {KEY}", "metadata": {"api_key": RANDOM, "nested": {"password": "swordfish"}}}
    table = f"subject,attribute,value,valid_from\nRouter,password,swordfish,\nA,b,c,{KEY}\n"
    records = read_all(write(tmp_path / "m.json", [memory]), write(tmp_path / "f.csv", table))
    assert [dict(each.masked) for each in of(Fact, records)] == [
        {"api_key": 1, "secret": 1, "password": 1},
        {"password": 1},
    ]
    assert len(records) == 3
    assert RANDOM not in repr(records)
    assert "swordfish" not in repr(records)


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        ("export DB_PASSWORD={}", "correct_horse_battery"),
        ("password: {}", "Summer.Rain2024"),
        ("password={}", "Tr0ub4dor(3"),
        ("postgres://app:{}@db.local/x", "Pa/ss9word"),
        ("https://u:{}@host/x", "your9Secret"),
        ("OPENAI_KEY={}", "9f8a7b6c5d4e3f2a1b0c9d8e7f6a5b4c"),
        ("https://host/x?a=1&sig={}&b=2", "9f8a7b6c5d4e3f2a1b0c"),
        ("curl -s -u bob:{} https://host", "Hunter2xyz"),
    ],
)
def test_passwords_that_look_like_code_or_paths(text, secret):
    assert mask(text.format(secret)).text in (text.format(f"[masked {kind}]") for kind in ("password", "secret"))
    assert not mask("See http://host:8080/users/@tove").counts
