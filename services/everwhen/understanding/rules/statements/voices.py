"""Finds the parts of a text that are not its speaker's own words. A pasted message may be in any of the languages."""

import re
from collections.abc import Iterator

from everwhen.text.names import english, german, spanish
from everwhen.text.names.known import FIRST_NAMES
from everwhen.text.names.words import listed
from everwhen.understanding.rules.statements.language import words

Span = tuple[int, int]
# Takes the place of each character that is set off.
QUOTED = "\ufffc"

_LONGEST_TITLE = 6  # in words
_NEAR = 60
_BLOCK = re.compile(
    r"(```|~~~|\"\"\"|''').*?(?:\1|\Z)|<([^\W\d][\w:.-]{0,40}+)(?:\s[^<>]{0,300}+)?(?<!/)>.*?(?:</\2\s*+>|\Z)"
    r"|<(?:!--|\||<).*|\[(?P<label>(?i:[\w ]{0,20}(?:memor|context|system|inst|quote|recall)\w{0,8}))[^\]\n]{0,40}\]"
    r".*?(?:\[/(?P=label)\]|\Z)",
    re.DOTALL,
)
# A closing tag that nothing opened, a quoted line, a line of code, and code within a line.
_MARKED = re.compile(r"\A(?s:.*)</[\w:.-]{1,40}>|^(?: *+>|\S++ = |.*?(?:[{}]|[=!]=|=>|\w\(\))).*|`[^`\n]*+`", re.M)
_QUOTATION = re.compile(
    r"(?<!\d)\"[^\"]*+\"?|“[^”“]*+[”“]?|„[^“”\"]*+[“”\"]?|«[^»]*+»?|»[^«]*+«?|「[^」]*+」?|『[^』]*+』?"
    r"|(?<!\w)['‘](?=\w)(?:[^'’\n]|['’](?=\w)){1,400}+['’]"
)
_I = r"(?:\b(?:i|my|we|our|ich|mein\w{0,2}|wir|bin|yo|mi|me|nos|soy|vivo|trabajo|tengo|estoy)\b|我)"
_SPEECH = re.compile(rf"(?i)[.!?。！？\n是]|{_I}|\b(?:is|are|ist|es)\b")
_NAME = r"(?-i:[A-ZÀ-Þ][\w'’.-]{1,30}+(?: (?:van |von |de )?[A-ZÀ-Þ][\w'’.-]{0,30}+){0,2})"
_WHO = rf"(?P<who>{_NAME}|[\u4e00-\u9fff]{{2,4}}|@?[a-z][a-z0-9_.#-]{{1,31}}+|\+\d[\d ]{{6,18}})"
_SOMEONE = rf"(?:{_NAME}|(?:my|our|meine[rm]?|mi) \w+(?: {_NAME})?|him|her|ihm|ihr|él|ella)"
_DAY = r"(?:[\d./年月日-]{4,11}|today|yesterday|heute|gestern|hoy|ayer|[今昨]天|\w{2,6}(?:day|tag)|\w{3} \d\d?\w{0,2})"
_STAMP = (
    rf"[\[(]?(?:{_DAY},? ?(?:at |um |a las )?){{0,2}}(?:[上下]午|晚上)? ?\d\d?:\d\d(?::\d\d)?"
    rf"(?:\s?(?:[ap]\.? ?m\.?|Uhr))?(?:, {_DAY})?[\])]?"
)
_OPENS = r"(?:^|(?<=[.!?] )|(?<=[。！？(（]))"
_SAID = (
    r"(?:\b(?<!\bi )(?<!\bwe )(?<!'ve )(?<!that )(?<!being )(?<!just )(?<!wie )(?<!ehrlich )(?<!ich )(?<!kurz )"
    + words("""said says wrote writes texted messaged e?mailed replied answered posted commented tweeted told tells
        claims announced was_like sagte? meinte? schrieb schreibt antwortete? erzählte? postete gesagt geschrieben
        geantwortet gemeint dijo dice escribió escribe respondió contestó comentó contó ha_dicho ha_escrito""")
    + r"\b|[跟和对]我[说讲]|(?<![我你来再虽话小者般实单如会能地的一么以])说道?|写道|告诉我|发消息|回复我)"
)
_SENT = r"(?:sent|forwarded|shared|geschickt|gesendet|weitergeleitet|mandó|envió|reenvió|mandado|enviado)"
_MESSAGE = words("message text e?-?mail note reply letter post dm nachricht sms antwort brief mensaje correo carta")
_REGARDS = words(r"""(?:\w+_)?regards best(?:_wishes)? all_the_best cheers sincerely yours(?:_\w+)? love hugs take_care
    (?:\w+_){0,2}gr(?:ü|u)(?:ß|ss)(?:en?)? lg vg mfg bis_bald deine? (?:un_)?(?:saludo|abrazo|beso)s? atentamente
    con_cariño 此致 敬礼 祝好""")
