// Numbers, times and the names of states.

import { locale, t } from "./language.js";

const UNITS = [["day", 86_400], ["hour", 3600], ["minute", 60]];

export const count = (value = 0) =>
  new Intl.NumberFormat(locale, { notation: value >= 10_000 ? "compact" : "standard", maximumFractionDigits: 1 }).format(value);

export const percent = (share) => new Intl.NumberFormat(locale, { style: "percent" }).format(share);

export const clock = (moment) => new Date(moment).toLocaleString(locale, { dateStyle: "medium", timeStyle: "medium" });

export const day = (date) => new Date(`${date}T00:00`).toLocaleDateString(locale, { month: "short", day: "numeric" });

export function ago(moment) {
  const seconds = (new Date(moment) - Date.now()) / 1000;
  const [unit, length] = UNITS.find(([, each]) => Math.abs(seconds) >= each) ?? [];
  return unit ? new Intl.RelativeTimeFormat(locale).format(Math.round(seconds / length), unit) : t("just now");
}

export function duration(ms) {
  const [unit, length] = [...UNITS, ["second", 1]].find(([, each]) => ms >= each * 1000) ?? ["millisecond", 0.001];
  const digits = ms < 10 || ms >= 1000 ? 1 : 0;
  return new Intl.NumberFormat(locale, { style: "unit", unit, maximumFractionDigits: digits }).format(ms / 1000 / length);
}

export const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));

/** A list of plain values on one line, and an empty text in quotes. */
export const inBrief = (value) => (value === "" || (Array.isArray(value) && value.every((each) => typeof each !== "object")) ? JSON.stringify(value) : asText(value));

export const noteName = (name) => name.replace(/^inbox:/, "");

/** Each state's name and colour. */
export const STATES = {
  running: [t("Running"), "info"],
  waiting: [t("Waiting"), "warn"],
  interrupted: [t("Interrupted"), "warn"],
  done: [t("Done"), "good"],
  stopped: [t("Stopped"), "warn"],
  failed: [t("Failed"), "bad"],
  started: [t("Running"), "info"],
  delegated: [t("Delegated"), "info"],
  approved: [t("Approved"), "good"],
  allowed: [t("Allowed"), "good"],
  rejected: [t("Rejected"), "bad"],
  denied: [t("Denied"), "bad"],
  previewed: [t("Previewed"), "info"],
  superseded: [t("Replaced"), ""],
  expired: [t("Expired"), ""],
  withdrawn: [t("Withdrawn"), ""],
  cancelled: [t("Cancelled"), ""],
  unknown: [t("Outcome unknown"), "warn"],
  undone: [t("Undone"), ""],
  partly_undone: [t("Partly undone"), "warn"],
  dry_run: [t("Dry run"), "info"],
  declined: [t("Declined"), ""],
  unverified: [t("Unverified"), "warn"],
  unchanged: [t("Nothing changed"), "warn"],
  queued: [t("Approved, not yet run"), "info"],
  pending: [t("Not handled yet"), "info"],
  gone: [t("No longer in the inbox"), ""],
  filed: [t("Filed"), "good"],
  merged: [t("Merged"), "good"],
  duplicate: [t("Set aside"), "info"],
  merge: [t("To merge"), "warn"],
  unsure: [t("Unsure"), "warn"],
  skipped: [t("Left in place"), ""],
};

export const KINDS = {
  request: t("Request"),
  notice: t("Notification"),
  plan: t("Plan"),
  model: t("Model"),
  verdict: t("Verdict"),
  decision: t("Decision"),
  call: t("Call"),
  lookup: t("Policy lookup"),
  closed: t("Closed"),
  undo: t("Undo"),
  end: t("End"),
  admin: t("Administration"),
  consent: t("Consent"),
  memory: t("Memory"),
  recall: t("Recall"),
  rule: t("Rule"),
};

export const LEVELS = {
  L1: t("Reads"),
  L2: t("Small write"),
  L3: t("Business write"),
  L4: t("Irreversible"),
};

/** The gate lets a call through with the status that a person's yes gives it. */
export const stateOf = (entry) => (entry.kind === "verdict" && entry.status === "approved" ? "allowed" : entry.status);
