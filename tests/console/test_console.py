"""The console, as people use it."""

import re

import httpx2
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from tests.console.story import MARKUP, day, places, tell
from tests.consolidation.story import totems, values
from tests.support.browser import Console
from tests.support.night_llm import NightLLM
from tests.support.servers import free_port
from tests.support.updates import NEW, OLD, tell_update

from everwhen import Client, Episode


def risk(memory, **moments):
    return [fact.value for fact in memory.query_facts("Fennwerk", "risk level", **moments)]


def serious(page):
    found = Axe().run(page).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in found if each["impact"] in ("serious", "critical")]


def test_search_shows_the_conversation_and_the_reasons_and_travels(console, told):
    page = console.open("search")
    page.keyboard.type("shareholder on a sanctoins list\n")
    first = page.get_by_role("list", name="Hits").get_by_role("listitem").first
    expect(first).to_contain_text(re.compile("screening of Fennwerk.*new shareholder.*Noted.*words [0-9]+%.*meaning"))
    page.get_by_text("Filters").click()
    page.get_by_label("Kind").select_option("Facts")
    page.get_by_role("searchbox").fill("Fennwerk's risk")
    console.press("Search")
    expect(first).to_contain_text("risk level is high")

    page.get_by_text("Time travel").click()
    page.get_by_label("True at").fill("2025-02-20T12:00")
    console.press("Travel")
    expect(first).to_contain_text("risk level is low")
    assert "valid_at=2025-02-20" in page.url
    page.reload()
    expect(page.locator(".banner")).to_contain_text(
        "This is not the present. You see what was true on 20 February 2025"
    )
    page.get_by_role("link", name="Facts", exact=True).click()
    expect(page.get_by_role("table")).to_contain_text("risk level is low")
    page.get_by_role("link", name="Return to the present").click()
    expect(page.get_by_role("table")).to_contain_text("risk level is high")
    expect(page.locator(".banner")).to_have_count(0)

    console.open("fact", id=told.low.id, known_at=told.before.isoformat())
    expect(page.locator(".terms")).to_contain_text("since 3 Feb 2025")
    expect(page.get_by_role("button", name="Correct…")).to_have_count(0)


def test_follow_ups_are_shown_and_a_link_can_be_undone(console, desk):
    old, _ = tell_update(desk)
    for name, params in ("search", {"q": "ferry"}), ("episode", {"id": old.id}):
        page = console.open(name, **params)
        card = page.locator("li.card", has_text=OLD)
        expect(card.get_by_role("list", name="Follow-ups")).to_contain_text(re.compile(f"2 Jun 2025.*{NEW}"))
        expect(card).to_contain_text(re.compile("outdated|disputed"))
        assert serious(page) == []
    console.press("Undo link")
    expect(page.get_by_role("list", name="Follow-ups")).to_have_count(0)
    assert not desk.items([old.id])[0].follow_ups
    expect(console.open("journal").get_by_role("table")).to_contain_text("Linked to a follow-up")


def test_wrong_and_changed_do_different_things_to_the_past(console, desk, told):
    page = console.open("fact", id=told.high.id)
    expect(page.locator(".timeline .state").last).to_contain_text(re.compile("low.*medium.*high"))
    console.press("Correct…")
    console.confirm("Correct the mistake", value="critical", reason="the list says so")
    expect(page.locator(".lead")).to_contain_text("risk level is critical")
    expect(page.locator(".lines")).to_contain_text("the list says so")
    assert risk(desk, valid_at=day(4, 1)) == ["critical"]

    console.press("New value…")
    console.confirm("Record the change", value="low", reason="the shareholder has sold")
    expect(page.locator(".lead")).to_contain_text("risk level is low")
    assert (risk(desk), risk(desk, valid_at=day(4, 1))) == (["low"], ["critical"])
    console.press("Undo")
    expect(page.locator(".lead")).to_contain_text("risk level is critical")
    for button, confirm, mark in ("Pin…", "Pin it", "Unpin…"), ("Unpin…", "Unpin it", "Pin…"):
        console.press(button)
        console.confirm(confirm, reason="review")
        expect(page.get_by_role("button", name=mark, exact=True)).to_be_visible()
    console.press("End it…")
    console.confirm("End it", since="2025-06-01T00:00", reason="left")
    expect(page.locator(".lead")).to_contain_text("ended")
    assert (risk(desk), risk(desk, valid_at=day(4, 1))) == ([], ["critical"])
    console.press("Retract…")
    console.confirm("Retract it", reason="another customer")
    expect(page.locator(".lead")).to_contain_text("no longer believed")
    assert risk(desk, valid_at=day(4, 1)) == ["medium"]