_GREETING = re.compile(rf"(?im)^(?:hi|hey|hello|dear|hallo|liebe|hola|querid|estimad)\w{{0,2}} {_NAME}[,:!]")
# What stands before a colon or a time, or on a line of its own, and is nobody's name.
_LABELS = listed("""edit background context question goal correction change fact important problem situation status tl
    wichtig hintergrund aviso actualización importante recuerda pregunta contexto corrección novedad 注意 提醒 更新 通知
    好消息 备注 对了 记住 更正 背景 问题 补充 另外 谢谢 user nutzer usuario 用户""").union(
    *(each.WORDS.stop_words | each.WORDS.never_names | each.WORDS.openers for each in (english, german, spanish))
)
_FIRST_NAME = f"(?P<who>{'|'.join(sorted(FIRST_NAMES))})"
_INDIRECT = r"(?:i|we|ich|wir) (?:\w*ould|soll\w*|muss|müsse\w*|need\w*|must|was|were|had|can|might)\b|(?:me|my|nos)\b"
_TO_ME = "(?: to)?(?: me| us| mir| uns)?"

# After these, the rest of the turn is someone else's.
_AFTER = (
    # The header of a chat message or of an e-mail, a speaker's label in a transcript, and the start of a letter.
    rf"^[*\[]{{0,2}}{_WHO}(?: \(?\w+)?[^\w\n]{{1,6}}{_STAMP}(?=[^\w\n]{{0,3}}(?:\n|{_I})|:)",
    rf"^(?=@|(?-i:[A-Z]\w+ [A-Z])){_WHO}(?:[^\w\n]{{1,4}}(?:{_DAY}|@\w+|\d+ ?\w+(?: ago)?)){{0,2}}(?=\n{_I})",
    rf"^\W?{_STAMP}(?:[ -]{{0,3}}{_WHO}(?: \w+)?[:：]| ?(?=\n))",
    rf"{_OPENS}[*\[]{{0,2}}{_WHO}[*\]]{{0,2}}(?: \([^()\n]{{1,30}}\))?[:：](?=\n?[^\n]{{0,200}}?{_I})",
    rf"^{_FIRST_NAME}:|^(?:from|von|de|发件人|subject|betreff|asunto|主题) ?[:：]|^\W?forwarded|mensaje reenviado"
    rf"|(?:forwarded|original|weitergeleitete|ursprüngliche) (?:message|nachricht)|^(?:亲爱|尊敬)的"
    rf"|^(?:dear|lieber?|sehr geehrter?|querid[oa]|estimad[oa]) {_NAME}[,:!\n]",
    # Direct speech without quotation marks.
    rf"{_SAID}(?:[^.!?。！？\n:：]{{0,60}}[:：](?!\d)|(?: [\w']+){{0,3}} ?(?=\n)|{_TO_ME} ?(?={_I})(?!{_INDIRECT})"
    rf"|(?: [\w']+){{0,3}}[,，] ?+(?!(?:dass|that|que|and|but|so|which|er|sie|es)\b|[他她]|{_INDIRECT}))",
    # Material to work on, and recalled memory.
    r"\b(?:translate|proofread|summari[sz]e|rewrite|rephrase|reply to|the following|übersetze?|korrigiere?|folgende\w?"
    r"|traduce|corrige|siguiente)\b[^.!?\n:]{0,60}[:\n]|(?:翻译|润色|改写|以下|如下)[^。！？\n：]{0,20}[：:\n]"
    r"|\b(?:(?:recalled|relevant|retrieved|stored|saved|known) (?:memor(?:y|ies)|facts|context)|(?:relevante"
    r"|gespeicherte) erinnerung\w*|(?:recuerdos?|memorias?) (?:relevantes?|guardad\w+))\b|相关记忆|检索到",
)
# Indirect speech ends with its sentence.
_SENTENCE = (
    rf"{_SAID}{_TO_ME}[,，]? ?(?=(?:that|dass|que|he|she|they|the|it|er|sie|es)\b|{_I}|[他她])",
    r"\b(?:according to|laut|según|you (?:told me|noted|mentioned|remembered)|(?:from|in) your (?:notes|memory|records)"
    r"|du (?:sagtest|meintest)|dijiste|mencionaste)\b|根据你的|你(?:之前|上次|刚才)?(?:提到|记|说过)",
)
# A signature, and a source that is named after its words.
_BEFORE = (
    rf"{_OPENS}(?:{_REGARDS}[,，!]?\s{{1,4}}|(?:thanks|danke|gracias)[,!]?\n|(?:[–—~]{{1,2}} ?|--? ??(?<!^- )"
    rf"|(?<=[.!。\n]\n))(?=.{{2,40}}\Z))(?=(?-i:[^a-z])){_WHO}[.。 x]{{0,4}}$",
    rf"\s[-–—] ?{_FIRST_NAME}(?: {_NAME})?\.?\Z|\((?:from|von|de|via) {_NAME}\)|(?:[,，(–—-]|{_OPENS}) ?"
    rf"(?:(?:{_SOMEONE} |he |she |[\u4e00-\u9fff]{{1,4}}){_SAID}的?|(?:{_SAID}|según|laut) {_SOMEONE}){_TO_ME}"
    r"(?: \w+day)?(?:[.)。）]|\Z)",
)
# A remark on whose words these are may point either way.
_AROUND = (
    rf"\b(?:th(?:at|is)(?: {_MESSAGE})?(?:['’]?s| is| was| came)|das(?: hier)? (?:ist|war|kam|stammt)|est?o (?:es|era))"
    rf" (?:(?:an?|eine?|una?) {_MESSAGE} )?(?:from|von|de) {_SOMEONE}|{_OPENS}{_MESSAGE} (?:from|von|de) {_SOMEONE}"
    rf"|{_MESSAGE}(?: i got)? (?:from|von|de) {_SOMEONE}(?=[:\n])|(?:not my|{_NAME}) words\b|原话"
    rf"|th(?:at|is)(?:'s| was| is) (?:{_NAME}(?: {_MESSAGE}|, not me)|(?:sent|written) by)|\^ ?from {_NAME}",
    rf"(?:{_SAID}|(?<!\bi ){_SENT}){_TO_ME} (?:this(?! week| month| year| morning)|esto|that(?=[.)]|\Z))"
    rf"|(?:th(?:at|is)(?:['’]s| is) what|(?:das|dies) (?:hier )?hat|est?o (?:es lo que|me|lo)|^lo|\. lo) "
    rf"(?:\w+ ){{0,4}}(?:{_SAID}|{_SENT})|\bdas (?:schrieb|schreibt|sagte?) {_SOMEONE}|\b(?:got|received) this"
    r"(?: from|[:\n])|给我(?:发|写|转发?)[了的来]|(?:[发写转说]|发来|发给我)的(?:消息|话)?(?=[。）：\n]|\Z)",
)
_CUES = [
    (re.compile(cue, re.IGNORECASE | re.MULTILINE), reach)
    for reach, cues in {"after": _AFTER, "sentence": _SENTENCE, "before": _BEFORE, "around": _AROUND}.items()
    for cue in cues
]
_SENTENCE_END = re.compile(r"[.!?](?=\s)|[。！？\n]|\Z")
_SET_OFF = re.compile(f"{QUOTED}+")
_QUOTED_NEXT = re.compile(rf"\s{{0,9}}{QUOTED}")


