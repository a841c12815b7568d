// Deciding the ticked actions at once.

import { post } from "../api.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { dialog } from "../widgets.js";
import { askForReason } from "./card.js";
import { isAsking, titleOf } from "./naming.js";

export const mayBatch = (each) => each.may_approve && each.level !== "L4" && !isAsking(each) && each.kind !== "retry" && !each.rivals.length;

const decide = async (decisions, onDecided) => onDecided(await post("/decisions", { decisions }), decisions.map(({ action }) => action));

export function rejectAll(approvals, onDecided) {
  askForReason(t("{} ticked", approvals.length), (message) => decide(approvals.map(({ id }) => ({ action: id, approve: false, message })), onDecided));
}

/** Each takes the option that is selected in `choices`, or else its first. A merge rewrites a note, so an unread one is asked about. */
export function approveAll(approvals, choices, read, onDecided) {
  const chosen = ({ id }) => choices.get(id) ?? 0;
  const approve = (some) => some.length > 0 && decide(some.map((each) => ({ action: each.id, approve: true, choose: chosen(each) + 1 })), onDecided);
  const unread = approvals.filter((each) => !read.has(each.id) && (each.options[chosen(each)] ?? each).tool === "merge_notes");
  if (!unread.length) return approve(approvals);
  const also = h("input", { type: "checkbox" });
  const body = [
    h("p", t("Merges that you have not opened: {}. They keep waiting unless you tick the box.", unread.length)),
    h("ul.lines", unread.map((each) => h("li", h("b", titleOf(each)), each.options[chosen(each)]?.label))),
    h("label.check", also, t("Merge them unread")),
  ];
  const submit = () => approve(also.checked ? approvals : approvals.filter((each) => !unread.includes(each)));
  dialog({ title: t("Merge without reading?"), body, confirm: t("Approve"), submit });
}
