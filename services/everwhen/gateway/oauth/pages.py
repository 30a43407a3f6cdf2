"""The pages that a person sees while signing in. They run no script and load nothing."""

import hashlib
from base64 import b64encode
from dataclasses import dataclass
from html import escape
from urllib.parse import urlsplit

from starlette.responses import HTMLResponse

from everwhen.hosting.auth import oauth

ROLES = {
    "reader": "Search and read",
    "writer": "Also remember, revise and forget, all of which can be undone",
    "reviewer": "Also decide conflicts, pin facts and audit",
}
USUAL_ROLE = "writer"

_STYLE = (
    ":root{color-scheme:light dark}"
    "body{font:1rem/1.5 system-ui,sans-serif;max-width:34rem;margin:3rem auto;padding:0 1rem;overflow-wrap:anywhere}"
    "label{display:block;margin:.5rem 0}fieldset{margin:1rem 0}"
    "input[type=password]{display:block;box-sizing:border-box;width:100%;padding:.5rem;font:inherit}"
    "button{font:inherit;padding:.5rem 1.5rem}[role=alert]{border-left:.25rem solid #d33;padding-left:.75rem}"
)
_STYLE_HASH = b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()

HEADERS = {
    # No form-action: browsers would apply it to every redirect that the client makes after ours.
    "Content-Security-Policy": (
        f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Frame-Options": "DENY",
    "X-Content-Type-Options": "nosniff",
    # With no-referrer, a browser would post the form with the Origin "null", which the guard refuses.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


@dataclass(frozen=True)
class Question:
    client_name: str | None
    redirect_uri: str
    server: str
    space: str


def _page(title: str, body: str, status: int) -> HTMLResponse:
    head = f'<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{title}</title>'
    text = f'<!doctype html>\n<html lang="en">{head}<style>{_STYLE}</style>\n<h1>{title}</h1>\n{body}\n</html>\n'
    return HTMLResponse(text, status, HEADERS)


def problem(cause: str, status: int) -> HTMLResponse:
    body = f'<p role="alert">{escape(cause)}</p><p>Nothing was allowed. Start again from your assistant.</p>'
    return _page("Everwhen cannot sign you in", body, status)


def consent(question: Question, chosen: str = USUAL_ROLE, refusal: str = "") -> HTMLResponse:
    who = f"calls itself <b><bdi>{escape(question.client_name)}</bdi></b>" if question.client_name else "gives no name"
    what = f"the space <b>{escape(question.space)}</b>" if question.space else "every space that your key reaches"
    where = f"<b>{escape(urlsplit(question.redirect_uri).netloc)}</b>"
    if oauth.is_on_loopback(question.redirect_uri):
        where += ", which is a program on this computer"
    choices = "\n".join(
        f'<label><input type="radio" name="role" value="{role}"{" checked" * (role == chosen)}> {meaning}</label>'
        for role, meaning in ROLES.items()
    )
    alert = f'<p role="alert">{escape(refusal)}</p>' if refusal else ""
    body = f"""<p>A program that {who} asks for {what} at {escape(question.server)}.</p>
<p>Access goes to {where}.
Anyone can choose a name, so go on only if you know that address, and began this yourself.</p>
{alert}<form method="post">
<label>Your Everwhen key, which the program does not get
<input type="password" name="key" autocomplete="off" required autofocus></label>
<fieldset><legend>What it may do, as far as your key may</legend>
{choices}
</fieldset>
<button name="decision" value="allow">Allow</button> <button name="decision" value="deny" formnovalidate>Deny</button>
</form>"""
    return _page("Allow access to your memory?", body, 403 if refusal else 200)
