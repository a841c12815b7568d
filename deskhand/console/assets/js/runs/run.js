// One run: its heading, then its outcome or its trace.

import { listAddress } from "../address.js";
import { download, get, latestOnly, post } from "../api.js";
import { fill, h, whenChanged } from "../dom.js";
import { count } from "../format.js";
import { icon } from "../icons.js";
import { t } from "../language.js";
import { traceTab } from "../trace/tab.js";
import { button, crumb, dialog, notice, tabs, when } from "../widgets.js";
import { outcomeTab } from "./outcome.js";
import { goalOf, progressOf, statusOf, wasUndone } from "./parts.js";
import { undo } from "./undo.js";

async function makeCase(id) {
  const { path, passes, warnings } = await post(`/runs/${id}/case`);
  const verdict = passes ? t("It passes. Run it with: deskhand eval") : t("It does not pass yet. Edit the file.");
  dialog({ title: t("The case is saved"), body: [h("p.mono", path), h("p", verdict), warnings.map((each) => notice("warn", each))] });
}

export function runPage({ id, tab, query, me }) {
  const [top, progress] = [h("header.heading"), h("div")];
  const body = tab === "trace" ? traceTab(id, query) : outcomeTab(id, me, () => refresh());
  let isLive = false;

  const drawTop = whenChanged((run) => {
    const { steps, total_tokens: tokens } = run.usage;
    const facts = [
      statusOf(run),
      run.reason && !wasUndone(run) && h("code", run.reason),
      run.dry_run && run.status !== "done" && t("Dry run"),
      h("span.mono", run.run),
      t("The {} desk", run.desk),
      run.user,
      run.client && t("Called by {}", run.client),
      run.parent && h("a", { href: `#/runs/${run.parent}` }, t("Its caller")),
      when(run.started),
      t("Steps: {}", steps),
      tokens > 0 && t("{} tokens", count(tokens)),
    ];
    const mayResume = run.status === "interrupted" || (run.status === "failed" && !run.job && !run.is_overtaken);
    const actions = [
      run.live.may_stop && button(t("Stop"), () => post(`/runs/${id}/stop`).then(refresh), { picture: "stop" }),
      mayResume && button(t("Carry on"), () => post(`/runs/${id}/resume`).then(refresh), { kind: "primary", picture: "runs" }),
      !run.job && !run.parent && !run.client && h("a.button", { href: `#/chat/${run.thread}` }, icon("chat"), t("Conversation")),
      button("JSONL", () => download(`/runs/${id}/trace.jsonl`), { picture: "download", title: t("Download the trace as JSON Lines") }),
      me.is_owner && !run.client && !["running", "interrupted"].includes(run.status) && button(t("Make a case"), () => makeCase(id), { picture: "check" }),
      run.may_undo && run.status !== "running" && !run.parent && button(t("Undo"), () => undo(id, [], refresh), { picture: "undo" }),
    ];
    const title = h("h1.clamped", { title: run.goal }, goalOf(run));
    fill(top, h("div", title, h("p.facts", facts.filter(Boolean).map((fact) => h("span", fact)))), h(".actions", actions));
  });

  const refresh = latestOnly(
    async () => {
      const run = await get(`/runs/${id}`);
      await body.refresh(run);
      return run;
    },
    (run) => {
      isLive = run.status === "running";
      drawTop({ ...run, live: { may_stop: run.live.may_stop } });
      fill(progress, progressOf(run));
    },
  );

  const parts = tabs([[`#/runs/${id}`, t("Outcome"), tab !== "trace"], [`#/runs/${id}/trace`, t("Trace"), tab === "trace"]]);
  return { element: h(".page", crumb(listAddress("/runs"), t("Runs")), top, parts, progress, body.element), refresh, keys: body.keys, isLive: () => isLive };
}
