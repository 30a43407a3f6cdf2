// An episode in its conversation, and a summary with its sources.

import { call, may, unlessMissing } from "./api.js";
import { h } from "./dom.js";
import { erase } from "./erase.js";
import { followed, hitsOf } from "./follow_ups.js";
import { episodesOf, factLine, quote, speakerOf } from "./items.js";
import { link, linkTo } from "./place.js";
import { attempt, badge, button, card, muted, paged, row, stored } from "./widgets.js";
import { instant, lastWord, minute, shorten } from "./words.js";

const SOURCES = 20;

export async function episode({ params, space, at }) {
  const { validAt, knownAt } = at;
  if (!params.id && !params.conversation) return muted("Open a conversation from a search or from a fact's sources.");
  const start = params.conversation ? { conversation: params.conversation } : { around: params.id };
  const fetchPage = (pageToken) => call("Ingest/ListEpisodes", { space, knownAt, ...start, pageSize: 15, pageToken });
  const first = await fetchPage();
  const conversation = first.episodes[0]?.conversation;
  const mayErase = may("admin") && !validAt && !knownAt;
  const turn = (each, hits) => {
    const isChosen = each.id === params.id;
    const facts = [h("b", stored(speakerOf(each))), h("a", { href: linkTo(each.id) }, minute(each.occurredAt))];
    const labels = Object.entries(each.metadata).map(([key, value]) => badge(stored(`${key}=${shorten(value, 60)}`)));
    const details = isChosen && [
      h("div.meta", h("span", `Recorded ${minute(each.recordedFrom)}`), h("span", `Version ${each.version}`), h("code", each.id), labels),
      mayErase && row(button("Erase this episode…", attempt(() => erase(space, { id: each.id })), "danger-quiet")),
    ];
    const text = h("p", stored(isChosen ? each.text : shorten(each.text, 2000)));
    return h("li.card.tight", { "aria-current": isChosen && "true" }, h("div.meta", facts), text, followed(each.id, hits, at), details);
  };
  const list = h("ol.stack");
  const hadOccurred = (each) => !validAt || instant(each.occurredAt) <= instant(validAt);
  const more = paged(first, fetchPage, ({ episodes }) => {
    const shown = episodes.filter(hadOccurred);
    const hits = hitsOf(shown.map(({ id }) => id), at);
    list.append(...shown.map((each) => turn(each, hits)));
  });
  const heading = conversation && row(
    muted(stored(conversation)),
    !params.conversation && h("a", { href: link("episode", { conversation }) }, "Read from the start"),
    mayErase && h("span.push", button("Erase the conversation…", attempt(() => erase(space, { conversation })), "danger-quiet")),
  );
  return [heading, list, !list.children.length && muted("Nothing had been said here at that moment."), more];
}

export async function summary({ params, space }) {
  const { summary: found } = await call("Upkeep/GetSummary", { space, id: params.id });
  const list = h("div.stack");
  const fetchPage = async (from = 0) => {
    const ids = found.sources.slice(from, from + SOURCES);
    const stated = ids.filter((id) => id.startsWith("fa_")).map((id) => call("Fact/GetFact", { space, id }).catch(unlessMissing));
    const facts = (await Promise.all(stated)).filter(Boolean).map(({ fact }) => h("ul.lines", factLine(fact)));
    const said = await episodesOf(ids.filter((id) => id.startsWith("ep_")), { space });
    return { nodes: [...facts, ...said.map((each) => quote(each))], nextPageToken: from + SOURCES < found.sources.length && from + SOURCES };
  };
  const about = h(
    "div.meta",
    badge(lastWord(found.scope)),
    stored(found.about),
    h("span", found.model ? `Written by ${found.model}` : "Sentences chosen from its sources"),
    found.recordedTo && badge("withdrawn", "bad"),
  );
  const more = paged(await fetchPage(), fetchPage, ({ nodes }) => list.append(...nodes));
  return [card(null, about, h("p", stored(found.text))), card("Sources", list, more)];
}
