// How the desks are doing.

import { get, latestOnly } from "../api.js";
import { fill, h, whenChanged } from "../dom.js";
import { count, day, duration, percent } from "../format.js";
import { t } from "../language.js";
import { startButtons } from "../runs/start.js";
import { empty, heading, select, userFilter } from "../widgets.js";
import { bars, chart, columns } from "./charts.js";

const ENDINGS = [["done", t("Done"), "chart-good"], ["stopped", t("Stopped"), "chart-warn"], ["failed", t("Failed"), "chart-bad"], ["undone", t("Undone"), "chart-info"]];
const CALLS = [["done", t("Done"), "chart-good"], ["denied", t("Denied"), "chart-warn"], ["failed", t("Failed"), "chart-bad"]];
const FAILURES = [["failed", t("Tool"), "chart-bad"], ["denied", t("Denied"), "chart-warn"], ["model", t("Model"), "chart-model"]];
const TOKENS = [["input_tokens", t("Input"), "chart-model"], ["output_tokens", t("Output"), "chart-info"]];
const DECISIONS = [["approved", t("Approved"), "chart-good"], ["rejected", t("Rejected"), "chart-bad"]];
const MOST_TOOLS = 7;

const total = (rows, ...parts) => Object.values(rows).reduce((sum, row) => sum + parts.reduce((all, part) => all + (row[part] ?? 0), 0), 0);

function figures({ totals: { runs = {}, steps = {}, tools = {}, failures = {}, tokens = {}, waits = {}, waited = {} }, days, last_step: last, waits: bounds }) {
  const [ended, calls, decisions] = [total(runs, "done", "stopped", "failed", "undone"), total(tools, "done", "denied", "failed"), total(waits, "approved", "rejected")];
  const tiles = [
    [t("Runs started"), count(total(runs, "started"))],
    [t("Runs ended"), count(ended)],
    [t("Tool success"), calls ? percent(total(tools, "done") / calls) : "–"],
    [t("Steps a run"), ended ? count(total(runs, "steps") / ended) : "–"],
    [t("Tokens"), count(total(tokens, "input_tokens", "output_tokens"))],
    [t("Mean wait for a decision"), decisions ? duration(total(waited, "ms") / decisions) : "–"],
  ];
  const byStep = (rows) => Array.from({ length: last + 1 }, (_, step) => ({ label: step === last ? `${step}+` : String(step), values: rows[step] ?? {} }));
  const byDay = days.map((values) => ({ label: day(values.day), values }));
  const byTool = Object.entries(tools).map(([label, values]) => ({ label: label || t("(no such tool)"), values, calls: total([values], "done", "denied", "failed") }));
  const busiest = byTool.sort((a, b) => b.calls - a.calls).slice(0, MOST_TOOLS).map((each) => ({ ...each, note: `${percent((each.values.done ?? 0) / each.calls)} · ${count(each.calls)}` }));
  const labels = [...bounds.map((seconds) => `< ${duration(seconds * 1000)}`), t("longer")];
  const charts = [
    chart(t("Runs, by the day they started"), columns, byDay, ENDINGS),
    chart(t("Tool success"), bars, busiest, CALLS),
    chart(t("Steps a run"), columns, byStep(steps), ENDINGS),
    chart(t("Failures by step"), columns, byStep(failures), FAILURES),
    chart(t("Tokens"), columns, byDay, TOKENS),
    chart(t("Approval waits"), columns, labels.map((label, at) => ({ label, values: waits[at] ?? {} })), DECISIONS),
  ];
  return [h(".tiles", tiles.map(([name, value]) => h(".card.tile", h("small", name), h("b", value)))), h(".charts", charts)];
}

export function overviewPage({ me }) {
  const [body, period] = [h(".stack"), { days: "7", user: "" }];
  const nothing = () => h(".card", empty("overview", t("None in this period."), t("Charts of tools, steps, tokens and waits appear after the first run."), startButtons(me)));
  const draw = whenChanged((data) => fill(body, Object.keys(data.totals).length ? figures(data) : nothing()));
  const refresh = latestOnly(() => get("/overview", period), (data) => draw(data));
  const set = (name) => (value) => ((period[name] = value), refresh());
  const periods = select(t("Period"), ["7", "30", "90"].map((days) => [days, t("Last {} days", days)]), period.days, set("days"));
  return { element: h(".page", heading(t("Overview"), t("How the desks are doing."), userFilter(me, "", set("user")), periods), body), refresh };
}
