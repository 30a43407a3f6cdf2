// The review queue: conflicts and merge proposals, one at a time, decided by a key each.

import { call, may } from "./api.js";
import { fill, h } from "./dom.js";
import { itemLink, marks, sources } from "./items.js";
import { amended, go, link } from "./place.js";
import { attempt, badge, empty, field, later, muted, needs, notices, problem, row, stored, tick, toast } from "./widgets.js";
import { day, lastWord, number, period } from "./words.js";

const PAGE = 25;
const CAUSES = {
  CONFLICT_REASON_UNKNOWN_CARDINALITY: "It is not known whether this attribute can have several values at once.",
  CONFLICT_REASON_SAME_START: "Two values begin at the same moment, and only one can hold.",
  CONFLICT_REASON_PINNED: "A claim challenges a pinned fact.",
  CONFLICT_REASON_PROTECTED: "Something said in talk challenges a protected attribute.",
  CONFLICT_REASON_WORDING: "These sentences seem to contradict each other.",
};

/** The decisions of this visit, the latest last. */
const decided = [];

const keyed = (key, text, onclick, isOff) =>
  h("button.plain", { type: "button", onclick, disabled: isOff, "aria-keyshortcuts": key }, h("kbd", { "aria-hidden": "true" }, key), text);

/** Empty if the LLM cannot tell. */
function advice({ keep = [], replace }, facts) {
  if (!replace && !keep.length) return "";
  if (facts.length === 1) return replace ? "It has ended" : "It still holds";
  if (replace) return "It changed";
  if (keep.length === facts.length) return "All are true at once";
  return `Keep only ${facts.flatMap((fact, at) => (keep.includes(fact.id) ? `no. ${at + 1}` : [])).join(" and ")}`;
}

function conflictCase(conflict, space, decide) {
  const { id, etag, facts, suggestion } = conflict;
  const advised = suggestion && advice(suggestion, facts);
  const choice = (key, text, body) => may("reviewer") && keyed(key, text, () => decide(text, "Fact/ResolveConflict", { id, etag, ...body }));
  const side = (fact, at) =>
    h(
      "section.card",
      h("p.lead", itemLink(fact.id, fact.text)),
      h("div.meta", h("span", `True ${period(fact)}`), marks({ ...fact, disputed: false }), fact.extracted && badge("read from talk")),
      later(h("div.stack.grow"), sources(fact, { space }, 2)),
      at < 9 && row(choice(String(at + 1), facts.length > 1 ? "Only this is right" : "It still holds", { keep: [fact.id] })),
    );
  return [
    h("h2", facts[0].attribute ? [stored(facts[0].subject), ": ", stored(facts[0].attribute)] : "A possible contradiction"),
    muted(CAUSES[conflict.reason]),
    h("div.columns", facts.map(side)),
    suggestion &&
      h(
        "section.card.tight",
        h("p.lead", stored(suggestion.model), advised ? ` suggests: ${advised}.` : " cannot tell."),
        h("p", stored(suggestion.explanation)),
        advised && row(choice("A", "Accept the suggestion", { keep: suggestion.keep, replace: suggestion.replace })),
      ),
    row(
      choice("C", facts.length > 1 ? "It changed: each was true in its time" : "It changed: it has ended", { replace: true }),
      facts.length > 1 && choice("B", facts.length > 2 ? "All are true at once" : "Both are true at once", { keep: facts.map((fact) => fact.id) }),
    ),
  ];
}

function proposalCase({ entity, into, reason }, space, decide) {
  const evidence = async ({ name }) => {
    const { facts, mentions } = await call("Graph/GetProfile", { space, name, limit: 3 });
    const said = (mention) => h("figure.quote", h("blockquote", itemLink(mention.episodeId, mention.excerpt)), h("figcaption.meta", day(mention.occurredAt)));
    return [h("ul.lines", facts.map((fact) => h("li", itemLink(fact.id, fact.text)))), mentions.map(said)];
  };
  const side = (each) =>
    h("section.card", h("p.lead", h("a", { href: link("graph", { name: each.name }) }, stored(each.name)), " ", badge(lastWord(each.type))), later(h("div.stack"), evidence(each)));
  const choice = (key, text, route, body) => may("reviewer") && keyed(key, text, () => decide(text, route, { name: entity.name, ...body }));
  return [
    h("h2", "Are these the same?"),
    muted(stored(reason)),
    h("div.columns", side(entity), side(into)),
    row(choice("M", "The same: merge them", "Fact/MergeEntities", { into: into.name }), choice("D", "They are different", "Fact/SplitEntities", { other: into.name })),
  ];
}