def test_a_stale_edit_shows_what_changed_and_keeps_what_was_typed(console, desk, told):
    page = console.open("fact", id=told.high.id)
    console.press("Correct…")
    desk.correct_fact(told.high.id, value="elevated", reason="someone was quicker")
    console.confirm("Correct the mistake", value="critical", reason="mine")
    expect(page.get_by_role("alert")).to_contain_text(re.compile("someone was quicker.*risk level is elevated"))
    expect(page.get_by_label("The right value")).to_have_value("critical")
    assert (risk(desk), serious(page)) == (["elevated"], [])
    console.confirm("Correct the mistake")
    expect(page.locator(".lead")).to_contain_text("risk level is critical")

    console.open("blocks")
    console.press("Edit…")
    desk.set_block("persona", "Theirs.")
    console.confirm("Save", text="Mine.")
    expect(page.get_by_role("alert")).to_contain_text("Theirs.")
    console.confirm("Save")
    expect(page.get_by_role("main")).to_contain_text("Mine.")
    assert desk.block("persona").text == "Mine."


def test_a_conflict_and_a_merge_are_decided_and_undone_by_keyboard(console, desk, told):
    page = console.open("review")
    main = page.get_by_role("main")
    expect(main).to_contain_text(re.compile("in escrow with Petrakos Bank.*in escrow with Halloran Trust"))
    page.keyboard.press("1")
    expect(main).to_contain_text("Are these the same?")
    assert [fact.value for fact in desk.query_facts("Fennwerk", "escrow agent")] == ["Petrakos Bank"]
    page.keyboard.press("u")
    expect(main).to_contain_text("Fennwerk: escrow agent")
    assert len(desk.conflicts()[0].facts) == 2
    page.get_by_label("Why").press("1")
    assert len(desk.conflicts()) == 1
    page.locator(".desk").press("j")
    expect(main).to_contain_text("Are these the same?")
    page.keyboard.press("m")
    expect(main).to_contain_text("Case 1 of 1")
    assert list(desk.merge_proposals()) == []
    desk.resolve_conflict(desk.conflicts()[0].id, replace=True)
    page.keyboard.press("b")
    expect(main).to_contain_text(re.compile("Nothing was saved.*Nothing waits"))


def test_a_suggestion_is_shown_as_text_and_accepted_by_a_key(browser, start):
    port = free_port()
    with NightLLM() as llm, Client(start(None, http_port=port, **llm.settings).address) as client:
        llm.suggest = lambda _: {"explanation": "The otter was <b>a joke</b>.", "decision": "keep", "keep": [1]}
        totems(memory := client.space("acme"))
        memory.consolidate()
        console = Console(browser, f"http://127.0.0.1:{port}", "acme")
        main = (page := console.open("review")).get_by_role("main")
        expect(main).to_contain_text(re.compile("owl suggests: Keep only no. 2.*The otter was <b>a joke</b>."))
        page.keyboard.press("a")
        expect(main).to_contain_text("Nothing waits")
        page.context.close()
        assert (values(memory), console.faults) == ([("Oren", "heron")], [])


