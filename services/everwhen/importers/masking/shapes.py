"""Secrets that their own shape gives away: a vendor's prefix, a key's armour, a place in a URL or a header."""

import re
from collections.abc import Iterator

from everwhen.importers.masking.values import Span, is_placeholder, is_scrambled, is_unusual, looks_generated

_TOKEN = "[A-Za-z0-9_-]"
_ALNUM = "[A-Za-z0-9]"

_VENDOR_PATTERNS = {
    "api_key": (
        rf"sk-(?:ant|proj|svcacct|admin|or-v1)-{_TOKEN}{{20,}}+",  # Anthropic, OpenAI, OpenRouter
        rf"sk-(?:{_ALNUM}{{1,12}}-){{0,2}}{_ALNUM}{{20,}}+{_TOKEN}*+",
        rf"(?:[sr]k_(?:live|test)|whsec)_{_ALNUM}{{16,}}+",  # Stripe
        rf"AIza{_TOKEN}{{30,}}+|GOCSPX-{_TOKEN}{{24,}}+",  # Google
        r"(?:AKIA|ASIA)[A-Z0-9]{16}(?![A-Za-z0-9])",  # AWS
        rf"(?:gsk_|xai-|pplx-|r8_|pcsk_|nvapi-|tvly-|lin_api_|sb_secret_|lsv2_(?:pt|sk)_)"
        rf"(?=[\w-]{{0,40}}\d){_TOKEN}{{28,}}+",
        rf"SG\.{_TOKEN}{{16,32}}+\.{_TOKEN}{{30,}}+",  # SendGrid
    ),
    "token": (
        rf"gh[pousr]_{_ALNUM}{{30,}}+|github_pat_\w{{30,}}+|gl(?:pat|rt|dt)-{_TOKEN}{{20,}}+",
        rf"(?:xox[abeoprs]|xapp)-\d{_TOKEN}{{16,}}+",  # Slack
        rf"(?:hf|npm|ntn|dop_v1|shpat|shpss|sbp)_{_ALNUM}{{30,}}+|pypi-AgE{_TOKEN}{{40,}}+|dckr_pat_{_TOKEN}{{20,}}+",
        rf"(?:ya29|hvs)\.{_TOKEN}{{24,}}+|dapi[0-9a-f]{{32}}|AGE-SECRET-KEY-1[A-Z0-9]{{50,}}+",
        rf"\d{{8,10}}:AA{_TOKEN}{{32,}}+",  # Telegram
    ),
    "jwt": (rf"eyJ{_TOKEN}{{8,}}+\.{_TOKEN}{{8,}}+\.{_TOKEN}*+",),
}
_VENDORS = re.compile(
    # The second boundary is an escaped line break in pasted JSON.
    rf"(?:(?<!{_TOKEN})|(?<=\\[nrt]))(?:"
    + "|".join(f"(?P<{kind}>{'|'.join(patterns)})" for kind, patterns in _VENDOR_PATTERNS.items())
    + ")",
    re.A,
)
_SHORTEST_KEY = 20