/** Conflicts come first. Each list is fetched a page at a time, when the reviewer gets there. */
class Queue {
  cases = [];
  notices = [];
  #lists = [
    { route: "Fact/ListConflicts", field: "conflicts", show: conflictCase },
    { route: "Graph/ListMergeProposals", field: "proposals", show: proposalCase },
  ];

  constructor(space) {
    this.space = space;
  }

  get isWhole() {
    return !this.#lists.length;
  }

  async fetchUntil(isEnough) {
    while (!this.isWhole && !isEnough()) {
      const list = this.#lists[0];
      const page = await call(list.route, { space: this.space, pageSize: PAGE, pageToken: list.token });
      this.cases.push(...page[list.field].map((item) => ({ item, show: list.show })));
      this.notices = page.notices ?? [];
      list.token = page.nextPageToken;
      if (!list.token) this.#lists.shift();
    }
  }
}

const identity = (each) => each && (each.item.id ?? `${each.item.entity.name}\n${each.item.into.name}`);

function pressButton(event) {
  const isPlain = !event.ctrlKey && !event.metaKey && !event.altKey && !event.repeat;
  if (!isPlain || event.target.matches("input:not([type=checkbox])") || !/^[a-z0-9]$/i.test(event.key)) return;
  event.currentTarget.querySelector(`[aria-keyshortcuts="${event.key.toUpperCase()}"]`)?.click();
}

export async function review({ params, space }) {
  let queue = new Queue(space);
  await queue.fetchUntil(() => queue.cases.some(({ item }) => !params.id || item.id === params.id));
  let at = Math.max(0, queue.cases.findIndex(({ item }) => params.id && item.id === params.id));
  let typedFor;
  const isGone = params.id && queue.cases[at]?.item.id !== params.id;
  const [toolbar, outcome, shown] = [row(), h("div", isGone && h("p.note", "That conflict is no longer open.")), h("div.stack")];
  const reason = field("Why", "reason", { placeholder: "Decided in the review queue", maxlength: 1000 });
  const remember = tick("Decide this attribute the same way in future", "remember");
  const desk = h("div.stack.desk", { tabindex: -1, "data-first": true, onkeydown: pressButton });

  const move = async (to) => {
    await queue.fetchUntil(() => to < queue.cases.length);
    at = Math.max(0, Math.min(to, queue.cases.length - 1));
    // What was typed for one case must not go out with another's decision.
    if (identity(queue.cases[at]) !== typedFor) [reason.querySelector("input").value, remember.firstChild.checked] = ["", false];
    draw();
    desk.focus({ preventScroll: true });
  };
  // A decision can settle or change other cases, so the queue is read again.
  const reload = () => {
    queue = new Queue(space);
    return move(at);
  };
  const decide = attempt(async (text, route, body) => {
    const [why, rule] = [reason.querySelector("input"), remember.firstChild];
    const ruling = body.etag ? { remember: rule.checked } : {};
    try {
      const { change } = await call(route, { space, reason: why.value || why.placeholder, ...ruling, ...body });
      decided.push({ space, change: change.id, id: body.id });
    } catch (error) {
      const isStale = /STALE_ETAG|CONFLICT_CLOSED/.test(error.reason);
      fill(outcome, problem(isStale ? { message: `Nothing was saved: ${error.message}. The queue now shows what stands.` } : error));
      return isStale && reload();
    }
    [why.value, rule.checked] = ["", false];
    fill(outcome);
    toast(`Decided. ${text}.`);
    await reload();
  });
  const undo = attempt(async () => {
    const last = decided.findLast((each) => each.space === space);
    await call("Fact/UndoChange", { space, id: last.change, reason: "undone in the review queue" });
    decided.splice(decided.indexOf(last), 1);
    toast("The decision was undone.");
    if (last.id) go(amended({ id: last.id }));
    else await reload();
  });
  const step = attempt((by) => move(at + by));

  function draw() {
    const current = queue.cases[at];
    typedFor = identity(current);
    const size = queue.isWhole ? ` of ${number(queue.cases.length)}` : "";
    fill(
      toolbar,
      current && [
        h("p.muted", { role: "status" }, `Case ${number(at + 1)}${size}`),
        h("span.push", keyed("K", "Previous", () => step(-1), at === 0)),
        keyed("J", "Next", () => step(1), queue.isWhole && at + 1 === queue.cases.length),
      ],
      may("reviewer") && keyed("U", "Undo", undo, !decided.some((each) => each.space === space)),
    );
    const grounds = may("reviewer") ? h("div.row.wide", reason, current?.item.facts?.[0].attribute && remember) : needs("reviewer", "decide");
    const nothing = empty("Nothing waits for a decision.", muted("Facts that may contradict, and names that may be one, appear here."));
    fill(shown, notices(queue.notices), current ? [current.show(current.item, space, decide), grounds] : nothing);
  }
  draw();
  return fill(desk, toolbar, outcome, shown);
}
