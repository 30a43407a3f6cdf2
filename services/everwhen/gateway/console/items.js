// How facts, episodes and a run's changes are shown, on every page alike.

import { call, unlessMissing } from "./api.js";
import { h } from "./dom.js";
import { linkTo } from "./place.js";
import { badge, cells, muted, paged, stored } from "./widgets.js";
import { capital, count, instant, lastWord, minute, period, shorten } from "./words.js";

/** `at` is the valid time that is looked at. */
export function marks(fact, at) {
  const now = at ? instant(at) : Date.now();
  return [
    fact.recordedTo && badge("no longer believed", "bad"),
    fact.validTo && instant(fact.validTo) <= now && badge("ended"),
    instant(fact.validFrom) > now && badge("not yet true"),
    fact.disputed && badge("disputed", "warn"),
    fact.pinned && badge("pinned", "accent"),
  ];
}

/** The fact that corrections have put in the place of `id`. A change also holds new versions of its neighbours. */
export function successorOf(id, history) {
  const isClaimed = ({ claim }, fact) => fact.validFrom === claim.validFrom && (claim.value ? fact.value === claim.value : fact.text === claim.text);
  let found;
  for (const change of history.filter((each) => each.operation === "fact.corrected" && each.claim)) {
    if (change.targetId === (found?.id ?? id)) found = change.facts.find((fact) => isClaimed(change, fact)) ?? found;
  }
  return found;
}

export const itemLink = (id, text, params) =>
  linkTo(id) ? h("a", { href: linkTo(id, params) }, stored(text)) : stored(text);

export const factLine = (fact, at) =>
  h("li", itemLink(fact.id, shorten(fact.text, 300)), h("div.meta", h("span", `True ${period(fact)}`), marks(fact, at)));

export const speakerOf = (episode) => episode.speaker || capital(lastWord(episode.role));

export function quote(episode, most = 600, moment = {}) {
  const caption = [stored(speakerOf(episode)), h("a", { href: linkTo(episode.id, moment) }, minute(episode.occurredAt))];
  return h("figure.quote", h("blockquote", stored(shorten(episode.text, most))), h("figcaption.meta", caption));
}

export async function episodesOf(ids, { space, knownAt }) {
  const found = await Promise.all(ids.map((id) => call("Ingest/GetEpisode", { space, id, knownAt }).catch(unlessMissing)));
  return found.filter(Boolean).map(({ episode }) => episode);
}

/** The episodes that a fact cites, the latest first, so many at a time. */
export async function sources(fact, at, size = 5) {
  if (!fact.sources.length) return muted("It cites no episode. The history says who stated it.");
  const ids = fact.sources.toReversed();
  const fetchPage = async (from = 0) => ({
    found: await episodesOf(ids.slice(from, from + size), at),
    nextPageToken: from + size < ids.length && from + size,
  });
  const list = h("div.stack");
  const more = paged(await fetchPage(), fetchPage, ({ found }) => list.append(...found.map((each) => quote(each))));
  return [ids.length > size && muted(count(ids.length, "source"), ", the latest first."), list, more];
}

export const CHANGE_HEADINGS = ["Change", "Item", "Why"];

export function runChange({ operation, itemId, text, otherId, otherText, reason }) {
  if (operation === "redacted") return cells(badge(operation, "bad"), stored(otherText || itemId), reason);
  const item = text ? itemLink(itemId, text) : itemId && h("span.muted", "Erased");
  const other = otherText && h("div.meta", itemLink(otherId, otherText));
  return cells(badge(operation.replace("_", " "), operation === "erased" ? "bad" : "plain"), [item, other], reason);
}
