// Erasure: a preview of all that would go and of all that is doubtful, and then the question.

import { call } from "./api.js";
import { ask, reasonField } from "./dialog.js";
import { fill, h } from "./dom.js";
import { go, link } from "./place.js";
import { badge, button, muted, problem, scrolling, stored, tick, toast } from "./widgets.js";
import { count, lastWord } from "./words.js";

const COUNTS = {
  factCount: ["fact"],
  episodeCount: ["episode"],
  summaryCount: ["summary", "summaries"],
  lineCount: ["block line"],
  reasonCount: ["reason"],
  receiptCount: ["receipt's query", "receipts' queries"],
};

function tally(report) {
  const counted = Object.entries(COUNTS).filter(([name]) => Number(report[name])).map(([name, nouns]) => count(report[name], ...nouns));
  return new Intl.ListFormat("en-GB").format(counted) || "no item";
}

const doubts = (report) => count(report.doubtfulCount, "doubtful item");
const entry = ({ kind, block, text }) => [badge(lastWord(kind)), " ", block && [stored(block), ": "], stored(text)];

/** With the lists of all its pages. */
async function dryRun(request) {
  const report = await call("Audit/Erase", { ...request, dryRun: true });
  for (let page = report; page.nextPageToken; ) {
    page = await call("Audit/Erase", { ...request, dryRun: true, pageToken: page.nextPageToken });
    for (const list of ["items", "parts", "doubtful"]) report[list] = report[list].concat(page[list]);
  }
  return report;
}

const preview = (report, add) => [
  h("p", h("strong", `This erases ${tally(report)}`), " from the present and from the past. It cannot be undone."),
  scrolling("What will go", h("ul.lines", [...report.items, ...report.parts].map((each) => h("li", entry(each))))),
  report.doubtful.length > 0 && [
    h("p", h("strong", `${doubts(report)} will stay`), ", unless you erase them too."),
    scrolling("What is doubtful", h("ul.lines", report.doubtful.map((each) => h("li", entry(each), muted(each.reason), button("Erase this too", () => add(each.id)))))),
  ],
];

/** `target` is an id, a conversation or a subject, as in EraseRequest. */
export async function erase(space, target) {
  let request = { space, ...target, include: [] };
  let seen;
  const shown = h("div.stack");
  const agreed = tick("I have read what will go", "agreed");
  agreed.firstChild.required = true;
  const show = async (wanted) => {
    seen = await dryRun(wanted);
    request = wanted;
    fill(shown, preview(seen, add));
    agreed.firstChild.checked = false;
  };
  const add = (id) => show({ ...request, include: [...request.include, id] }).catch((error) => shown.append(problem(error)));
  await show(request);
  const act = async ({ reason }) => {
    try {
      const done = await call("Audit/Erase", { ...request, reason, etag: seen.etag });
      toast(`Erased ${tally(done)}.${Number(done.doubtfulCount) ? ` ${doubts(done)} stayed.` : ""}`);
      go(link("overview"));
    } catch (error) {
      if (error.reason !== "STALE_ETAG") throw error;
      await show(request);
      return h("p.note", { role: "alert" }, "The memory has changed meanwhile. Nothing was erased: read the list again.");
    }
  };
  const reason = reasonField("It is kept for ever, so do not repeat what is erased.");
  ask({ title: "Erase for good?", content: [shown, reason, agreed], confirm: "Erase for good", tone: "danger", act });
}
