// Searching, with each hit in its conversation and the reasons for its rank.

import { call } from "./api.js";
import { h } from "./dom.js";
import { followUps, hitMarks } from "./follow_ups.js";
import { itemLink, marks, speakerOf } from "./items.js";
import { amended } from "./place.js";
import { travellingForm } from "./travel.js";
import { badge, empty, field, later, muted, notices, refused, row, stored, submit, tick } from "./widgets.js";
import { day, instant, lastWord, minute, period, shorten } from "./words.js";

const PAGE = 10;
const MOST = 1000;
const FILTERS = ["kind", "speaker", "conversation", "label", "from", "to", "precise", "archived"];
const REASONS = {
  words: ["keyword", "fuzzy"],
  meaning: ["vector"],
  context: ["context", "graph"],
  "who and when": ["speaker", "date", "recency"],
  substance: ["detail", "usefulness"],
  "being a fact": ["fact"],
  "being newer": ["follow_up"],
};

function why(signals) {
  const sum = (names) => names.reduce((total, name) => total + Math.max(0, signals[name] ?? 0), 0);
  const parts = Object.entries(REASONS)
    .map(([reason, names], tone) => ({ reason, tone, share: Math.round((100 * sum(names)) / sum(Object.keys(signals))) }))
    .filter(({ share }) => share);
  const bar = parts.map(({ tone, share }) => h(`span.tone-${tone}`, { style: { flexGrow: share } }));
  const legend = parts.map(({ reason, tone, share }) => h("span", h(`i.tone-${tone}`), `${reason} ${share}%`));
  return parts.length > 0 && h("div.meta.why", h("span.bar", bar), legend);
}

function amongTurns(hit, own, { space, validAt, knownAt }) {
  const turn = (episode) =>
    episode &&
    (!validAt || instant(episode.occurredAt) <= instant(validAt)) &&
    h("p.neighbour", h("b", stored(speakerOf(episode))), " ", stored(shorten(episode.text, 160)));
  const around = call("Ingest/ListEpisodes", { space, knownAt, around: hit.id, pageSize: 3 }).then(({ episodes }) => {
    const middle = episodes.findIndex(({ id }) => id === hit.id);
    return [turn(episodes[middle - 1]), turn(episodes[middle + 1])];
  });
  return [later(h("div"), around.then(([before]) => before)), own, later(h("div"), around.then(([, after]) => after, () => null))];
}

/** A hit that is replayed from a receipt stands alone, since the agent saw no neighbours. */
export function hitCard(hit, at, isReplayed = false) {
  const kind = lastWord(hit.kind);
  const facts = [
    badge(kind, kind === "fact" ? "accent" : "plain"),
    kind === "episode" && stored(speakerOf(hit)),
    h("span", hit.fact ? `True ${period(hit.fact)}` : minute(hit.occurredAt)),
    hit.fact && marks(hit.fact, at.validAt ?? at.knownAt),
    hitMarks(hit),
    hit.archived && badge("archived"),
    h("span.push", `relevance ${Math.round(100 * hit.relevance)}%`),
  ];
  const own = h("p.hit", itemLink(hit.id, hit.partial ? `… ${hit.text} …` : hit.text, { space: hit.space, valid_at: at.validAt, known_at: at.knownAt }));
  const body = !isReplayed && kind === "episode" && hit.conversation ? amongTurns(hit, own, at) : own;
  return h("li.card.tight", h("div.meta", facts), body, followUps(hit, at), why(hit.signals));
}

function searchForm(params) {
  const kinds = { "": "Everything", episode: "Episodes", fact: "Facts", summary: "Summaries" };
  const text = (label, name, options) => field(label, name, { value: params[name], ...options });
  const filters = row(
    text("Kind", "kind", { choices: kinds }),
    text("Speaker", "speaker"),
    text("Conversation", "conversation"),
    text("Label", "label", { placeholder: "key=value", pattern: "[^=]+=.*", title: "key=value" }),
    text("From", "from", { type: "date", max: "9999-12-28" }),
    text("To", "to", { type: "date", max: "9999-12-28" }),
    tick("Precise, and slower", "precise", Boolean(params.precise)),
    tick("Archived items too", "archived", Boolean(params.archived)),
  );
  return travellingForm(
    "stack",
    "search",
    (values) => values,
    h("div.row.wide", text("What do you want to know?", "q", { type: "search", required: true, "data-first": !params.q }), submit("Search")),
    h("details", { open: FILTERS.some((name) => params[name]) }, h("summary", "Filters"), filters),
  );
}

function request(params, { space, ...moments }, limit) {
  const [, key, value] = params.label?.match(/^([^=]+)=(.*)$/s) ?? [];
  const dayAfter = (date) => new Date(date.setDate(date.getDate() + 1));
  return {
    ...moments,
    spaces: [space],
    query: params.q,
    limit,
    explain: true,
    // Looking must not change what the memory finds useful.
    uncounted: true,
    mode: params.precise && "MODE_PRECISE",
    includeArchived: Boolean(params.archived),
    kinds: params.kind && [`KIND_${params.kind.toUpperCase()}`],
    speakers: params.speaker && [params.speaker],
    conversations: params.conversation && [params.conversation],
    metadata: key && { [key]: value },
    occurredFrom: params.from && new Date(`${params.from}T00:00`),
    occurredTo: params.to && dayAfter(new Date(`${params.to}T00:00`)),
    utcOffsetSeconds: -60 * new Date().getTimezoneOffset(),
  };
}

export async function search({ params, at }) {
  if (!params.q) return [searchForm(params), empty("Ask in your own words.", muted("Typos, other languages and dates such as “last March” are understood."))];
  const skipped = Math.min(MOST - PAGE, Math.max(0, parseInt(params.skip) || 0));
  const found = await call("Retrieval/Search", request(params, at, skipped + PAGE + 1)).catch(refused);
  if (!found.hits) return [searchForm(params), found];
  const hits = found.hits.slice(skipped, skipped + PAGE);
  const step = (text, skip) => h("a.button", { href: amended({ skip }) }, text);
  return [
    searchForm(params),
    notices(found.notices),
    found.period && muted(`“${found.period.phrase}” was read as ${day(found.period.periodFrom)} to ${day(instant(found.period.periodTo) - 1)}.`),
    hits.length ? h("ol.stack", { "aria-label": "Hits" }, hits.map((hit) => hitCard(hit, at))) : empty("Nothing matches."),
    row(skipped > 0 && step("Previous", skipped - PAGE), found.hits.length > skipped + PAGE && step("Next", skipped + PAGE)),
  ];
}
