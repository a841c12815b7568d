// Starting a job: organising, tidying or the demo.

import { post } from "../api.js";
import { h } from "../dom.js";
import { icon } from "../icons.js";
import { t } from "../language.js";
import { folderInput } from "../settings/folders.js";
import { button, dialog, field, notice, select } from "../widgets.js";

const TIDY_KINDS = {
  duplicates: [t("Merge copies and versions"), true],
  join: [t("Join folders that differ only in spelling"), true],
  tags: [t("Unify tags that differ only in spelling"), true],
  summaries: [t("Add missing summaries")],
  links: [t("Link related notes")],
  misfiled: [t("Move notes that seem misfiled")],
  split: [t("Split large folders")],
  overlap: [t("Join folders on the same subject")],
  index: [t("Write index notes")],
};

async function start(job) {
  const { run } = await post("/runs", { job });
  location.hash = `#/runs/${run}`;
}

const checkbox = (checked) => h("input", { type: "checkbox", checked });

function organise(me) {
  const [inbox, library] = me.folders ? ["inbox", "library"].map((role) => folderInput(role, me.folders[role])) : [];
  const [dryRun, confirm] = [checkbox(), checkbox()];
  const body = [
    h("p.muted", t("Files new notes under your topics, sets copies aside and asks about the rest. It can be undone.")),
    inbox && [inbox.element, library.element],
    !inbox && !me.has_folders && notice("info", t("The owner has not set the folders yet.")),
    h("label.check", confirm, t("Show the plan and ask before anything moves")),
    h("label.check", dryRun, t("Dry run: change nothing")),
    h("small.muted", t("A library's first run always shows its plan.")),
  ];
  const submit = () => start({ ...(inbox ? { inbox: inbox.value(), library: library.value() } : {}), dry_run: dryRun.checked, confirm: confirm.checked });
  dialog({ title: t("Organise an inbox"), body, confirm: t("Start"), submit });
}

export function tidy(folders) {
  const boxes = Object.entries(TIDY_KINDS).map(([kind, [label, isUsual]]) => ({ kind, label, box: checkbox(isUsual) }));
  const folder = select(t("Folder"), [["", t("The whole library")], ...folders.map((each) => [each, each])], "", () => {});
  const body = [
    h("p.muted", t("Proposes improvements to the library itself. Nothing changes without a yes.")),
    field(t("Folder"), folder),
    h(".part", boxes.map(({ label, box }) => h("label.check", box, label))),
  ];
  function submit() {
    const kinds = boxes.filter(({ box }) => box.checked).map(({ kind }) => kind);
    if (!kinds.length) throw new Error(t("Tick at least one."));
    return start({ name: "tidy", folder: folder.value, kinds });
  }
  dialog({ title: t("Tidy the library"), body, confirm: t("Start"), submit });
}

export const organiseButton = (me) => me.may_organise && button(t("Organise"), () => organise(me), { kind: me.has_folders ? "primary" : "", picture: "folder" });
export const setUpButton = (me) => me.is_owner && !me.has_folders && h("a.button.primary", { href: "#/settings" }, icon("settings"), t("Choose your folders"));
export const demoButton = (me) => !me.is_customer && button(t("Try the demo"), () => start({ name: "demo" }), { picture: "runs" });
export const startButtons = (me) => [setUpButton(me), organiseButton(me), demoButton(me)];
