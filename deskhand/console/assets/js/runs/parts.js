// What the list, the run and the conversation all show of a run.

import { decisionAddress, outcomeOf } from "../approvals/outcomes.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { badge, notice } from "../widgets.js";

const lastPart = (path) => path.split(/[\\/]/).at(-1);

export function goalOf(run) {
  if (run.job === "demo") return t("Organise the sample notes");
  if (run.job === "tidy") return t("Tidy {}", lastPart(run.library));
  return run.job === "organize" ? t("Organise {} into {}", lastPart(run.inbox), lastPart(run.library)) : run.goal;
}

export const wasUndone = (run) => ["undone", "partly_undone"].includes(run.reason);

/** "Done" is kept for a run that did what it was asked. */
export function statusOf({ status, reason, dry_run: isDryRun }) {
  if (status !== "done") return badge(status);
  return badge(["undone", "partly_undone", "declined", "withdrawn", "unverified", "unchanged"].includes(reason) && !(isDryRun && reason === "unchanged") ? reason : isDryRun ? "dry_run" : status);
}

/** An action's id starts with its run's, which may be a sub-agent's. */
export const traceOf = (action) => `#/runs/${action.split("-").slice(0, -2).join("-")}/trace?action=${action}`;

export const traceLink = (run) => h("a", { href: `#/runs/${run}/trace` }, t("See the trace"));

/** An approver may not see the run, but may see what they were asked. */
export const whyLink = (action, maySeeRun = true) => h("a.why", { href: maySeeRun ? traceOf(action) : `#/decisions/${action}` }, t("Why?"));

export function progressOf({ status, live }) {
  if (live.error) return notice("bad", live.error);
  if (status !== "running") return null;
  const { label, done, total } = live.is_stopping ? { label: t("Stopping") } : (live.progress ?? { label: t("Working") });
  return h(".progress", h("span", label), h("progress", { "aria-label": label, ...(total ? { max: total, value: done } : {}) }), total > 0 && h("small.muted", `${done} / ${total}`));
}

export const subAgentsOf = ({ sub_agents: below }) =>
  h("ul.receipts", below.map((each) => h("li", badge(each.status), h("code", each.desk), h("span.clip", each.goal), h("a.why", { href: `#/runs/${each.run}/trace` }, t("Trace")))));

export function callRow(action, me) {
  const [state, lines] = outcomeOf(action);
  const review = action.may_decide && h("a.button.small", { href: decisionAddress(action) }, t("Review"));
  return h("li", state, h("code", action.tool), lines, review || (!me.is_customer && action.may_open && whyLink(action.id, action.may_see_run)));
}

/** What organising makes of a sentence about filing, or a rule that it offers. */
export const ruleNotice = (told) => told && notice(told.status === "not_followed" ? "warn" : "info", h("p.prose", told.text));