_KEY_BEGIN = re.compile(r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----")
# The end line is optional: people paste keys in part, too.
_KEY_BODY = re.compile(
    r"(?:(?>(?:[\s>\"'+,#]|\\[nr])*)(?:[A-Za-z0-9+/=]{16,}+"
    r"|[A-Za-z0-9+/=]{4,15}(?=\.{0,3}\s*-----END)|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{0,100}+))+"
)
_KEY_END = re.compile(r"(?:[A-Za-z0-9+/=\s>\"',#.]|\\[nr]){0,200}-----END [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----")
_URL_USER = re.compile(r"://[^\s:/?#\[\]]{0,128}+:(?!\d+/[\w./~%?=&:+#,;-]*+@)(?=[^\s@]{0,256}+@)")
_URL_PASSWORD = re.compile(r"(?:[^\s/\"<>]{1,256}|[^\s@\"<>]{1,64})(?=@[\w\[])")
# Up to the URL's last "@", for a password that was not escaped.
_RAW_PASSWORD = re.compile(r"(?:(?!://|\?[a-z_]{2,20}=)\S){1,128}(?=@[\w\[])")
_PLAIN_HOST = re.compile(r"@(?:localhost|[a-z0-9-]+(?:(?:\.[a-z0-9-]+)*\.(?:[a-z]{2,}|\d+)|:\d+))(?![\w@])")
_LOGIN_WORDS = ("login", "creden", "creds", "zugangsdaten", "anmeldedaten")
_LOGIN = re.compile(
    r"(?:logins?|creden[tc]iale?s|creds|\w+daten)(?: details| data)?"
    r"(?: (?:for|to|at|für|de|del|para)(?: [\w.-]{1,40}){1,3}?)?"
    r"(?::| (?:is|are|ist|sind|lauten?|lautet|es|son):?) [\w.@+-]{1,64}+(?: ?/ ?| \| |:)([!-~]{6,128}+)",
    re.I,
)
_WEBHOOK = re.compile(r"(?:hooks\.slack\.com/services/|discord(?:app)?\.com/api/webhooks/)([\w/-]{24,}+)", re.A)
_AUTHORIZATION = re.compile(
    r"(?:\bbearer|authorization[\"']?[ \t]?[:=][ \t]?[\"']?(?:basic|token))[ \t]([A-Za-z0-9._~+/-]{12,}+=*+)", re.I
)
_COOKIES = re.compile(r"(?:ookie[\"']?\]?(?::| ?=|(?<=--cookie))| -b) ?[\"']?((?:[\w.-]{1,80}+=[^\s;\"']*+(?:; ?)?)++)")
_COOKIE = re.compile(r"(?<![\w.-])(?!domain=|path=|expires=)[\w.-]++=([^\s;]*[^\s;.,`])", re.I)


def private_keys(text: str) -> Iterator[Span]:
    done = 0
    while begin := _KEY_BEGIN.search(text, done):
        done = begin.end()
        if body := _KEY_BODY.match(text, done):
            done = (_KEY_END.match(text, body.end()) or body).end()
            yield Span(begin.start(), done, "private_key")


def vendor_keys(text: str) -> Iterator[Span]:
    # Most texts have few long words, and looking at those alone is several times faster.
    if _VENDORS.search(" ".join([word for word in text.split() if len(word) >= _SHORTEST_KEY])):
        for match in _VENDORS.finditer(text):
            yield Span(*match.span(), match.lastgroup or "token")


def in_urls(text: str) -> Iterator[Span]:
    for user in _URL_USER.finditer(text):
        match = _URL_PASSWORD.match(text, user.end())
        raw = None if match and _PLAIN_HOST.match(text, match.end()) else _RAW_PASSWORD.match(text, user.end())
        if raw and (is_scrambled(raw[0]) or (match and raw.end() > match.end() and not re.search(r'["<>]|/$', raw[0]))):
            match = raw
        if match and not is_placeholder(match[0]) and (is_scrambled(match[0]) or not re.match(r"\d+[?#,]", match[0])):
            yield Span(*match.span(), "password")


def credentials(text: str) -> Iterator[Span]:
    """In a webhook's address, in a header, and as in "my login is bob / S"."""
    # The one letter whose lower case is longer would shift the positions.
    lower = text.replace("İ", "I").lower()
    for match in _WEBHOOK.finditer(text) if "hooks" in text else ():
        yield Span(*match.span(1), "token")
    for match in _AUTHORIZATION.finditer(text) if "bearer" in lower or "authorization" in lower else ():
        value = match[1].rstrip(".")
        if not is_placeholder(value) and (looks_generated(value) or "basic " in match[0].lower()):
            yield Span(match.start(1), match.start(1) + len(value), "token")
    for header in _COOKIES.finditer(text) if "cookie" in lower or "curl " in text else ():
        cookies = _COOKIE.finditer(text, *header.span(1))
        yield from (Span(*c.span(1), "token") for c in cookies if looks_generated(c[1]) and not is_placeholder(c[1]))
    for found in (found for word in _LOGIN_WORDS if word in lower for found in re.finditer(word, lower)):
        if login := _LOGIN.match(text, found.start()):
            value = login[1].rstrip(".,;)")
            is_mixed = is_scrambled(value) or (re.search("[A-Za-z]", value) and not re.search(r"[/(\[]", value))
            if is_mixed and is_unusual(value) and not is_placeholder(value) and not value.startswith("//"):
                yield Span(login.start(1), login.start(1) + len(value), "password")
