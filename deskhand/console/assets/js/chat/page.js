// A user's conversations. Answers stream, and what waits is decided in place.

import { replaceAddress } from "../address.js";
import { get, latestOnly, post } from "../api.js";
import { fill, h, whenChanged } from "../dom.js";
import { icon } from "../icons.js";
import { t } from "../language.js";
import { badge, button, empty, heading, notice, section, select, when } from "../widgets.js";
import { composer } from "./composer.js";
import { timeline } from "./timeline.js";

export function chatPage({ me, id }) {
  const desks = me.chat_desks;
  if (!desks.length && !id) return { element: h(".page", heading(t("Chat")), h(".card", empty("chat", t("No desk is open to you"), t("Ask the owner for a role.")))), refresh() {} };
  let [desk, thread, running, isFirst] = [desks[0]?.name, null, null, true];
  const [body, greeting, recent] = [h(".thread"), h("div"), h("div")];
  const deskChoice = select(t("Desk"), desks.map(({ name }) => [name, name]), desk, (name) => ((desk = name), greet()));
  const dryRun = h("input", { type: "checkbox" });
  const sendButton = h("button.button.primary", icon("send"), t("Send"));
  const stopButton = button(t("Stop"), () => post(`/runs/${running.run}/stop`).then(() => thread.refresh()), { kind: "stop", picture: "stop", hidden: true });
  const fresh = h("a.button", { href: "#/chat", hidden: true }, icon("plus"), t("New chat"));
  const controls = [desks.length > 1 && deskChoice, !me.is_customer && h("label.check", dryRun, t("Dry run")), stopButton, sendButton];
  const box = composer({ label: t("Message"), placeholder: t("Say what you want done"), controls, send, maySend: () => !running });

  async function send(goal) {
    const run = await post("/runs", { goal, desk, thread: id, dry_run: dryRun.checked });
    if (!id) (open((id = run.thread)), body.isConnected && replaceAddress(`/chat/${id}`));
    await thread.refresh(true);
  }

  function onLoaded({ owner, desk: usual, holder, entries }) {
    if ((isFirst || holder) && usual) deskChoice.value = desk = usual;
    deskChoice.disabled = Boolean(holder);
    isFirst = false;
    running = entries.findLast(({ kind }) => kind === "running")?.run;
    const canStop = Boolean(running?.live.may_stop || running?.live.is_stopping);
    [sendButton.hidden, sendButton.disabled] = [canStop, Boolean(running)];
    [stopButton.hidden, stopButton.disabled] = [!canStop, Boolean(running?.live.is_stopping)];
    box.element.hidden = owner !== me.name;
  }

  function open(name) {
    thread = timeline({ me, path: `/threads/${name}`, onLoaded });
    fresh.hidden = false;
    fill(body, thread.element);
  }

  function greet() {
    const { description, has_model: hasModel } = desks.find((each) => each.name === desk) ?? {};
    const lacking = me.is_owner ? h(".spread", t("Chat needs a model."), h("a.button.small", { href: "#/settings" }, t("Choose one"))) : t("Chat is not available just now.");
    fill(greeting, empty("chat", t("The {} desk", desk), description), !hasModel && notice("info", lacking));
  }

  const drawRecent = whenChanged(({ threads }) => {
    const row = (each) => h("li", h("a.clip", { href: `#/chat/${each.thread}` }, each.last), each.status !== "done" && badge(each.status), h("small.muted", when(each.at)));
    fill(recent, threads.length > 0 && section(t("Your conversations"), h("ul.receipts.threads", threads.map(row))));
  });
  const loadRecent = latestOnly(() => get("/threads"), drawRecent);

  if (id) open(id);
  else {
    greet();
    fill(body, greeting, recent);
    queueMicrotask(() => box.input.focus({ preventScroll: true }));
  }
  const top = heading(t("Chat"), !me.is_customer && t("A message is never consent: what waits keeps waiting."), fresh);
  return { element: h(".page.chat", top, body, box.element), refresh: () => (thread ? thread.refresh() : loadRecent()), isLive: () => thread?.isLive() };
}
