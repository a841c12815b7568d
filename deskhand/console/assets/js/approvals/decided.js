// What no longer waits: one decided action, a person's recent decisions, and runs with approved work still to do.

import { get, latestOnly, post } from "../api.js";
import { fill, h, whenChanged } from "../dom.js";
import { t } from "../language.js";
import { goalOf, traceOf } from "../runs/parts.js";
import { button, crumb, heading, notice, section, when } from "../widgets.js";
import { argumentList } from "./arguments.js";
import { isAsking, titleOf } from "./naming.js";
import { decisionAddress, outcomeOf, subjectOf } from "./outcomes.js";

export function decisionPage({ id }) {
  const element = h(".page.narrow");
  const draw = whenChanged((action) => {
    const { now, options, chosen } = action;
    const review = now.may_decide && h("a.button.small", { href: decisionAddress(now) }, t("Review"));
    const trace = action.may_see_run && h("a.button", { href: traceOf(action.id) }, t("See the trace"));
    const parts = [
      section(t("Goal"), h("blockquote", action.goal)),
      action.why && section(t("Why it was asked"), h("p", action.why)),
      !isAsking(action) && section([t("Arguments"), h("code", action.tool)], argumentList(options[chosen])),
      section(t("Outcome"), h(".standing", outcomeOf(now), review)),
    ];
    const top = heading(titleOf(action), `${t("The {} desk", action.desk)} · ${action.user}`, trace);
    fill(element, crumb("#/approvals", t("Approvals")), top, h(".card.padded.stack", parts));
  });
  return { element, refresh: latestOnly(() => get(`/approvals/${id}`), draw) };
}

export function recentDecisions(decisions) {
  const row = (each) => h("li", h("a", { href: `#/decisions/${each.decided}` }, subjectOf(each)), outcomeOf(each), h("small.muted", when(each.at)));
  return decisions.length > 0 && h("ul.outcomes", decisions.map(row));
}

export function unfinishedRun(run, changed) {
  const link = h("a", { href: `#/runs/${run.run}` }, goalOf(run));
  if (run.status === "running") return run.job && notice("info", t("Still working:"), " ", link);
  const left = run.approved ? t("It was cut off. Approved and not done yet: {}.", run.approved) : t("It was cut off before its end.");
  const carryOn = button(t("Carry on"), () => post(`/runs/${run.run}/resume`).then(changed), { kind: "primary small", "data-key": run.run });
  return notice("warn", h(".spread", h("span", link, " ", left, run.live.error && ` ${run.live.error}`), carryOn));
}
