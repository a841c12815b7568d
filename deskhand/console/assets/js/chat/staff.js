// For a desk's staff: its conversations, and standing in for the model in one.

import { get, latestOnly, post } from "../api.js";
import { waitsFor } from "../approvals/outcomes.js";
import { fill, h, whenChanged } from "../dom.js";
import { icon } from "../icons.js";
import { t } from "../language.js";
import { badge, button, crumb, empty, heading, table, when } from "../widgets.js";
import { composer } from "./composer.js";
import { timeline } from "./timeline.js";

export const staffPage = ({ me, id }) => (id ? conversation(me, id) : listing());

const heldBy = (holder) => holder && h("span.badge", t("Taken over by {}", holder));

function standing({ status, waits_for: stages, waits_for_me: isMine, user, holder }) {
  const waits = isMine ? h("span.badge.warn", t("Waits for you")) : stages.map((roles) => h("span.badge.info", waitsFor(roles, user)));
  return [!["done", "waiting"].includes(status) && badge(status), waits, heldBy(holder)];
}

function listing() {
  const card = h(".card");
  const row = (each) =>
    h(
      "tr.linked",
      h("td.wide", h("a.subject", { href: `#/conversations/${each.thread}` }, icon("chat"), h("span.text-lines", h("b", each.last)))),
      h("td.wraps", standing(each)),
      h("td", each.desk),
      h("td", each.user),
      h("td.muted", when(each.at)),
    );
  const draw = whenChanged(({ threads }) => {
    const headings = [t("Message"), t("Status"), t("Desk"), t("User"), t("Latest")];
    fill(card, threads.length ? table(headings, threads.map(row)) : empty("chat", t("No conversations yet")));
  });
  const top = heading(t("Conversations"), t("Open one to answer it, or to take it over from the model."));
  return { element: h(".page", top, card), refresh: latestOnly(() => get("/staff/threads"), draw) };
}

function conversation(me, id) {
  const path = `/staff/threads/${id}`;
  const [top, note, holding] = [h("div"), h("div"), h("span.actions")];
  const act = (deed, body) => post(`${path}/${deed}`, body).then(() => thread.refresh(true));

  const draw = whenChanged(([user, desk, holder, briefing]) => {
    fill(top, heading(user, t("The {} desk", desk), heldBy(holder)));
    fill(note, briefing && h("details", { open: true }, h("summary", t("For staff only")), h("pre.text.excerpt", { tabindex: 0 }, briefing)));
    fill(
      holding,
      holder !== me.name && button(t("Take over"), () => act("take-over"), { picture: "user" }),
      (holder || briefing) && button(t("Hand back to the model"), () => act("hand-back"), { picture: "undo" }),
    );
  });
  const thread = timeline({ me, path, isForStaff: true, onLoaded: ({ user, desk, holder, briefing }) => draw([user, desk, holder, briefing]) });
  const controls = [holding, h("button.button.primary", icon("send"), t("Send"))];
  const box = composer({ label: t("Your answer"), placeholder: t("The user gets these words as they are"), controls, send: (text) => act("say", { text }) });
  const element = h(".page.chat", crumb("#/conversations", t("Conversations")), top, h(".thread", thread.element), note, box.element);
  return { element, refresh: () => thread.refresh(), isLive: thread.isLive };
}
