import pytest

from everwhen.text.keys import mentions


@pytest.mark.parametrize(
    ("name", "naming", "others"),
    [
        ("Tove", "TOVE left|Tove's|Toves Haus|tove@x.com|tove92@x.com|chat/tove|a_tove|和Tove见面|Tové", "stove|Tovel"),
        ("Oman", "Roman went to Oman.", "Roman|Omani"),
        ("Tove Berg", "tove.berg@x.com|Tove\n Berg|ToveBerg", "Tove Bergman|Ask Tove. Berg knows."),
        ("Søren Müller", "soren muller", "Soren Miller"),
        ("O'Neill", "O’Neill|ONeill", "Neill"),
        ("Fennwerk S.L.", "Fennwerk SL pays|fennwerk s. l.", "Fennwerk slides"),
        ("Berth 14", "berth14|at Berth fourteen.|Berth 14, north", "Berth 140|Berth 14.5|Berth 15"),
        ("Berth fourteen", "Berth 14", "Berth 15"),
        ("0660 4411", "call 06604411", "0660 44112"),
        ("林岚", "我和林岚去成都|林 岚", "林海"),
        ("C", "written in C.", "C++|C#|CS"),
        ("C++", "uses C++17", "uses C"),
        ("राम", "राम घर गया", "रामायण"),
        ("...", "wait...", "wait."),
    ],
)
def test_a_name_is_found_as_whole_words(name, naming, others):
    names = mentions(name)
    assert [text for text in naming.split("|") if not names(text)] == []
    assert [text for text in others.split("|") if names(text)] == []


@pytest.mark.parametrize("name", ["", " ", "\u200b"])
def test_a_blank_name_is_in_no_text(name):
    assert not mentions(name)("Tove lives in Graz")
