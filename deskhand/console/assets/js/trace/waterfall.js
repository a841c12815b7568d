// Nodes, model calls and tool calls on one time axis.

import { h } from "../dom.js";
import { KINDS, STATES, count, duration, stateOf } from "../format.js";
import { t } from "../language.js";

const LONG_PAUSE = 1000;

/** Gives each row its start in working time: a wait for a person would otherwise flatten every bar. */
function placed(rows) {
  let [skipped, reached] = [0, null];
  return rows.map((row) => {
    const ms = row.ms ?? 0;
    const begins = Date.parse(row.at) - (row.kind === "call" ? ms : 0); // A call is recorded when it ends.
    const gap = begins - (reached ?? begins);
    skipped += reached === null ? begins : gap > LONG_PAUSE && row.kind !== "call" ? gap : 0;
    reached = Math.max(reached ?? 0, begins + ms);
    return { ...row, start: Math.max(begins - skipped, 0), pause: gap > LONG_PAUSE && row.kind !== "call" ? gap : 0 };
  });
}

export function waterfall(rows, selected, choose) {
  const timed = placed(rows);
  const span = Math.max(1, ...timed.map((row) => row.start + (row.ms ?? 0)));
  let step = 0;
  return timed.map((row) => {
    const isNewStep = row.kind === "node" && !row.desk && row.step > step;
    step = isNewStep ? row.step : step;
    return [
      row.pause > 0 && h(".pause", t("Paused for {}", duration(row.pause))),
      isNewStep && h(".step", t("Step {}", row.step)),
      line(row, span, row.id === selected, () => choose(row)),
    ];
  });
}

function line(row, span, isSelected, onclick) {
  const [state, tone] = STATES[row.data.failed ? "failed" : row.kind === "end" ? row.name : stateOf(row)] ?? [];
  const { input_tokens: sent, output_tokens: received } = row.data.usage ?? {};
  const label = h(
    "span.label",
    row.desk && h("code", { title: t("A sub-agent at this desk") }, row.desk),
    row.kind !== "node" && h("span.kind", KINDS[row.kind] ?? row.kind),
    row.kind !== "end" && row.name && h("b", row.name),
    state && h("span.state", { class: tone }, state),
    sent > 0 && h("small.muted", { title: t("Tokens in and out") }, `${count(sent)} → ${count(received)}`),
    h("small.muted.clip", row.kind === "verdict" ? row.args : row.kind === "decision" ? row.user : row.text),
  );
  const style = { left: `${(row.start / span) * 100}%`, width: `${((row.ms ?? 0) / span) * 100}%` };
  const track = h("span.track", h(row.ms === null ? "i.moment" : "i", { style, class: tone === "bad" && "bad" }));
  const attributes = { class: `is-${row.kind}`, onclick, "aria-current": isSelected, "data-key": `row ${row.id}` };
  return h("button.span", attributes, label, track, h("small.took", row.ms !== null && duration(row.ms)));
}
