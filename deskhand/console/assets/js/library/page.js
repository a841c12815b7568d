// The library: its notes, its inbox and its rules.

import { get } from "../api.js";
import { h } from "../dom.js";
import { t } from "../language.js";
import { organiseButton, setUpButton, tidy } from "../runs/start.js";
import { button, empty, heading, tabs } from "../widgets.js";
import { inboxTab } from "./inbox.js";
import { notePage } from "./note.js";
import { rulesTab } from "./rules.js";
import { searchTab } from "./search.js";

export function libraryPage({ me, id, query }) {
  if (!me.has_folders) {
    const advice = me.is_owner ? t("Say where your notes are, and where new ones arrive.") : t("The owner has not set the folders yet.");
    return { element: h(".page", heading(t("Library")), h(".card", empty("library", t("No library is set"), advice, setUpButton(me)))), refresh() {} };
  }
  if (id === "note") return notePage(query.name);
  const body = id === "inbox" ? inboxTab(me) : id === "rules" ? rulesTab() : searchTab(query);
  const tidyButton = me.may_tidy && button(t("Tidy"), async () => tidy((await get("/library", { limit: 1 })).folders), { picture: "merge" });
  const links = tabs([["#/library", t("Notes"), !["inbox", "rules"].includes(id)], ["#/library/inbox", t("Inbox"), id === "inbox"], ["#/library/rules", t("Rules"), id === "rules"]]);
  const top = heading(t("Library"), me.folders?.library, tidyButton, organiseButton(me));
  return { element: h(".page", top, links, body.element), refresh: body.refresh };
}
