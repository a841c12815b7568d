// The field for a note's folder: every folder of the library to choose from, and a word if the name makes a new one.

import { fill, h } from "../dom.js";
import { t } from "../language.js";

export function folderField(value, folders) {
  const input = h("input", { value, autofocus: true, autocomplete: "off", spellcheck: "false", oninput: () => draw(input.value) });
  const [choices, remark] = [h("span.folders"), h("small.new-folder", { role: "status" })];
  const plain = (name) => name.trim().replace(/^\/+|\/+$/g, "").toLowerCase();

  // Typing replaces the old folder. The click that gives the focus would otherwise place a caret in it.
  input.addEventListener("focus", () => input.select());
  input.addEventListener("mousedown", (event) => input.value === value && (event.preventDefault(), input.focus(), input.select()), { once: true });

  function take(event, folder) {
    event.preventDefault();
    input.value = folder;
    draw("");
  }

  function draw(words) {
    const fitting = folders.filter((folder) => plain(folder).includes(plain(words)));
    const isTaken = (folder) => plain(folder) === plain(input.value);
    fill(choices, fitting.map((folder) => h("button.chip", { type: "button", "aria-pressed": String(isTaken(folder)), "data-key": folder, onclick: (event) => take(event, folder) }, folder)));
    fill(remark, !plain(input.value) ? t("The top of the library") : !folders.some(isTaken) && t("This makes a new folder: {}", input.value.trim()));
  }

  draw("");
  return { input, below: [remark, choices] };
}
