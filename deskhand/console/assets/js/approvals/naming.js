// What a waiting action is called.

import { asText, noteName } from "../format.js";
import { t } from "../language.js";

const PICTURES = { file_note: "note", merge_notes: "merge", set_aside: "merge" };
const NOTE_TOOLS = [...Object.keys(PICTURES), "summarise_note", "fetch_links", "unpack_export"];

export const isFiling = (approval) => [approval, ...approval.options].every(({ tool }) => tool === "file_note");

export const isAsking = ({ kind }) => kind === "question" || kind === "handover";

export const fileOf = ({ tool, args }) => (NOTE_TOOLS.includes(tool) && typeof args.note === "string" ? noteName(args.note) : null);

export function titleOf({ kind, tool, args, title }) {
  if (kind === "handover") return t("Handed over to a person");
  if (kind === "question") return asText(args.question ?? tool);
  return fileOf({ tool, args }) ? (title ?? fileOf({ tool, args })) : tool;
}

export function proposalOf({ kind, tool, args, options, user }) {
  if (kind === "handover") return user;
  if (kind === "question") return t("A question for you");
  if (kind === "retry") return t("Outcome unknown");
  if (kind === "outage") return t("Approved, but could not run");
  if (options.length) return options.map(({ label, ...option }) => (isFiling({ tool, options }) ? option.args.topic || "/" : label)).join(" · ");
  return tool === titleOf({ tool, args }) ? "" : tool;
}

/** Every argument has a line and is cut by itself, so that a long text cannot push an amount out of sight. */
export function argumentsOf(approval) {
  if (isAsking(approval) || approval.options.length) return [];
  const isTitle = (name) => name === "note" && titleOf(approval) !== approval.tool;
  const text = (value) => (typeof value === "string" && value.trim() ? value : JSON.stringify(value));
  return Object.entries(approval.args).filter(([name]) => !isTitle(name)).map(([name, value]) => `${name}: ${text(value)}`);
}

export const pictureOf = ({ kind, tool }) => ({ question: "question", handover: "user", retry: "alert", outage: "alert" })[kind] ?? PICTURES[tool] ?? "tool";

/** Unsure notes are grouped by their best guess, so that a whole group can be checked and settled at once. */
export function groupOf(approval) {
  if (isAsking(approval) || approval.kind === "retry") return { rank: 0, name: t("Questions") };
  if (isFiling(approval) && !approval.likely) return { rank: 4, name: t("No likely folder") };
  if (isFiling(approval)) return { rank: 3, name: t("Best guess: {}", approval.args.topic || "/") };
  if (approval.tool in PICTURES) return { rank: 2, name: t("Similar notes") };
  return { rank: 1, name: t("The {} desk", approval.desk) };
}
