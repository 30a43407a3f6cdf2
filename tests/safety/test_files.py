"""A file is read rightly or refused with its cause."""

import gzip
import json
import time
import zipfile

import pytest
from tests.importers.support import SAMPLES, chatgpt, lines, messages, of, read_all, texts, write, zipped

from everwhen import InvalidArgumentError
from everwhen.importers.loading.choices import Choices
from everwhen.importers.loading.loader import Loader
from everwhen.importers.loading.report import Report
from everwhen.importers.records import Fact, Skipped, Unreadable, Warned

HEADER = "subject,attribute,value,valid_from\n"
WORDS = {
    "gbk": ("张伟", "城市", "北京", "我下周三去上海开会，记得订酒店。"),
    "gb18030": ("王芳", "过敏", "花生", "客户对花生过敏，预算为€500。"),
    "cp1252": ("Jürgen Müller", "Straße", "Königsallee", "Frau Schäfer sagt „Gruß“ – die Gebühr ist 50 €."),
    "latin-1": ("José Muñoz", "ciudad", "Málaga", "¿Cuándo es la reunión? Mañana a las tres."),
    "utf-16": ("张伟", "城市", "北京", "我下周三去上海开会，记得订酒店。"),
    "utf-16-le": ("Jörg", "city", "Köln", "Grüße an Jörg in Köln, bis nächste Woche."),
    "utf-16-be": ("Иван", "город", "Москва", "В среду еду в Казань на встречу."),
}


@pytest.fixture
def table(tmp_path):
    return lambda content, **options: read_all(write(tmp_path / "facts.csv", content), **options)


def values(records):
    return [each.value for each in of(Fact, records)]


def load(space, path, **choices):
    report, chosen = Report(), Choices(**choices)
    Loader(space, chosen, report).load(read_all(path, **vars(chosen.options)))
    return report


@pytest.mark.parametrize("encoding", WORDS)
def test_a_table_and_a_note_are_read_as_they_were_written(table, tmp_path, encoding):
    *parts, sentence = WORDS[encoding]
    for before in (0, 300):
        text = HEADER + "Acme,risk level,high,2026-03-01\n" * before + ",".join(parts) + ",2026-03-01\n"
        fact = of(Fact, table(text.encode(encoding)))[-1]
        assert [fact.subject, fact.attribute, fact.value] == parts
    records = read_all(write(tmp_path / "note.txt", f"{sentence}\r\n".encode(encoding)))
    assert (texts(records), len(of(Warned, records))) == ([sentence], not encoding.startswith("utf"))


@pytest.mark.parametrize(("encoding", "word"), [("gbk", "陈静"), ("gbk", "高"), ("cp1252", "ação"), ("cp1252", "it’s")])
def test_one_word_is_read_rightly_or_refused(table, encoding, word):
    records = table(f"{HEADER}Anna,city,{word},\n".encode(encoding))
    assert values(records) == [word] or ["--encoding" in each.reason for each in records] == [True]


@pytest.mark.parametrize("encoding", ["gbk", "cp1252", "utf-8"])
def test_the_first_word_beyond_ascii_may_come_after_megabytes(tmp_path, encoding):
    sentence = WORDS.get(encoding, WORDS["gbk"])[-1]
    chats = [chatgpt("a", "plain " * 500_000), chatgpt("b", sentence)]
    path = write(tmp_path / "c.json.gz", gzip.compress(json.dumps(chats, ensure_ascii=False).encode(encoding), 1))
    assert texts(read_all(path))[-1] == sentence


@pytest.mark.parametrize(
    ("encoding", "sentence"),
    [
        ("cp1250", "Klient ma alergię na orzechy. Budżet wynosi pięćdziesiąt tysięcy złotych."),
        ("mac-roman", "Jürgen Köhler fährt nächste Woche für zwölf Tage nach Düsseldorf."),
        ("cp850", "Jürgen Köhler fährt nächste Woche für zwölf Tage nach Düsseldorf."),
        ("big5", "我下週三去高雄開會，記得訂飯店。"),
        ("cp932", "来週の水曜日に大阪で会議があります。"),
        ("cp1251", "В среду еду в Казань на встречу."),
        ("iso8859-15", "Die Gebühr beträgt 12 €. Bitte überweisen."),
        ("cp1253", "Ο πελάτης έχει αλλεργία στα φιστίκια."),
        ("cp949", "다음 주 수요일에 부산에서 회의가 있습니다."),
    ],
)
def test_another_encoding_is_refused_until_it_is_named(tmp_path, encoding, sentence):
    write(tmp_path / "a.txt", sentence.encode(encoding))
    write(tmp_path / "b.txt", "Grüße")
    write(tmp_path / "c.py", sentence.encode(encoding))
    records = read_all(tmp_path)
    [refusal] = of(Unreadable, records)
    assert (texts(records), encoding in refusal.reason, "--encoding" in refusal.reason) == (["Grüße"], True, True)
    assert texts(read_all(tmp_path, encoding=encoding)) == [sentence, "Grüße"]


