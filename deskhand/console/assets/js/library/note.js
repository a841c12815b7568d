// One note, with those that are like it and what Deskhand did to it.

import { listAddress } from "../address.js";
import { get, latestOnly } from "../api.js";
import { outcomeOf } from "../approvals/outcomes.js";
import { fill, h, whenChanged } from "../dom.js";
import { noteName } from "../format.js";
import { t } from "../language.js";
import { noteText } from "../markdown.js";
import { whyLink } from "../runs/parts.js";
import { crumb, heading, section, when } from "../widgets.js";
import { noteRow } from "./search.js";

export function notePage(name) {
  const element = h(".page");
  const change = (each) => h("li", outcomeOf(each), h("small.muted", when(each.at), each.decided_by && ` · ${t("Approved by {}", each.decided_by)}`), whyLink(each.id));
  const draw = whenChanged((note) => {
    const related = note.related.length ? h("ul.notes", note.related.map((each) => noteRow(each, each.linked && t("Linked")))) : h("p.muted", t("No note is like it."));
    const changes = note.history.length ? h("ul.outcomes", note.history.map(change)) : h("p.muted", t("Nothing."));
    const beside = h("aside.stack", h(".card.padded", section(t("What Deskhand did to it"), changes)), h(".card.padded", section(t("Related notes"), related)));
    fill(element, crumb(listAddress("/library"), t("Library")), heading(note.title, noteName(note.name)), h(".reader", h("article.card.padded.stack", noteText(note)), beside));
  });
  return { element, refresh: latestOnly(() => get("/library/note", { name }), draw) };
}
