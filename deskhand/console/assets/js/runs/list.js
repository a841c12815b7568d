// The list of runs.

import { h } from "../dom.js";
import { STATES, count } from "../format.js";
import { icon } from "../icons.js";
import { t } from "../language.js";
import { pagedList } from "../paging.js";
import { dateFilters, empty, heading, search, select, table, userFilter, when } from "../widgets.js";
import { goalOf, statusOf } from "./parts.js";
import { demoButton, organiseButton } from "./start.js";

const STATUSES = ["running", "waiting", "interrupted", "done", "stopped", "failed"];

const row = (run) =>
  h(
    "tr.linked",
    h("td.wide", h("a.subject", { href: `#/runs/${run.run}` }, icon(run.job ? "folder" : "chat"), h("span.text-lines", h("b", goalOf(run)), h("small.mono", run.run)))),
    h("td", statusOf(run), run.dry_run && run.status !== "done" && h("span.badge", t("Dry run"))),
    h("td", run.desk),
    h("td", run.user),
    h("td.figure.optional", run.usage.steps),
    h("td.figure.optional", run.usage.total_tokens ? count(run.usage.total_tokens) : "–"),
    h("td.muted", when(run.started)),
  );

export function runsPage({ me, query: { status = "", desk = "", user = "", text = "", since = "", until = "", pages } }) {
  let isLive = false;
  const filter = { status, desk, user, text, since, until };
  const list = pagedList("/runs", filter, pages, ({ runs }, isNarrowed) => {
    isLive = runs.some((run) => run.live.driven);
    if (runs.length) return table([t("Run"), t("Status"), t("Desk"), t("User"), t("Steps"), t("Tokens"), t("Started")], runs.map(row));
    if (isNarrowed) return empty("runs", t("Nothing matches."), t("Try fewer filters."));
    return empty("runs", t("No runs yet"), t("The demo organises a scratch copy of some sample notes. It needs no key."), demoButton(me));
  });
  const filters = h(
    ".bar",
    search(t("Search goals, answers and names of notes"), text, list.narrowBy("text")),
    select(t("Status"), [["", t("Any status")], ...STATUSES.map((each) => [each, STATES[each][0]])], status, list.narrowBy("status")),
    select(t("Desk"), [["", t("All desks")], ...me.desks.map((name) => [name, name])], desk, list.narrowBy("desk")),
    userFilter(me, user, list.narrowBy("user")),
    dateFilters(filter, list.narrowBy),
  );
  const top = heading(t("Runs"), t("Each lasts from a goal to its report."), organiseButton(me));
  return { element: h(".page", top, h(".card", filters, list.element)), refresh: list.refresh, isLive: () => isLive };
}
