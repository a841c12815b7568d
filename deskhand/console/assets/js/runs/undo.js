// Undo, whole or for some notes. It always shows first what it would do.

import { post } from "../api.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { toast } from "../toasts.js";
import { dialog, notice, section } from "../widgets.js";

const lines = (receipts) => h("ul.lines", receipts.map((each) => h("li", h("code", each.tool), each.summary)));

const obstacles = ({ not_undone: stuck }) => stuck.length > 0 && notice("warn", h("b", t("Cannot be taken back ({})", stuck.length)), lines(stuck));

export async function undo(run, only, afterwards) {
  const plan = await post(`/runs/${run}/undo/preview`, { only });
  const hasEffect = plan.undone.length + plan.withdrawn.length + plan.rules.length > 0;
  const body = [
    obstacles(plan),
    plan.undone.length > 0 && section(t("Will be taken back ({})", plan.undone.length), lines(plan.undone)),
    plan.withdrawn.length > 0 && h("p", t("Waiting proposals to be withdrawn: {}", plan.withdrawn.length)),
    plan.rules.length > 0 && section(t("Rules to be removed ({})", plan.rules.length), h("ul.lines", plan.rules.map((rule) => h("li", rule)))),
    !hasEffect && h("p.muted", t("There is nothing to take back.")),
  ];
  async function submit() {
    const report = await post(`/runs/${run}/undo`, { only });
    const counts = t("Took back {} and withdrew {}", report.undone.length, report.withdrawn.length);
    toast(report.partial ? `${t("Partly undone")} · ${counts}` : counts, report.partial ? "warn" : "good");
    if (report.not_undone.length > plan.not_undone.length) dialog({ title: t("Undo"), body: obstacles(report) });
    await afterwards();
  }
  dialog({ title: only.length ? t("Undo this note") : t("Undo this run"), body, confirm: hasEffect && t("Undo"), kind: "danger", submit });
}