@pytest.mark.parametrize("name", ["klingon", "base64", "", "idna"])
def test_a_name_that_is_no_encoding_is_refused(name):
    with pytest.raises(InvalidArgumentError, match="--encoding"):
        Choices(encoding=name)


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("city", ["Köln", "北京", "Москва"])
def test_one_stray_byte_does_not_garble_the_rest_of_utf_8(table, mark, city):
    content = mark + f"{HEADER}Tove,city,{city},\n".encode() + b"Oren,drink,caf\xe9,\n"
    [refusal] = table(content)
    assert "mixes encodings" in refusal.reason
    fact, refusal = table(content, encoding="utf-8")
    assert (fact.value, refusal.position.line, "not UTF-8" in refusal.reason) == (city, 3, True)


def test_control_characters_do_not_hide_a_note(tmp_path):
    text = "The build log said \x1b[31mfailed\x1b[0m"
    assert texts(read_all(write(tmp_path / "a.txt", text))) == [text]


@pytest.mark.parametrize(("encoding", "name"), [("gbk", "会议记录"), ("utf-8", "Büro"), ("cp850", "Grüße aus Köln")])
def test_a_note_in_a_zip_keeps_its_name(tmp_path, encoding, name):
    raw = name.encode(encoding)
    content = zipped({f"{'X' * len(raw)}.txt": "A note"}, zipfile.ZIP_STORED).replace(b"X" * len(raw), raw)
    assert [each.title for each in messages(read_all(write(tmp_path / "notes.zip", content)))] == [name]


@pytest.mark.parametrize(
    ("header", "said"),
    [
        ("subject,attribute,valid_from", "columns 'subject', 'attribute', 'valid_from' in line 1, and lacks value:"),
        ("My facts\nName;Property;Value", "columns 'Name', 'Property', 'Value' in line 2, and lacks subject, attr"),
        ("Conversation,Time,Author", "columns 'Conversation', 'Time', 'Author' in line 1, and lacks message,"),
        ("主语,属性,值", "columns '主语', '属性', '值' in line 1, and lacks subject, attribute, value:"),
    ],
)
def test_a_table_with_other_columns_is_told_what_it_has_and_needs(table, tmp_path, header, said):
    [refusal] = table(f"{header}\na,b,c\n")
    assert (type(refusal), said in refusal.reason) == (Unreadable, True)
    assert said in of(Skipped, read_all(tmp_path))[0].reason


@pytest.mark.parametrize(
    ("row", "cause"),
    [("Tove,pet,cat,46082", "serial number"), ("Tove,pet,cat,46082.5", "serial number"), ("Tove,pet,,", "no value")],
)
def test_a_table_of_bad_rows_gives_each_cause_and_no_guess(table, row, cause):
    records = table(f"{HEADER}{row}\n{row}\n")
    assert [(type(each), each.position.line, cause in each.reason) for each in records] == [
        (Unreadable, line, True) for line in (2, 3)
    ]


def test_a_header_alone_is_called_that(table):
    assert [each.reason for each in table(HEADER)] == ["has a header and no rows"]


@pytest.mark.parametrize(
    "content",
    [
        *(f"{HEADER}A,pet,cat,2026-03-14\nB,pet,dog,{cut}".encode() for cut in ("2026-03-1", "2026-03", "2026")),
        b'subject,attribute,value\n"A","pet","cat"\n"B","pet","do',
        "subject,attribute,value\n张,pet,cat\n李,city,北京".encode()[:-1],
    ],
)
def test_a_last_cell_that_is_plainly_cut_is_not_stored(table, content):
    fact, refusal = table(content)
    assert (fact.value, type(refusal), "cut off" in refusal.reason) == ("cat", Unreadable, True)


