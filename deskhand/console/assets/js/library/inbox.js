// The inbox: what is in it, and adding files or text.

import { get, latestOnly, post, upload } from "../api.js";
import { fill, h, whenChanged } from "../dom.js";
import { icon } from "../icons.js";
import { t } from "../language.js";
import { watchingStatus } from "../settings/watching.js";
import { lastingToast, toast } from "../toasts.js";
import { button, empty, table, when } from "../widgets.js";

export function inboxTab(me) {
  const [list, watching] = [h(".card"), h("div")];

  /** `folders` are the names of dropped folders, which a browser offers as files that cannot be read. */
  async function addFiles(files, folders = []) {
    const failures = folders.map((name) => t("{} is a folder. Drop the files that are in it.", name));
    let added = 0;
    for (const file of files.filter(({ name }) => !folders.includes(name))) {
      await upload("/library/inbox/file", file).then(() => added++, (error) => failures.push(`${file.name}: ${error.message}`));
    }
    if (added) toast(t("Added to the inbox: {}", added));
    if (failures.length) lastingToast("bad", failures.map((line) => h("p", line)));
    await refresh();
  }

  async function addText() {
    if (!text.value.trim()) return text.focus();
    const { name } = await post("/library/inbox/text", { text: text.value });
    text.value = "";
    toast(t("Added to the inbox: {}", name));
    await refresh();
  }

  function ondrop(event) {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    zone.classList.remove("over");
    const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry?.());
    return addFiles([...event.dataTransfer.files], entries.filter((entry) => entry?.isDirectory).map(({ name }) => name));
  }

  function onpaste(event) {
    // A word processor also offers a picture of the copied text.
    if (!event.clipboardData.files.length || event.clipboardData.types.includes("text/plain")) return;
    event.preventDefault();
    return addFiles([...event.clipboardData.files]);
  }

  const ondragover = (event) => event.dataTransfer.types.includes("Files") && (event.preventDefault(), zone.classList.add("over"));
  const picker = h("input", { type: "file", multiple: true, hidden: true, onchange: () => addFiles([...picker.files]).then(() => (picker.value = "")) });
  const text = h("textarea", { rows: 3, "aria-label": t("Paste text"), placeholder: t("Paste text"), onpaste });
  const zone = h(".drop-zone", icon("download"), t("Drop files here"), button(t("Choose files"), () => picker.click()), picker);

  const draw = whenChanged(({ files, count, watching: status }) => {
    const rows = files.map(({ name, at }) => h("tr", h("td.wide", h("span.text-lines", h("b", name))), h("td.muted", when(at))));
    const more = count > files.length && h("p.muted.none", t("And {} more.", count - files.length));
    fill(list, rows.length ? table([t("File"), t("Changed")], rows) : empty("approvals", t("The inbox is empty.")), more);
    fill(watching, watchingStatus(status, me.is_owner && refresh));
  });
  const refresh = latestOnly(() => get("/library/inbox"), draw);
  const adding = h(".card.padded.adding", zone, h(".part", text, h(".actions.end", button(t("Add as a note"), addText, { picture: "plus" }))));
  return { element: h(".stack", { ondrop, ondragover, ondragleave: () => zone.classList.remove("over") }, adding, watching, list), refresh };
}