def test_the_graph_is_walked_by_clicks(console, told):
    page = console.open("graph")
    page.get_by_role("link", name="Fennwerk").click()
    for name, fact in ("Marea Logistics", "Rotterdam"), ("Dario Ferrante", "owner is Dario Ferrante"):
        page.locator("svg").get_by_role("link", name=name).locator("circle").click()
        expect(page.get_by_role("heading", name=name)).to_be_visible()
        expect(page.locator(".lines").first).to_contain_text(fact)
    console.open("graph", name="Fennwerk", valid_at=day(2, 5).isoformat())
    expect(page.locator("svg a")).to_have_count(2)


def test_erasure_previews_asks_and_notices_a_wider_scope(console, desk, told):
    desk.set_block("task", "Ring Marea about the pallets")
    page = console.open("graph", name="Marea Logistics")
    console.press("Erase…")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("2 doubtful items will stay")
    dialog.get_by_role("listitem").filter(has_text="Ring Marea").get_by_role("button", name="Erase this too").click()
    expect(dialog.get_by_role("group", name="What will go")).to_contain_text("task: Ring Marea about the pallets")
    expect(dialog).to_contain_text("Fennwerk ships everything through Marea Logistics.")
    console.confirm("Erase for good", reason="asked for")
    assert desk.erasures() == []
    desk.add_episodes([Episode("Marea Logistics phoned.")])
    desk.settle()
    for outcome in (dialog.get_by_text("Marea Logistics phoned."), page.get_by_role("heading", name="Overview")):
        assert desk.erasures() == []
        page.get_by_label("I have read what will go").check()
        console.confirm("Erase for good")
        expect(outcome).to_be_visible()
    assert not [episode for episode in desk.episodes() if "Marea" in episode.text]
    assert desk.block("task").text == ""


def test_the_audit_shows_what_was_known_and_shown_then(console, desk, told):
    page = console.open("report", reference="case-2041")
    report = page.get_by_role("article")
    expect(report).to_contain_text(re.compile("risk level is low.*passed onboarding.*was shown.*How risky", re.S))
    expect(report).not_to_contain_text("sanctions")
    expect(report.get_by_role("button", name="Print")).to_be_enabled()
    page.emulate_media(media="print")
    expect(page.get_by_role("navigation")).to_have_count(0)
    page.emulate_media(media="screen")
    console.open("difference", **{"from": told.before.isoformat()})
    expect(page.get_by_role("row", name="amended")).to_contain_text("3 Feb 2025 to 3 Mar 2025")
    desk.add_episodes(Episode(f"Alert {number} was closed.", extract=False) for number in range(20))
    console.open("journal")
    expect(page.locator("tbody tr")).to_have_count(50)
    console.press("Show more")
    expect(page.locator("tbody tr")).to_have_count(desk.info().revision)
    console.press("Verify the chain")
    expect(page.locator(".note")).to_contain_text(desk.verify().head)

    console.open("retention")
    console.press("Add a rule")
    page.get_by_label("After days").last.fill("0")
    console.press("Preview")
    expect(page.get_by_role("table")).to_contain_text("ok thanks")
    console.open("run", id=told.run)
    console.press("Undo this run…")
    console.confirm("Undo the run", reason="a trial")
    expect(page.locator(".badge").first).to_have_text("undone")


def test_every_page_is_accessible_and_fits_a_phone_with_data_and_without(console, told):
    page = console.page
    for number, (_, name, params) in enumerate(places(told)):
        page.emulate_media(color_scheme=("light", "dark")[number % 2])
        page.set_viewport_size({"width": 360, "height": 700})
        console.open(name, **params)
        assert page.get_by_role("alert").count() == 0, name
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
        assert serious(page) == [], name
        if "id" not in params:
            console.open(name, **params, space="nothing")
            assert (page.get_by_role("alert").count(), page.locator(".empty, .rule, .report").count() > 0) == (
                0,
                True,
            ), name
    expect(console.open("overview", space="nothing").get_by_role("main")).to_contain_text("everwhen import")
    expect(console.open("facts", known_at="soon").get_by_role("alert")).to_contain_text("known")


