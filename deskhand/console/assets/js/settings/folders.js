// Naming the library and the inbox, with the server's folders suggested as a path is typed.

import { get, latestOnly, post } from "../api.js";
import { fill, h } from "../dom.js";
import { t } from "../language.js";
import { toast } from "../toasts.js";
import { dialog, field, form } from "../widgets.js";

const ROLES = {
  library: [t("Library"), t("The folder of topic folders."), "~/Notes"],
  inbox: [t("Inbox"), t("The folder of new notes, on the server's disk."), "~/Notes/Inbox"],
};

export function folderInput(role, value) {
  const [label, hint, placeholder] = ROLES[role];
  const list = h("datalist", { id: `folders-for-${role}` });
  const suggest = latestOnly(() => get("/settings/subfolders", { path: input.value }), (paths) => fill(list, paths.map((path) => h("option", { value: path }))));
  const input = h("input.mono", { value, placeholder, required: true, autocomplete: "off", spellcheck: "false", list: list.id, oninput: suggest, onfocus: suggest });
  // Windows puts quotes round a copied path.
  return { element: field(label, [input, list], hint), value: () => input.value.trim().replace(/^"(.*)"$/, "$1") };
}

export function foldersForm(paths, saved) {
  const [library, inbox] = ["library", "inbox"].map((role) => folderInput(role, paths[role]));

  async function save(create) {
    const { missing } = await post("/settings/folders", { library: library.value(), inbox: inbox.value(), create });
    if (missing) return dialog({ title: t("Make these folders?"), body: [h("p", t("They do not exist yet.")), missing.map((path) => h("p.mono", path))], confirm: t("Make them"), submit: () => save(true) });
    toast(t("Saved"));
    await saved();
  }

  return form([library.element, inbox.element], t("Save the folders"), () => save(false));
}
