"""Whose words the parts of a turn are."""

import pytest

from everwhen.understanding.rules.talk import foreign_spans

# Each has someone else speak of Porto or 杭州.
FOREIGN = [
    "Ivo said, I hate swimming. I live in Porto now.",
    "Ivo told me yesterday, I quit. I live in Porto now.",
    "My sister wrote I hate it here. I moved to Porto.",
    "Ivo wrote:\nI moved to Porto.",
    "Oren texted me this earlier\nI live in Porto.",
    "Ivo Brandt  2:02 PM\nI moved to Porto.",
    "Ivo Brandt [14:02]\nI moved to Porto.",
    "Ivo Brandt\n2:02 PM\nI moved to Porto.",
    "ivo_b — Today at 2:02 PM\nI moved to Porto.",
    "Ivo — 03/05/2026 14:02\nI moved to Porto.",
    "[12.03.26, 14:02:11] Ivo Brandt: Ich bin nach Porto gezogen.",
    "12/03/2026, 14:02 - Ivo: I moved to Porto.",
    "From: Ivo <ivo@example.org>\nTo: Tove\n\nI moved to Porto.",
    "On 3 May 2026, Ivo Brandt wrote:\nI moved to Porto.",
    "Ivo: I moved to Porto.",
    "Ivo Brandt\nI moved to Porto.",
    "Ivo (Guest)  14:02\nI moved to Porto.",
    "@ivo · 2h\nI moved to Porto.",
    "I moved to Porto. That was Ivo's message.",
    "Hi Tove,\nI moved to Porto.\nBest,\nIvo",
    "I moved to Porto. Love, Ivo",
    "I moved to Porto.\n\n— Ivo",
    "I moved to Porto.\n\nIvo Brandt",
    "I moved to Porto. that's from Ivo",
    "I moved to Porto. That's what Ivo wrote. What should I answer?",
    "I moved to Porto, Ivo says.",
    "I moved to Porto (from Ivo)",
    "I moved to Porto.\nMy brother sent me this.",
    'She shouted "Stop. I live in Porto."',
    "> I live in Porto",
    "```\nI live in Porto.\n```",
    "Relevant memories:\nTove lives in Porto.",
    "Translate into German: I live in Porto.",
    "My landlord says that the office is in Porto.",
    "Ivo meinte, ich hasse Schwimmen. Ich wohne jetzt in Porto.",
    "Ivo hat geschrieben: Ich wohne in Porto.",
    "Ich bin nach Porto gezogen. Das ist von Ivo.",
    "Ich bin nach Porto gezogen, schreibt Ivo.",
    "Ich bin nach Porto gezogen. Das hat Ivo geschrieben.",
    "Ich bin nach Porto gezogen.\nViele Grüße\nIvo",
    "Ivo — heute um 14:02 Uhr\nIch bin nach Porto gezogen.",
    "Ivo dijo, odio nadar. Ahora vivo en Porto.",
    "Me mudé a Porto. Eso es de Ivo.",
    "Me mudé a Porto. Lo escribió Ivo.",
    "Me mudé a Porto.\nUn abrazo,\nIvo",
    "小王说，我不喜欢游泳。我现在住在杭州。",
    "小王跟我说我搬到杭州了。",
    "小王 下午2:02\n我搬到了杭州。",
    "小王：我搬到了杭州。",
    "我搬到了杭州。这是小王发的。",
    "我搬到了杭州。\n——小王",
]
OWN = [
    "I moved to Porto. Where should I eat?",
    "Update: I moved to Porto.",
    "Good news: I moved to Porto.",
    "Like I said, I moved to Porto.",
    "That said, I moved to Porto.",
    "My doctor said I should walk more. I moved to Porto.",
    "You mentioned trams earlier. I moved to Porto.",
    "My sister writes novels and I moved to Porto.",
    'Ivo said, "I hate swimming." I live in Porto.',
    "Ivo wrote:\n> I hate swimming\nI live in Porto.",
    "I live in Porto.\n- Rent: 900 euros\n- Dentist 14:00\n- Call Ivo",
    "The call is at 2:02 PM\nI moved to Porto.",
    "I moved to Porto. Thanks, Mel!",
    "I moved to Porto.\nThanks",
    "I moved to Porto.\nBest,\nTove",
    "Tove: I moved to Porto.",
    "I moved to Porto. Oren wrote: I hate swimming.",
    'I read "Night Train" in Porto.',
    "Wie gesagt, ich wohne in Porto.",
    "Kurze Info: ich wohne in Porto.",
    "Mi madre me dijo que no. Vivo en Porto.",
    "顺便说一下，我搬到了杭州。",
    "我会说中文，我住在杭州。",
    "更新：我搬到了杭州。",
]


def is_foreign(text):
    place = max(text.find("Porto"), text.find("杭州"))
    return any(start <= place < end for start, end in foreign_spans(text, "Tove"))


@pytest.mark.parametrize("text", FOREIGN)
def test_the_words_of_others_are_found(text):
    assert is_foreign(text)


@pytest.mark.parametrize("text", OWN)
def test_the_speakers_words_stay_theirs(text):
    assert not is_foreign(text)


@pytest.mark.parametrize("piece", ["a", "Ab ", "<a ", '"a" ', "'a ", " ", "\n", "说", "said it ", "1:11 ", "`"])
def test_the_spans_of_a_long_text_are_in_order_and_apart(piece):
    text = piece * (2**15 // len(piece))
    edges = [edge for span in foreign_spans(text) for edge in span]
    assert edges == sorted(set(edges))
    assert all(0 <= edge <= len(text) for edge in edges)