def test_stored_markup_stays_text(console, desk):
    [said] = desk.add_episodes([Episode(MARKUP, speaker=MARKUP, conversation=MARKUP, metadata={"a": MARKUP})])
    stated = {"attribute": MARKUP, "sources": [said.id], "reason": MARKUP}
    fact = desk.record_fact(subject=MARKUP, value=MARKUP, **stated).fact
    desk.record_fact(subject=MARKUP, value="Marea Logistics", **stated)
    desk.set_block("user", MARKUP)
    desk.context(MARKUP, reference=MARKUP)
    asked = {"episode": {"id": said.id}, "fact": {"id": fact.id}, "graph": {"name": MARKUP}, "search": {"q": MARKUP}}
    for name, params in (asked | {"report": {"reference": MARKUP}, "review": {}, "blocks": {}, "journal": {}}).items():
        page = console.open(name, **params)
        expect(page.get_by_role("main")).to_contain_text(MARKUP)
        assert page.locator("main img, main script").count() == 0
    expect(console.open("graph", name="Marea Logistics").locator("svg")).to_contain_text("<img src=x")
    assert page.evaluate("() => { try { document.body.innerHTML = 'x' } catch (e) { return e.name } }") == "TypeError"
    console.faults.clear()
    foreign = {"Origin": "https://elsewhere.example"}
    assert httpx2.post(f"{console.url}/v1/AuditService/Erase", json={}, headers=foreign).status_code == 403


def test_a_reader_signs_in_and_may_not_edit(browser, start, model):
    server = start(model, http_port=free_port())
    with Client(server.address) as client:
        told = tell(client.space("desk"))
        key = client.create_key(role="reader", name="auditor").secret
    console = Console(browser, f"http://127.0.0.1:{server.settings.http_port}", "desk")
    page = console.open("fact", id=told.high.id)
    assert serious(page) == []
    page.keyboard.type("ew_wrong\n")
    expect(page.get_by_role("alert")).to_be_visible()
    page.keyboard.type(f"{key}\n")
    expect(page.get_by_role("main")).to_contain_text("It takes a key with the role writer to change a fact.")
    for name in ("review", "blocks", "runs"):
        expect(
            console.open(name).get_by_role("main").get_by_role("button", name=re.compile("…|right|Run"))
        ).to_have_count(0)
    expect(console.open("journal").get_by_role("main")).to_contain_text("role reviewer")
    assert (key not in page.url, page.context.cookies(), console.faults) == (True, [], [])
    console.press("Sign out")
    expect(page.get_by_role("heading")).to_have_text("Sign in")


def test_a_stale_retraction_follows_the_fact_and_not_its_neighbour(console, desk, told):
    page = console.open("fact", id=told.high.id)
    console.press("Retract…")
    desk.correct_fact(told.high.id, valid_from=day(3, 10), reason="earlier")
    console.confirm("Retract it", reason="another customer")
    expect(page.get_by_role("alert")).to_contain_text("risk level is high”, true since 10 Mar 2025")
    page.keyboard.press("Escape")
    console.confirm("Retract it")
    expect(page.locator(".lead")).to_contain_text("no longer believed")
    assert risk(desk) == ["medium"]


def test_a_case_report_has_every_fact_that_was_shown_and_a_refused_search_keeps_its_form(console, desk):
    rule = desk.record_fact("Never pay Zeta without two signatures").fact
    desk.search("pay Zeta", reference="case-9")
    desk.retract_fact(rule.id, reason="withdrawn")
    page = console.open("report", reference="case-9")
    expect(page.get_by_role("heading", level=4)).to_have_text(rule.text)
    console.open("search", q="Zeta", to="2025-01-01", **{"from": "2025-02-01"})
    expect(page.get_by_role("alert")).to_contain_text("must be after")
    expect(page.get_by_role("searchbox")).to_have_value("Zeta")
