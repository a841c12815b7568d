// What a run did, from its receipts: the answer, and what became of each note.

import { get, latestOnly } from "../api.js";
import { preview } from "../approvals/preview.js";
import { fill, h, whenChanged } from "../dom.js";
import { STATES } from "../format.js";
import { t } from "../language.js";
import { markdown } from "../markdown.js";
import { button, empty, notice, search, section, table } from "../widgets.js";
import { callRow, ruleNotice, subAgentsOf, wasUndone, whyLink } from "./parts.js";
import { undo } from "./undo.js";

const ORDER = ["failed", "merge", "unsure", "pending", "filed", "merged", "duplicate", "undone", "skipped", "gone"];
const IN_A_DRY_RUN = {
  filed: t("Would be filed"),
  duplicate: t("Would be set aside"),
  merge: t("Would ask to merge"),
  unsure: t("Would ask where"),
  skipped: t("Would be left"),
};
const AT_FIRST = 100;

export function outcomeTab(id, me, changed) {
  const [top, tiles, rows] = [h(".stack"), h(".tiles"), h("div")];
  let [run, only, words, most] = [null, "", "", AT_FIRST];
  const finder = search(t("Find a note"), "", (text) => ((words = text.toLowerCase()), drawNotes()));
  const notes = h(".card", { hidden: true }, h(".bar", finder), rows);
  const nameAndTone = (state) => (run.dry_run && IN_A_DRY_RUN[state] ? [IN_A_DRY_RUN[state], "info"] : STATES[state]);

  function where(item) {
    if (item.action === "duplicate" && item.duplicate_of) return t("A copy of {}", item.duplicate_of);
    if (item.action === "merge" || item.action === "merged") return t("With {}", item.duplicate_of);
    return item.action === "unsure" ? t("Best guess: {}", item.topic || "/") : item.path;
  }

  function row(item) {
    const isOwn = item.id?.startsWith(id);
    const actions = [
      run.waiting.includes(item.id) && h("a.button.small", { href: `#/approvals/${item.id}` }, t("Review")),
      isOwn && item.path && !run.dry_run && run.status !== "running" && button(t("Undo"), () => undo(id, [item.id], changed), { kind: "small", "data-key": item.id }),
      item.id && whyLink(item.id),
    ];
    const [name, tone] = nameAndTone(item.state);
    const place = h("span.text-lines", h("span", where(item)), h("small", { title: item.reason }, item.reason));
    return h("tr", h("td.name", h("b", item.source)), h("td", h("span.badge", { class: tone }, name)), h("td.wide", place), h("td", h(".actions.end", actions)));
  }

  function drawNotes() {
    const items = run.items ?? [];
    const kinds = Map.groupBy(items, (item) => item.state);
    if (!kinds.has(only)) only = "";
    const tile = (kind) => {
      const [[name, tone], onclick] = [nameAndTone(kind), () => ((only = only === kind ? "" : kind), drawNotes())];
      return h("button.card.tile", { onclick, class: tone, "aria-pressed": String(only === kind), "data-key": kind }, h("small", name), h("b", kinds.get(kind).length));
    };
    fill(tiles, ORDER.filter((kind) => kinds.has(kind)).map(tile));
    const shown = ORDER.flatMap((kind) => (only && only !== kind ? [] : (kinds.get(kind) ?? []))).filter((item) => `${item.source} ${where(item)}`.toLowerCase().includes(words));
    const more = shown.length > most && h(".actions.pager", button(t("Show all {}", shown.length), () => ((most = Infinity), drawNotes())));
    fill(rows, shown.length ? table([t("Note"), t("Outcome"), t("Where and why"), ""], shown.slice(0, most).map(row)) : h("p.muted.none", t("Nothing matches.")), more);
    notes.hidden = tiles.hidden = !items.length;
  }

  function answer() {
    if (!run.answer || (run.job && (wasUndone(run) || ["running", "interrupted"].includes(run.status)))) return null;
    if (run.status === "failed") return notice("bad", h("p.prose", run.answer));
    return h(".card.padded", section(t("Answer"), run.body ? markdown(run.body) : h("p.prose", run.answer)));
  }

  function receipts() {
    const more = run.has_earlier_calls && h("li", h("a", { href: `#/runs/${id}/trace` }, t("Earlier calls are in the trace")));
    return run.receipts?.length > 0 && h(".card.padded", section(t("Receipts"), h("ul.receipts", more, run.receipts.map((each) => callRow(each, me)))));
  }

  const draw = whenChanged((data) => {
    run = data;
    const review = h("a.button.small", { href: `#/approvals/${run.waiting[0]}` }, t("Review"));
    const parts = [
      run.status === "interrupted" && notice("warn", t("This run was cut off. What is shown as done is done, and Carry on does the rest.")),
      run.waiting.length > 0 && notice("warn", h(".spread", t("Waiting for a decision: {}", run.waiting.length), review)),
      answer(),
      ...run.rule_notices.map(ruleNotice),
      receipts(),
      run.sub_agents.length > 0 && h(".card.padded", section(t("Sub-agents"), subAgentsOf(run))),
      run.previews?.length > 0 && h(".card.padded", section(t("Not done, since this is a dry run"), run.previews.map(preview))),
    ].filter(Boolean);
    const isBare = !parts.length && !run.items?.length && run.status !== "running";
    fill(top, isBare ? h(".card", empty("runs", t("Nothing was done"), t("The trace shows how far it got."))) : parts);
    drawNotes();
  });

  const refresh = latestOnly(() => get(`/runs/${id}/outcome`), (data) => draw({ ...data, live: null }));
  return { element: h(".stack", top, tiles, notes), refresh };
}
