// What was said later on the same matter, and the marks that it gives a statement.

import { call, may } from "./api.js";
import { h } from "./dom.js";
import { itemLink, marks, speakerOf } from "./items.js";
import { refresh } from "./place.js";
import { attempt, badge, button, later, stored, toast } from "./widgets.js";
import { lastWord, minute, period, shorten } from "./words.js";

const RELATIONS = {
  changes: ["changes it", "warn"],
  contradicts: ["contradicts it", "warn"],
  same: ["says the same"],
  compatible: ["adds to it"],
  unjudged: ["not judged"],
};

/** Those that `marks` does not give for the hit's fact. */
export const hitMarks = (hit) => [hit.disputed && !hit.fact?.disputed && badge("disputed", "warn"), hit.outdated && badge("outdated", "warn")];

async function unlink({ space, linkId }) {
  await call("Fact/UndoChange", { space, id: linkId, reason: "undone in the console" });
  toast("The link is undone. Both statements stay.");
  refresh();
}

/** A link can be undone only in the present. */
export function followUps(hit, { validAt, knownAt }) {
  const mayUndo = may("writer") && !validAt && !knownAt;
  const line = (each) => {
    const facts = [
      badge(...RELATIONS[lastWord(each.relation)]),
      each.fact ? [h("span", `True ${period(each.fact)}`), marks(each.fact, validAt ?? knownAt)] : [stored(speakerOf(each)), h("span", minute(each.occurredAt))],
      hitMarks(each),
      mayUndo && each.linkId && h("span.push", button("Undo link", attempt(() => unlink(each)), "quiet")),
    ];
    const text = shorten(each.partial ? `… ${each.text} …` : each.text, 600);
    return h("li", h("div.meta", facts), itemLink(each.id, text, { space: each.space, valid_at: validAt, known_at: knownAt }));
  };
  return hit.followUps?.length > 0 && h("ol.follow-ups", { "aria-label": "Follow-ups" }, hit.followUps.map(line));
}

/** The hits of these episodes or facts, by id. */
export async function hitsOf(ids, at) {
  const { hits } = ids.length ? await call("Retrieval/GetItems", { ...at, ids }) : { hits: [] };
  return new Map(hits.map((hit) => [hit.id, hit]));
}

/** An item's marks and follow-ups, once the `hitsOf` have arrived. */
export function followed(id, hits, at) {
  const show = (hit) => hit && [hitMarks(hit), followUps(hit, at)];
  return later(h("div.followed"), hits.then((found) => show(found.get(id))));
}
