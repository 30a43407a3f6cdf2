"""Passwords that no name announces, since a program or a function takes them by a short flag or by their position.

`-p` is a password to mysql, a port to ssh and a switch to mkdir, so each flag is listed with its programs.
"""

import re
from collections.abc import Iterator

from everwhen.importers.masking.values import FUNCTION_WORDS, Span, is_placeholder, is_scrambled, run_at

# Further arguments of the same command, which may go on in the next line.
_ARGUMENTS = r"(?:[^\n|;&`]|(?<=\\)\n){0,300}?"
_VALUE = r"""(?:"([^\n"]{3,256}+)"|'([^\n']{3,256}+)'|([^\s"'`;|\\\u3000-\u9fff\uff00-\uffef]{4,256}+|(?=[!-~]{8})))"""
_AFTER_USER = r"[\"']?[^\s:%]{1,128}+[:%]"

# By programs, what leads from one of them to the password.
_LEADS = {
    "mysql mariadb": rf"(?:-?dump|-?admin|import|check|show|sh)?(?:\.exe)?(?= ){_ARGUMENTS}\s-p(?![\d.]+:\d)",
    "7z unrar": rf"a?(?= ){_ARGUMENTS}\s-p",
    "sshpass": r" -p ?",
    "docker podman helm az oc cf": rf" (?:registry |acr )?login(?= ){_ARGUMENTS}\s-p[ =]",
    "mongo": rf"(?:sh|dump|restore|export|import)?(?= ){_ARGUMENTS}\s-p (?![\d.]+:\d)",
    "cqlsh cypher-shell twine": rf"(?= ){_ARGUMENTS}\s-p ",
    "redis-cli valkey-cli": rf"(?= ){_ARGUMENTS}\s-a ",
    "sqlcmd bcp mosquitto_pub mosquitto_sub ipmitool zip unzip": rf"(?= ){_ARGUMENTS}\s-P ?",
    "ldap": rf"(?:search|add|modify|delete|whoami|passwd)(?= ){_ARGUMENTS}\s-w ",
    "curl": rf"(?= )(?:[^\n]|(?<=\\)\n){{0,300}}?\s(?:-[a-zA-Z]{{0,4}}u|--(?:proxy-)?user)[ =]?{_AFTER_USER}",
    "smbclient": rf"(?= ){_ARGUMENTS}\s-U ?{_AFTER_USER}",
    "openssl": rf"(?= ){_ARGUMENTS}\s-(?:pass(?:in|out|word)? pass:|k )",
    "htpasswd": r" (?:-[a-zA-Z]{0,4}b[a-zA-Z]{0,4} )(?:(?<=n. )|(?<=n )|(?<=n.. )|\S{1,200}+ )\S{1,64}+ ",
    "sqlplus": r" (?:-\w )?\w{1,64}+/(?=[^\s@]{4,64}@)",
    "IDENTIFIED": r" (?:WITH \w{1,40} )?BY (?=[\"'])",
    "user grant": r" [^\n;]{1,120}? identified (?:with \w{1,40} )?by (?=[\"'])",
    "ConvertTo-SecureString": r" (?:-String )?(?=[\"'])",
    "secret": rf"(?:s? (?:set|create)|smanager)(?= ){_ARGUMENTS}\s(?:-b ?|--(?:body|value|secret-string)[ =])",
    "auth basic_auth Auth login Login Credential": r"(?:s|enticate)?(?: ?= ?)?\((?:[^,()]|\([^,()]{0,80}\)){1,80}+,"
    r"""\s{0,40}+(?=(?:"[^\n"]{3,256}+"|'[^\n']{3,256}+'),?\s{0,40}+\))""",
    "echo": r" (?:-n )?(?:(?=\S{1,256}+ ?\| ?(?:sudo -S|[^\n|]{0,200}(?:--password-stdin|--with-token|secret set)))"
    r"|[\"']?\w{1,32}+:(?=\S{1,256}+ ?\| ?(?:sudo )?chpasswd))",
}
_COMMANDS = [
    (program, program + rf"(?<![A-Za-z0-9_]{program})" * program[0].islower() + lead + _VALUE)
    for programs, lead in _LEADS.items()
    for program in programs.split()
]


def passwords(text: str) -> Iterator[Span]:
    for program, pattern in _COMMANDS:
        for match in re.finditer(pattern, text) if program in text else ():
            group = match.lastindex or 0
            start, value = match.start(group), match[group]
            # What looked like a closing quote may be within the value.
            is_open = group == 3 or re.match(r"[\w#$%^&*!@~]", text[match.end() : match.end() + 1], re.A)
            if is_open and is_scrambled(run := run_at(text, start - (group < 3))):
                start, value = start - (group < 3), run
            elif group == 3:
                value = "" if re.fullmatch(r"-[\w=./:-]*", value) else value.rstrip(".,)")
            value = value.partition("@")[0] if program == "sqlplus" else value
            if value and not is_placeholder(value) and value.lower() not in FUNCTION_WORDS:
                yield Span(start, start + len(value), "password")
