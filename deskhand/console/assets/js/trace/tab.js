// The trace: the graph, the waterfall, and beside it the story of the chosen row.

import { get, latestOnly } from "../api.js";
import { fill, h, whenChanged } from "../dom.js";
import { t } from "../language.js";
import { button, empty, notice } from "../widgets.js";
import { graph } from "./graph.js";
import { waterfall } from "./waterfall.js";
import { why } from "./why.js";

const isNarrow = () => matchMedia("(max-width: 1100px)").matches;

export function traceTab(id, query) {
  const [picture, spans, story] = [h(".card.picture", { tabindex: 0 }), h(".spans"), h("aside.card.inspector", { "aria-live": "polite", tabindex: 0 })];
  let [rows, next, selected, subject] = [[], null, null, query.action ? { action: query.action } : null];
  let [start, edges, subjectRun] = [query.action ? { action: query.action } : { offset: 0 }, null, id];
  const jump = h("input", { type: "number", min: 1, "aria-label": t("Go to step"), placeholder: t("Go to step"), onchange: () => goTo({ step: jump.value }) });
  fill(story, empty("question", t("Why did it do that?"), t("Choose a row to see the prompt, the reply, the verdict and the result.")));

  const drawStory = whenChanged((found) => fill(story, why(found)));
  const explain = latestOnly(() => subject && get(`/runs/${subjectRun}/why`, subject), (found) => found && drawStory(found));

  async function choose(row) {
    [selected, subjectRun] = [row.id, row.run];
    subject = row.action ? { action: row.action } : row.kind === "end" ? { end: row.id } : { step: row.step ?? 0 };
    draw();
    await explain();
    story.scrollTop = 0;
    if (isNarrow()) story.scrollIntoView();
  }

  const drawSpans = whenChanged(() => {
    const earlier = start.offset > 0 && h(".actions.pager", button(t("From the beginning"), () => goTo({ offset: 0 })));
    const later = next && h(".actions.pager", button(t("Show more"), () => load({ offset: next }, true)));
    fill(spans, earlier, waterfall(rows, selected, choose), later);
  });
  const draw = () => drawSpans([rows.map((row) => row.id), selected, next]);

  const load = latestOnly(
    (place) => get(`/runs/${id}/trace`, place),
    (page, _, isMore) => {
      start = isMore ? start : { offset: page.offset };
      const known = new Map([...(isMore ? rows : []), ...page.rows].map((row) => [row.id, row]));
      [rows, next] = [[...known.values()].sort((a, b) => Date.parse(a.at) - Date.parse(b.at)), page.next];
      selected ??= rows.find((row) => row.action && row.action === subject?.action)?.id;
      draw();
    },
  );
  const goTo = (place) => load((start = place), false);

  const drawGraph = whenChanged(([path, status]) =>
    fill(picture, path.last || status === "running" ? graph(path, status) : notice("info", t("This run's trace has been pruned. Its audit rows remain."))),
  );

  async function refresh(run) {
    // A node's row is written when it ends but sorts before its calls, so the last rows are read again.
    const tail = { offset: Math.max(start.offset, start.offset + rows.length - 30) };
    const loading = !edges ? load(start, false) : next === null && load(tail, true);
    const isFirst = !edges;
    [edges] = await Promise.all([get(`/runs/${id}/path`), loading, explain()]);
    drawGraph([edges, run.status]);
    if (isFirst && subject) (isNarrow() ? story : spans.querySelector("[aria-current]"))?.scrollIntoView({ block: isNarrow() ? "start" : "nearest" });
  }

  const step = (by) => () => {
    const row = rows[Math.max(rows.findIndex((each) => each.id === selected) + by, 0)];
    if (!row) return;
    choose(row);
    spans.querySelector("[aria-current]").focus();
  };
  const legend = h("p.keys", [["node", t("Node")], ["model", t("Model")], ["call", t("Tool")]].map(([kind, name]) => h("span", { class: `is-${kind}` }, h("i"), name)));
  const element = h(".stack", picture, h(".trace", h(".card", h(".bar.spread", legend, jump), spans), story));
  return { element, refresh, keys: { j: step(1), k: step(-1) } };
}