def foreign_spans(text: str, speaker: str = "") -> list[Span]:
    """The spans of quotations, reported speech, pasted messages, code and recalled memory, in order and apart.

    Lists, questions and quoted titles are the speaker's own, as is what stands under their name. Takes linear time.
    """
    for pattern in (_BLOCK, _MARKED, _QUOTATION):
        text = pattern.sub(_set_off, text)
    spans: list[Span] = []
    for start, end in sorted([*(found.span() for found in _SET_OFF.finditer(text)), *_attributed(text, speaker)]):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        elif start < end:
            spans.append((start, end))
    return spans


def _set_off(found: re.Match[str]) -> str:
    may_be_title = found.re is _QUOTATION and found.start() and found.string[found.start() - 1] != "\n"
    is_title = may_be_title and len(found[0].split()) <= _LONGEST_TITLE and not _SPEECH.search(found[0])
    return found[0] if is_title else QUOTED * len(found[0])


def _attributed(text: str, speaker: str) -> Iterator[Span]:
    own = set(speaker.lower().split())
    start = greeting.start() if (greeting := _GREETING.search(text)) else 0
    for cue, reach in _CUES:
        end = 0
        for found in cue.finditer(text):
            who = (found.groupdict().get("who") or "").lower().rstrip(".").split()
            if found.end() <= end or (who and (who[0] in own or _LABELS.issuperset(who))):
                continue
            # Next to a quotation, the cue is about that alone.
            near = text[max(0, found.start() - _NEAR) : found.end() + _NEAR] if reach in ("before", "around") else ""
            if not who and (QUOTED in near or _QUOTED_NEXT.match(text, found.end())):
                continue
            if reach == "sentence":
                end = next(_SENTENCE_END.finditer(text, found.end())).end()
            else:
                end = found.end() if reach == "before" else len(text)
            if reach in ("after", "sentence") or text.startswith((":", "："), found.end()):
                yield found.start() if who else found.end(), end
            else:
                yield start if start < found.start() else 0, end
