// Finding notes by their words, folder, tag and date.

import { rememberList } from "../address.js";
import { get, latestOnly } from "../api.js";
import { fill, h, whenChanged } from "../dom.js";
import { t } from "../language.js";
import { noteAddress } from "../markdown.js";
import { button, dateFilters, empty, notice, search, select } from "../widgets.js";

const AT_A_TIME = 30;

export const noteRow = ({ id, title, preview }, ...facts) =>
  h("li", h("a", { href: noteAddress(id) }, title), h("p.muted.clamped", preview), h("p.facts", [id, ...facts].filter(Boolean).map((fact) => h("span", fact))));

export function searchTab({ text = "", folder = "", tag = "", since = "", until = "", limit = "" }) {
  const filter = { text, folder, tag, since, until, limit };
  const [results, choices] = [h("div"), h("span.contents")];
  const set = (name) => (value) => (Object.assign(filter, { limit: "", [name]: value }), refresh());

  const drawChoices = whenChanged(([folders, tags]) => {
    const among = (all, names, own) => [["", all], ...[...new Set([...names, own])].filter(Boolean).map((each) => [each, each])];
    fill(choices, select(t("Folder"), among(t("All folders"), folders, filter.folder), filter.folder, set("folder")), tags.length > 0 && select(t("Tag"), among(t("Any tag"), tags, filter.tag), filter.tag, set("tag")));
  });
  const draw = whenChanged(({ notes, more, corrections, total }) => {
    const meant = Object.values(corrections);
    const rows = notes.map((note) => noteRow(note, note.day, ...note.tags.map((each) => `#${each}`)));
    const nothing = total ? empty("library", t("Nothing matches."), t("Try fewer filters.")) : empty("library", t("The library has no notes yet"), t("Add some to the inbox, and organise it."));
    const showMore = more && h(".actions.pager", button(t("Show more"), () => set("limit")(notes.length + AT_A_TIME)));
    fill(results, meant.length > 0 && h(".padded", notice("info", t("Also searched: {}", meant.join(", ")))), rows.length ? h("ul.notes", rows) : nothing, showMore);
  });
  const refresh = latestOnly(
    () => (results.isConnected && rememberList("/library", filter), get("/library", filter)),
    (found) => (drawChoices([found.folders, found.tags]), draw(found)),
  );
  return { element: h(".card", h(".bar", search(t("Search notes"), text, set("text")), choices, dateFilters(filter, set)), results), refresh };
}