@pytest.mark.parametrize(("last", "doubtful"), [("Hamb", True), ("", True), ("Graz", False), ('"Linz"', False)])
def test_a_last_cell_that_may_be_cut_is_pointed_out(table, last, doubtful):
    records = table(f"subject,attribute,value,note\nA,city,x,Graz\nB,city,y,{last}")
    assert values(records) == ["x", "y"]
    assert any("may have been cut off" in each.reason for each in of(Warned, records)) == doubtful


@pytest.mark.parametrize("name", ["chat.html", "chat (1).html"])
def test_chatgpts_page_points_to_the_export(tmp_path, name):
    page = f"<html><head><title>ChatGPT Data Export</title><script>var jsonData = {json.dumps([chatgpt('a', 'Hi')])}"
    [refusal] = read_all(write(tmp_path / name, page))
    assert (type(refusal), "zip" in refusal.reason, "conversations.json" in refusal.reason) == (Unreadable, True, True)


def mem0_page(first, size, total):
    results = [{"id": f"{number:036}", "memory": f"Memory {number}"} for number in range(first, first + size)]
    return {"count": total, "next": "https://mem0.example/?page=2", "previous": None, "results": results}


def test_mem0s_pages_say_how_many_are_missing(tmp_path):
    [warning] = of(Warned, read_all(write(tmp_path / "one.json", mem0_page(0, 100, 950))))
    assert "850 of 950 memories are missing" in warning.reason
    write(tmp_path / "two.jsonl", lines(mem0_page(0, 100, 950), mem0_page(100, 830, 950)))
    assert "20 of 950" in of(Warned, read_all(tmp_path))[0].reason
    write(tmp_path / "rest.json", mem0_page(930, 20, 950))
    assert not of(Warned, read_all(tmp_path))


@pytest.fixture
def in_zone(monkeypatch):
    def set_zone(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()

    yield set_zone
    monkeypatch.undo()
    time.tzset()


@pytest.mark.parametrize("day", ["2026-03-01", "1 March 2026"])
def test_a_memory_lasts_through_its_day_of_expiry(tmp_path, in_zone, day):
    in_zone("Asia/Tokyo")
    memory = {"id": "1", "memory": "On trial", "created_at": "2026-03-01T18:00:00Z", "expiration_date": day}
    [fact] = read_all(write(tmp_path / "m.json", [memory]))
    assert fact.valid_to.isoformat() == "2026-03-02T00:00:00+00:00"


def test_a_time_with_no_zone_is_local_and_the_report_says_so(space, tmp_path, in_zone):
    in_zone("Europe/Vienna")
    write(tmp_path / "f.csv", f"{HEADER}A,pet,cat,2026-01-05\nB,pet,dog,2026-07-05 10:00\nC,pet,ox,2026-07-05T10:00Z\n")
    write(tmp_path / "m.json", [{"role": "user", "content": "Hello", "timestamp": "2026-07-05 10:00"}])
    assert load(space, tmp_path).zones == {"this computer's local time": 3}
    assert [each.occurred_at.isoformat() for each in space.episodes()] == [
        "2026-07-05T10:00:00+02:00",
        "2026-01-05T00:00:00+01:00",
        "2026-07-05T10:00:00+02:00",
        "2026-07-05T10:00:00+00:00",
    ]


def test_copilots_times_stay_utc(space, in_zone):
    in_zone("America/Chicago")
    report = load(space, SAMPLES / "copilot/copilot-activity-history.csv")
    assert report.zones == {"UTC": report.found}
    assert {each.occurred_at.utcoffset().total_seconds() for each in space.episodes()} == {0}


@pytest.mark.parametrize("zone", ["UTC", "Europe/Vienna", "America/Chicago"])
def test_ids_are_those_of_the_first_release_in_every_zone(tmp_path, in_zone, zone):
    in_zone(zone)
    write(tmp_path / "f.csv", f"{HEADER}A,pet,cat,2026-01-05\n")
    write(tmp_path / "m.json", [{"role": "user", "content": "Hello", "timestamp": "2026-07-05 10:00"}])
    assert [each.source_id for each in read_all(tmp_path)] == [
        "openai:108a93147b5d18c3-1/7106e87e347d8295",
        "csv:0853eaf83694a662",
    ]
