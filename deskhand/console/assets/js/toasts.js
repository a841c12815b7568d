// Short messages over the page.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { button } from "./widgets.js";

const toasts = () => document.getElementById("toasts");
const pictureOf = (tone) => icon({ good: "check", info: "runs" }[tone] ?? "alert");

/** Takes the place of the last one that brought no bad news. Returns its element. */
export function toast(message, tone = "good", ms = tone === "good" ? 2500 : 9000) {
  const shown = h(".toast", { class: `${tone} ${tone === "bad" ? "" : "passing"}` }, pictureOf(tone), h("span", message));
  toasts().querySelector(".passing")?.remove();
  toasts().append(shown);
  if (ms) setTimeout(() => shown.remove(), ms);
  return shown;
}

/** For what must not be missed. It stays until it is closed, or one of its links is followed. */
export function lastingToast(tone, ...children) {
  const close = button("", () => shown.remove(), { kind: "quiet small", picture: "close", "aria-label": t("Close") });
  const onclick = (event) => event.target.closest("a") && shown.remove();
  const shown = h(".toast.lasting", { class: tone, onclick }, pictureOf(tone), h("div", children), close);
  toasts().append(shown);
}
