// One fact: what it says, its timeline, its sources, and who changed it.

import { call } from "./api.js";
import { fill, h } from "./dom.js";
import { editing } from "./fact_edits.js";
import { followed, hitsOf } from "./follow_ups.js";
import { itemLink, marks, sources, successorOf } from "./items.js";
import { PRESENT, link } from "./place.js";
import { isBelievedAt, timeline } from "./timeline.js";
import { badge, card, muted, paged, stored } from "./widgets.js";
import { count, instant, lastWord, minute, operation, period, second } from "./words.js";

const HOW_MANY = { one: "One at a time", many: "Several at once", unknown: "Not known" };

/** Its time leads to the fact `id` as known then. */
export function changeLine(change, id, knownAt) {
  const { claim } = change;
  const said = claim && (claim.text || `${claim.attribute}: ${claim.negated ? "not " : ""}${claim.value}`);
  const isErased = change.operation === "claim.recorded" && !claim;
  const marked = [isErased && badge("erased", "bad"), knownAt && instant(change.recordedAt) > instant(knownAt) && badge("not known yet", "warn")];
  const then = h("a", { href: link("fact", { id, valid_at: "", known_at: change.recordedAt }) }, second(change.recordedAt));
  return h(
    "li",
    h("div", h("b", operation(change.operation)), said && [" ", stored(said)], " ", marked),
    change.reason && h("div", "Why: ", stored(change.reason)),
    h("div.meta", h("span", "By ", stored(change.actor)), then, claim?.validFrom && h("span", `True ${period(claim)}`)),
  );
}

function heading(fact, at) {
  const entry = (term, value) => value && h("div", h("dt", term), h("dd", value));
  const entity = fact.subject && h("a", { href: link("graph", { name: fact.subject }) }, stored(fact.subject));
  return [
    h("p.lead", stored(fact.text), " ", marks(fact, at.validAt ?? at.knownAt)),
    h(
      "dl.terms",
      entry("Subject", entity),
      entry("Attribute", fact.attribute && stored(fact.attribute)),
      entry("Value", fact.value && stored(fact.value)),
      entry("Values", fact.attribute && HOW_MANY[lastWord(fact.cardinality)]),
      entry("True", period(fact)),
      entry("Believed", fact.recordedTo ? `${minute(fact.recordedFrom)} to ${minute(fact.recordedTo)}` : `since ${minute(fact.recordedFrom)}`),
      entry("Origin", `${count(fact.claimCount, "claim")}, ${fact.extracted ? "read from talk" : "recorded"}`),
    ),
    fact.disputed && h("p.note", "Another fact may contradict this one. ", h("a", { href: link("review", { id: fact.conflictId, ...PRESENT }) }, "Review the conflict")),
  ];
}

export async function fact({ params: { id }, space, at }) {
  const fetchPage = (pageToken) => call("Fact/GetHistory", { space, id, pageSize: 200, pageToken });
  const [{ fact: latest }, first] = await Promise.all([call("Fact/GetFact", { space, id }), fetchPage()]);
  let shown = latest;
  if (at.knownAt) {
    // The version of that moment may be on any page before it.
    const isBefore = (change) => instant(change.recordedAt) < instant(at.knownAt);
    while (first.nextPageToken && isBefore(first.changes.at(-1))) {
      const { changes, nextPageToken } = await fetchPage(first.nextPageToken);
      Object.assign(first, { changes: [...first.changes, ...changes], nextPageToken });
    }
    const then = first.changes.flatMap((change) => change.facts).find((each) => each.id === id && isBelievedAt(each, at.knownAt));
    shown = then && { ...then, recordedTo: undefined };
  }
  const [picture, list, changes] = [h("div.stack"), h("ol.lines"), []];
  const more = paged(first, fetchPage, (page) => {
    changes.push(...page.changes);
    fill(picture, timeline(changes, latest.id, at), page.nextPageToken && muted("Later changes appear as you show more of the history."));
    list.append(...page.changes.map((change) => changeLine(change, id, at.knownAt)));
  });
  const successor = latest.recordedTo && successorOf(id, changes);
  return [
    card(
      null,
      shown ? heading(shown, at) : [h("p.lead", stored(latest.text)), h("p.note", "The memory did not believe this at that moment.")],
      shown && followed(latest.id, hitsOf([latest.id], at), at),
      successor && !at.knownAt && h("p.note", "It was corrected. See ", itemLink(successor.id, successor.text)),
    ),
    at.validAt || at.knownAt ? muted("Return to the present to change it.") : editing(space, latest),
    card("Timeline", picture),
    h("div.columns", card("Sources", shown ? await sources(shown, at) : muted("None at that moment.")), card("History", list, more)),
  ];
}
