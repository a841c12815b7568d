// Who asked for what, who decided, and what came of it.

import { download } from "../api.js";
import { h } from "../dom.js";
import { KINDS, clock, stateOf } from "../format.js";
import { t } from "../language.js";
import { pagedList } from "../paging.js";
import { whyLink } from "../runs/parts.js";
import { badge, button, dateFilters, empty, heading, level, search, select, table, userFilter } from "../widgets.js";

const AUDITED = ["request", "verdict", "decision", "call", "closed", "undo", "consent", "memory", "admin"];

function row(entry) {
  const [text, args] = [entry.text, entry.args && JSON.stringify(entry.args)];
  const link = entry.action ? whyLink(entry.action, entry.may_see_run) : entry.may_see_run && h("a.why", { href: `#/runs/${entry.run}` }, t("Open"));
  return h(
    "tr",
    h("td.muted", h("time", { datetime: entry.at }, clock(entry.at))),
    h("td", entry.user),
    h("td", h("span.text-lines", h("b", KINDS[entry.kind] ?? entry.kind), h("small.mono", entry.name))),
    h("td", h(".actions", level(entry.level), badge(stateOf(entry)))),
    h("td.wide", h("span.text-lines", h("span", { title: text }, text), h("small.mono", { title: args }, args))),
    h("td", link),
  );
}

export function auditPage({ me, query: { text = "", kind = "", user = "", since = "", until = "", pages } }) {
  const filter = { text, kind, user, since, until };
  const list = pagedList("/audit", filter, pages, ({ rows }, isNarrowed) => {
    if (rows.length) return table([t("When"), t("Who"), t("What"), t("Status"), t("Detail"), ""], rows.map(row));
    if (isNarrowed) return empty("audit", t("Nothing matches."), t("Try fewer filters."));
    return empty("audit", t("Nothing is on record yet"), t("Every request, verdict, decision and call is written here as it happens."));
  });
  const filters = h(
    ".bar",
    search(t("Search tools, arguments and reasons"), text, list.narrowBy("text")),
    select(t("What"), [["", t("Everything")], ...AUDITED.map((each) => [each, KINDS[each]])], kind, list.narrowBy("kind")),
    userFilter(me, user, list.narrowBy("user")),
    dateFilters(filter, list.narrowBy),
  );
  const exports = ["csv", "jsonl"].map((format) =>
    button(format.toUpperCase(), () => download("/audit/export", { ...list.asked(), format }), { picture: "download", title: t("Export every row that passes the filters") }),
  );
  const top = heading(t("Audit"), t("Who asked, who decided, and what came of it. Kept for at least 90 days."), exports);
  return { element: h(".page", top, h(".card", filters, list.element)), refresh: list.refresh };
}
