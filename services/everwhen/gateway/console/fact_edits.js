// Changing a fact. A change in the world and a mistake of the memory are kept apart in every word.

import { Failure, call, everyPage, may } from "./api.js";
import { ask, reasonField } from "./dialog.js";
import { h } from "./dom.js";
import { erase } from "./erase.js";
import { successorOf } from "./items.js";
import { go, link } from "./place.js";
import { attempt, button, field, muted, needs, row, stored, timeField, toast } from "./widgets.js";
import { fromLocal, instant, operation, period, second } from "./words.js";

const STALE = /STALE_ETAG|FACT_WITHDRAWN/;
const now = () => new Date().toISOString();

const EDITS = {
  replace: {
    title: "It changed: it has a new value",
    effect: "The old value stays in the record, as true until then.",
    confirm: "Record the change",
    fields: () => [field("The new value", "value", { required: true }), timeField("Since", "since", now(), { required: true })],
    async send({ space, id, etag, reason }, { value, since }, { subject, attribute }) {
      if ((await call("Fact/GetFact", { space, id })).fact.etag !== etag) throw new Failure("", "ABORTED", "STALE_ETAG");
      const claim = { subject, attribute, value, reason, validFrom: since };
      return { result: (await call("Fact/RecordFacts", { space, claims: [claim] })).results[0] };
    },
  },
  end: {
    title: "It changed: it is no longer true",
    effect: "It stays in the record, as true until then.",
    confirm: "End it",
    fields: () => timeField("True until", "since", now(), { required: true }),
    send: (edit, { since }) => call("Fact/InvalidateFact", { ...edit, validTo: since }),
  },
  correct: {
    title: "It was wrong: correct it",
    effect: "The correction takes its place for the whole period, as if this had never been true.",
    confirm: "Correct the mistake",
    fields: (fact) => [
      fact.attribute && fact.value
        ? field("The right value", "value", { value: fact.value, required: true })
        : field("The right wording", "text", { value: fact.text, required: true, lines: 3 }),
      row(timeField("True from", "validFrom", fact.validFrom, { required: true }), timeField("True until", "validTo", fact.validTo, { required: Boolean(fact.validTo) })),
    ],
    send(edit, values, fact, opened) {
      const right = { ...values, validFrom: fromLocal(values.validFrom, opened.validFrom), validTo: fromLocal(values.validTo, opened.validTo) };
      const changed = Object.entries(right).filter(([name, value]) => name !== "reason" && value && value !== opened[name]);
      if (!changed.length) throw new Failure("Nothing differs from what is stored.");
      return call("Fact/CorrectFact", { ...edit, ...Object.fromEntries(changed) });
    },
  },
  retract: {
    title: "It was wrong: it was never true",
    effect: "The memory stops believing it, for the past too. Whatever it had replaced holds again.",
    confirm: "Retract it",
    send: (edit) => call("Fact/RetractFact", edit),
  },
  pin: {
    title: "Pin this fact",
    effect: "It will be in every context, and a later claim against it will only open a conflict.",
    confirm: "Pin it",
    send: (edit) => call("Fact/PinFact", edit),
  },
  unpin: {
    title: "Unpin this fact",
    effect: "Claims that the pin held off will take effect.",
    confirm: "Unpin it",
    send: (edit) => call("Fact/UnpinFact", edit),
  },
};

/** What happened since `seen` was loaded, and the fact that stands in its place. */
async function catchUp(space, seen) {
  const [{ fact }, history] = await Promise.all([call("Fact/GetFact", { space, id: seen.id }), everyPage("Fact/GetHistory", { space, id: seen.id }, "changes")]);
  const changes = history.filter((change) => instant(change.recordedAt) > instant(seen.recordedFrom)).slice(-5);
  const corrected = fact.recordedTo && successorOf(seen.id, history);
  const current = corrected ? (await call("Fact/GetFact", { space, id: corrected.id })).fact : fact;
  const line = (change) => h("li", `${operation(change.operation)}, by `, stored(change.actor), ` at ${second(change.recordedAt)}. `, stored(change.reason));
  const report = h(
    "div.note.stack",
    { role: "alert" },
    h("strong", "This fact has changed since you opened it. Nothing was saved."),
    h("ul", changes.map(line)),
    current.recordedTo
      ? h("p", "The memory no longer believes it.")
      : h("p", "It now reads “", stored(current.text), `”, true ${period(current)}. Confirm again to apply what you typed to that.`),
  );
  return { current, report };
}

function offerUndo(space, id, { changeId, reason }, canUndo) {
  const undo = attempt(async () => {
    await call("Fact/UndoChange", { space, id: changeId, reason: "undone in the console" });
    toast("Undone.");
    go(link("fact", { id }));
  });
  toast(`Saved: ${reason}.`, ...(canUndo && changeId ? [button("Undo", undo)] : []));
}

function open(name, space, opened) {
  const { title, effect, confirm, fields, send } = EDITS[name];
  const began = now();
  let fact = opened;
  const act = async (values) => {
    // An untouched "now" must not fall before a fact that began within the same second.
    const since = values.since && fromLocal(values.since, began);
    try {
      const edit = { space, id: fact.id, etag: fact.etag, reason: values.reason };
      const { result } = await send(edit, { ...values, since }, fact, opened);
      offerUndo(space, opened.id, result, name !== "unpin");
      go(link("fact", { id: result.fact?.id ?? fact.id }));
    } catch (error) {
      if (!STALE.test(error.reason)) throw error;
      const { current, report } = await catchUp(space, fact);
      fact = current;
      return report;
    }
  };
  ask({ title, confirm, act, content: [h("blockquote", stored(opened.text)), h("p", effect), fields?.(opened), reasonField()] });
}

export function editing(space, fact) {
  if (!may("writer")) return needs("writer", "change a fact");
  const edit = (text, name) => button(text, () => open(name, space, fact));
  const group = (title, text, ...buttons) => buttons.some(Boolean) && h("section.card.tight", h("h2", title), muted(text), row(buttons));
  const isLocked = fact.pinned && !may("reviewer");
  const stands = !fact.recordedTo && !isLocked;
  const isOpen = stands && (!fact.validTo || instant(fact.validTo) > Date.now());
  const takesNewValue = isOpen && fact.subject && fact.attribute && fact.cardinality === "CARDINALITY_ONE" && !fact.pinned;
  return [
    isLocked && needs("reviewer", "change a pinned fact"),
    h(
      "div.columns",
      group("It changed", "It was true, and the world moved on. The past stays as it is.", takesNewValue && edit("New value…", "replace"), isOpen && edit("End it…", "end")),
      group("It was wrong", "The memory made a mistake. The past is put right too.", stands && edit("Correct…", "correct"), stands && edit("Retract…", "retract")),
      group(
        "Protect or remove",
        "A pin holds off later claims. Erasure cannot be undone.",
        stands && may("reviewer") && (fact.pinned ? edit("Unpin…", "unpin") : edit("Pin…", "pin")),
        may("admin") && button("Erase…", attempt(() => erase(space, { id: fact.id })), "danger-quiet"),
      ),
    ),
  ];
}
