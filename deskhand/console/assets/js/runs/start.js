// Starting an organise run, the demo or a conversation.

import { post } from "../api.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { t } from "../language.js";
import { button, dialog, field, notice } from "../widgets.js";

async function start(job) {
  const { run } = await post("/runs", { job });
  location.hash = `#/runs/${run}`;
}

function organise(me) {
  const folder = (role) => h("input.mono", { value: me.folders[role] ?? localStorage.getItem(role), required: true, placeholder: `~/Notes${role === "inbox" ? "/Inbox" : ""}` });
  const [inbox, library] = me.folders ? [folder("inbox"), folder("library")] : [];
  const [dryRun, confirm] = [h("input", { type: "checkbox" }), h("input", { type: "checkbox" })];
  const body = [
    h("p.muted", t("Files new notes under your topics, sets copies aside and asks about the rest. It can be undone.")),
    inbox && [field(t("Inbox"), inbox, t("The folder of new notes, on the server's disk.")), field(t("Library"), library, t("The folder of topic folders."))],
    !inbox && !me.has_folders && notice("info", t("The owner has not set the folders yet.")),
    h("label.check", confirm, t("Show the plan and ask before anything moves")),
    h("label.check", dryRun, t("Dry run: change nothing")),
  ];
  async function submit() {
    const folders = inbox ? { inbox: inbox.value.trim(), library: library.value.trim() } : {};
    await start({ ...folders, dry_run: dryRun.checked, confirm: confirm.checked });
    for (const [role, path] of Object.entries(folders)) localStorage.setItem(role, path);
  }
  dialog({ title: t("Organise an inbox"), body, confirm: t("Start"), submit });
}

export const organiseButton = (me) => me.may_organise && button(t("Organise"), () => organise(me), { kind: "primary", picture: "folder" });
export const chatButton = () => h("a.button", { href: "#/chat" }, icon("chat"), t("Chat"));
export const demoButton = () => button(t("Try the demo"), () => start({ name: "demo" }), { picture: "runs" });
export const startButtons = (me) => [organiseButton(me), demoButton()];
