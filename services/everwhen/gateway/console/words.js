// Numbers, times and the API's names, as people read them.

export const number = (value) => Number(value).toLocaleString("en");
export const count = (value, noun, plural = `${noun}s`) => `${number(value)} ${Number(value) === 1 ? noun : plural}`;
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
/** "KIND_FACT" gives "fact". */
export const lastWord = (name) => name.slice(name.lastIndexOf("_") + 1).toLowerCase();

export function shorten(text, most) {
  const characters = [...text.slice(0, 2 * most + 2)];
  return characters.length > most ? `${characters.slice(0, most - 1).join("")}…` : text;
}

/** Orders instants to the microsecond, which Date cannot. */
export const instant = (iso) => Date.parse(iso) + Number(`0.${iso.match(/\.\d{3}(\d+)/)?.[1] ?? 0}`);

const formatter = (options) => {
  const format = new Intl.DateTimeFormat("en-GB", options);
  return (iso) => format.format(new Date(iso));
};
export const day = formatter({ dateStyle: "medium" });
export const minute = formatter({ dateStyle: "medium", timeStyle: "short" });
export const second = formatter({ dateStyle: "medium", timeStyle: "medium" });
export const exactly = formatter({ dateStyle: "long", timeStyle: "long" });

export const period = ({ validFrom, validTo }) =>
  validTo ? `${day(validFrom)} to ${day(validTo)}` : `since ${day(validFrom)}`;

/** For an input of type datetime-local, and back. */
export function toLocal(iso) {
  const date = new Date(iso);
  return isNaN(date) ? "" : new Date(date - date.getTimezoneOffset() * 60000).toISOString().slice(0, 19);
}

/** An untouched input keeps the `original`, which is more exact than it can show. */
export function fromLocal(text, original) {
  if (!text) return undefined;
  const iso = new Date(text).toISOString();
  return original && toLocal(original) === toLocal(iso) ? original : iso;
}

const OPERATIONS = {
  "claim.recorded": "Stated",
  "fact.invalidated": "Ended: it changed",
  "fact.corrected": "Corrected: it was wrong",
  "fact.retracted": "Retracted: it was never true",
  "fact.pinned": "Pinned",
  "fact.unpinned": "Unpinned",
  "follow_up.linked": "Linked to a follow-up",
  "claim.filed": "Filed under a known attribute",
  "turns.reread": "Withdrawn: the LLM has read its turn",
  "claim.doubted": "Doubted: it only disputes",
  "change.undone": "Undone",
};
export const operation = (name) => OPERATIONS[name] ?? capital(name.replace(/[._]/g, " "));
