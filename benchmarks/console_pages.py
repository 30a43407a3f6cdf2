"""Times each page of the console in Chromium, on a space of 100,000 items: `python -m benchmarks.console_pages`.

The clock runs from the change of address until the page is drawn, and on until the parts that load later are, too.
The episodes' vectors are supplied.
"""

import argparse
import statistics
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.corpus import Corpus
from benchmarks.grpc_search import load
from benchmarks.harness import server_process
from tests.console.story import places, tell
from tests.support.browser import Console, chromium
from tests.support.servers import free_port

from everwhen import Claim, Memory

_FACTS = 5000
_VISIT = """async target => {
    const began = performance.now();
    const without = selector => new Promise(done => {
        const check = () => document.querySelector(selector) ? setTimeout(check, 2)
            : requestAnimationFrame(() => done(performance.now() - began));
        check();
    });
    const changed = new Promise(done => addEventListener("hashchange", done, {once: true}));
    location.hash = target;
    await changed;
    return Promise.all([without("main[aria-busy]"), without("[aria-busy]")]);
}"""


def _add_facts(memory: Memory, corpus: Corpus) -> None:
    """A ring of firms, of which every fiftieth has two auditors and so a conflict."""
    names = list(
        dict.fromkeys(word.title() for each in corpus.queries(4000) for word in each.text[:-1].split() if word[7:])
    )
    firms = [f"{name} {trade}" for trade in ("Metals", "Foods") for name in names][: _FACTS // 2]
    claims = [Claim(subject=firm, attribute="supplier", value=firms[at - 1]) for at, firm in enumerate(firms)]
    claims += [Claim(subject=firm, attribute="risk level", value="low") for firm in firms]
    claims += [Claim(subject=firm, attribute="trustee", value=value) for firm in firms[::50] for value in names[:2]]
    memory.record_facts(claims)
    memory.settle(follow_ups=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="a store of grpc_search, which this adds to")
    with (
        server_process(parser.parse_args().keep, http_port=(port := free_port()), judge="none") as (_, client),
        chromium() as browser,
    ):
        memory, corpus = client.space("benchmark"), Corpus(100_000)
        if not memory.info().revision:
            load(memory, corpus)
        _add_facts(memory, corpus)
        visits = places(tell(memory))
        page = Console(browser, f"http://127.0.0.1:{port}", memory.name).open("search")
        times: dict[str, list[tuple[float, float]]] = {}
        for label, name, params in visits * 7:
            target = f"#/{name}?{urlencode({'space': memory.name} | params)}"
            times.setdefault(label, []).append(page.evaluate(_VISIT, target))
            assert not page.get_by_role("alert").count(), page.get_by_role("alert").all_inner_texts()
        for label, own in times.items():
            drawn, whole = (f"{statistics.median(each):4.0f} / {max(each):4.0f} ms" for each in zip(*own, strict=True))
            print(f"{label:12} median / slowest: drawn {drawn}, whole {whole}")


if __name__ == "__main__":
    main()
