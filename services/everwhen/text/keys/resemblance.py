"""Whether two entity keys might name one thing. The answer is a ground for a merge proposal, never for a merge."""

import re

from everwhen.text.keys.characters import HAN

_LONGEST_KEY = 120
# Shorter words are one letter away from too many others: Roman and Oman, Maria and Marta.
_SHORTEST_MISSPELT = 6
_NUMBER = re.compile(r"[0-9]+|(?<= )(?:[ivx]{1,5}|[a-z])\Z|[+#]+|[零一二三四五六七八九十]+(?=[号期楼厂部组])")
_UMLAUT = re.compile("(?<=[aou])e")
_CHINESE = re.compile(f"[{HAN}]+")
_CHINESE_ADDRESS = re.compile(r"[小老](.)|(.)(?:总|先生|女士|老师|经理|医生|教授)")
_LABEL = re.compile(
    r"\A(?:(?:the|der|die|das|el|la|los|las|mr|mrs|ms|dr|prof|herr|frau|sr|sra|senor|senora|don|dona"
    r"|project|projekt|proyecto|firma|empresa) )+|(?: (?:project|projekt|se|co|company|group|gruppe))+\Z"
)
_LINKS = frozenset({"of", "and", "for", "&", "und", "fur", "von", "de", "del", "la", "y"})


def likeness(a: str, b: str) -> str | None:
    """A short reason why two different entity keys might be one entity, or None. Their order does not matter."""
    if a == b or max(len(a), len(b)) > _LONGEST_KEY or _NUMBER.findall(a) != _NUMBER.findall(b):
        return None
    short, long = sorted((_LABEL.sub("", a), _LABEL.sub("", b)), key=lambda core: (len(core), core))
    if len(short) < 2:
        return None
    if short == long:
        return "one has a title or label that the other lacks"
    if _CHINESE.fullmatch(short + long):
        return _chinese_likeness(short, long)
    if short.replace(" ", "") == long.replace(" ", ""):
        return "spaced differently"
    if len(short) > 3 and _UMLAUT.sub("", short) == _UMLAUT.sub("", long):
        return "ue for ü, oe for ö or ae for ä"
    return _likeness_of_words(short.split(), long.split())


def likeness_buckets(key: str) -> list[str]:
    """Blocking keys: two keys that have a `likeness` share at least one, so only a bucket's members need comparing."""
    core = _LABEL.sub("", key) if len(key) <= _LONGEST_KEY else ""
    words = core.split()
    if not words:
        return []
    squeezed = _UMLAUT.sub("", "".join(words))
    buckets = [f"={squeezed}", f"={''.join(words)}"]
    if _CHINESE.fullmatch(core):
        buckets += [f"<{core[:2]}", f"姓{_addressed_surname(core) or core[0]}"]
    else:
        buckets += [f"={_UMLAUT.sub('', word)}" for word in (words[0], words[-1])]
        if len(words) > 1:
            buckets.append(f"={_initials(words)}")
        elif len(core) >= _SHORTEST_MISSPELT:
            buckets += [f"<{core[:3]}", f">{core[-3:]}"]
    numbers = ",".join(_NUMBER.findall(key))
    return list(dict.fromkeys(bucket + numbers for bucket in buckets))


def _likeness_of_words(few: list[str], many: list[str]) -> str | None:
    if not few or not many:
        return None
    if len(few) == 1 and len(many) > 1:
        if len(few[0]) > 2 and few[0] == _initials(many):
            return "initials"
        if len(few[0]) > 2 and len(many) <= 3 and few[0] in (many[0], many[-1]):
            return f"one is the other's {'first' if few[0] == many[0] else 'last'} name"
    elif len(few) == len(many):
        if len(few) == 2 and few == many[::-1]:
            return "the same words in another order"
        differing = [(x, y) for x, y in zip(few, many, strict=True) if x != y]
        if len(differing) == 1:
            x, y = differing[0]
            if len(few) > 1 and x == y[0] and few[-1] == many[-1]:
                return "initials"
            # A shared word is evidence of its own, so the other may be shorter: Jon Berger and John Berger.
            if len(x) >= (_SHORTEST_MISSPELT if len(few) == 1 else 3) and len(y) > 3 and _is_one_slip(x, y):
                return "spelt almost alike" if len(few) > 1 or x[:3] == y[:3] or x[-3:] == y[-3:] else None
    elif len(few) == 2 and len(many) == 3 and few == many[::2]:
        return "one has a middle name"
    elif len(few) > 1 and few == many[: len(few)] and len(many) == len(few) + 1:
        return "one is the start of the other"
    return None


def _chinese_likeness(short: str, long: str) -> str | None:
    if long.startswith(short) and len(long) >= len(short) + 2:
        return "one is the start of the other"
    for address, name in ((short, long), (long, short)):
        if len(name) <= 3 and not _addressed_surname(name) and _addressed_surname(address) == name[0]:
            return "one is a form of address for the other's surname"
    return None


def _addressed_surname(name: str) -> str:
    address = _CHINESE_ADDRESS.fullmatch(name)
    return address[1] or address[2] if address else ""


def _initials(words: list[str]) -> str:
    return "".join(word[0] for word in words if word not in _LINKS)


def _is_one_slip(a: str, b: str) -> bool:
    """Whether one letter was added, dropped or changed, or two neighbours were swapped."""
    shared = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    a, b = a[shared:], b[shared:]
    return a[1:] in (b, b[1:]) or a == b[1:] or (a[:2] == b[1::-1] and a[2:] == b[2:])
