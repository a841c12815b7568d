// What came of a decision. A yes is only asked for, so nothing is called done until the ledger says so.

import { post } from "../api.js";
import { h } from "../dom.js";
import { inBrief, noteName } from "../format.js";
import { t } from "../language.js";
import { lastingToast, toast } from "../toasts.js";
import { badge } from "../widgets.js";

const QUIET_MS = 500;
const MOST_NAMED = 3;
const AS_DECIDED = ["done", "rejected", "withdrawn"];

export const subjectOf = ({ note, tool }) => (typeof note === "string" ? noteName(note) : tool);

export const decisionAddress = ({ id, state }) => (state === "waiting" ? `#/approvals/${id}` : `#/decisions/${id}`);

/** `roles` is empty where it is the user who asked. */
export const waitsFor = (roles, user) => (roles.length ? t("Waits for the role {}", roles.join(" / ")) : t("Waits for {}", user));

export const editLine = ({ by, name, before, after }) => t("{} changed {} from {} to {}.", by, name, inBrief(before), inBrief(after));

/** An action's edits, whom it waits for or who turned it down, and what the ledger says of it. */
export function outcomeLines({ state, summary, edits, approvers, user, waits_for_me: isMine, decided_by: decider }) {
  const standing = {
    waiting: () => (isMine ? t("Waits for you") : waitsFor(approvers, user)),
    rejected: () => decider && t("Rejected by {}", decider),
    queued: () => t("It runs once an earlier call has been decided."),
    interrupted: () => t("It is approved, but its run was cut off. It has not been done yet."),
  }[state]?.();
  return [...edits.map(editLine), standing, summary].filter(Boolean);
}

export const outcomeOf = (action) => [badge(action.state), h("span.outcome", outcomeLines(action).map((line) => h("span", line)))];

async function whenSettled(actions) {
  for (let pause = 100; ; pause = Math.min(pause * 1.5, 1000)) {
    const found = await post("/decisions/outcomes", { actions }).catch((error) => {
      if (error.status !== 0) throw error; // A server that is away will say when it is back.
    });
    if (found?.every(({ state }) => state !== "running")) return found;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/** Waits for the decided actions to end, and tells how they did. */
export async function tellOutcome(decided) {
  let working;
  const timer = setTimeout(() => (working = toast(t("Approved, and still running…"), "info", 0)), QUIET_MS);
  const found = await whenSettled(decided.map((each) => each.outcome_of)).finally(() => (clearTimeout(timer), working?.remove()));
  const others = found.filter(({ state }) => !AS_DECIDED.includes(state));
  if (!others.length) return toast(inAWord(found));
  const isBad = others.some(({ state }) => !["waiting", "queued"].includes(state));
  const line = (action) => h("li", h("a", { href: decisionAddress(action.may_open ? action : { id: action.decided }) }, subjectOf(action)), outcomeOf(action));
  const count = found.length > 1 && h("b", t("{} of {} were not done.", others.length, found.length));
  const more = others.length > MOST_NAMED && h("a", { href: `#/runs/${others[0].run}` }, t("See all"));
  lastingToast(isBad ? "bad" : "warn", count, h("ul.outcomes", others.slice(0, MOST_NAMED).map(line)), more);
}

function inAWord(found) {
  const [{ state, kind, summary }] = found;
  const word = { done: t("Done"), rejected: t("Rejected"), withdrawn: t("Withdrawn") }[state];
  if (found.length > 1) return `${word} · ${found.length}`;
  if (state !== "done") return `${word} · ${subjectOf(found[0])}`;
  return ["question", "handover"].includes(kind) ? t("Answered") : `${word} · ${summary}`;
}
