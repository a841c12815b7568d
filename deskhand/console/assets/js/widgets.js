// The pieces that several pages share.

import { fill, h } from "./dom.js";
import { LEVELS, STATES, ago, clock } from "./format.js";
import { icon } from "./icons.js";
import { t } from "./language.js";

const TYPING_PAUSE = 250;

export function badge(state) {
  const [name, tone] = STATES[state] ?? [state, ""];
  return state && h("span.badge", { class: `${tone} ${state === "running" ? "pulsing" : ""}` }, name);
}

export const level = (name, spelled) =>
  name && h("span.level", { class: name, title: LEVELS[name] }, name, spelled && ` · ${LEVELS[name]}`);

export const when = (moment) => h("time", { datetime: moment, title: clock(moment) }, ago(moment));

export const heading = (title, lead, ...actions) =>
  h("header.heading", h("div", h("h1", title), lead && h("p.muted", lead)), h(".actions", actions));

export const empty = (picture, title, text, ...actions) =>
  h(".empty", h(".halo", icon(picture)), h("h2", title), h("p.muted", text), h(".actions", actions));

export const notice = (tone, ...children) =>
  h(".notice", { class: tone, role: tone === "bad" ? "alert" : null }, icon(tone === "good" ? "check" : "alert"), h("div", children));

export const section = (title, ...children) => h("section.part", h("h3", title), children);

export const folded = (title, ...children) => h("details", h("summary", title), children);

export const field = (label, control, hint) => h("label.field", h("span", label), control, hint && h("small.muted", hint));

export const table = (headings, rows) =>
  h("table.rows", h("thead", h("tr", headings.map((name) => (name ? h("th", { scope: "col" }, name) : h("td"))))), h("tbody", rows));

export const crumb = (href, name) => h("a.crumb", { href }, icon("back"), name);

/** Each is [address, name, whether it is open]. */
export const tabs = (links) => h("nav.tabs", { "aria-label": t("Parts of this page") }, links.map(([href, name, isOpen]) => h("a", { href, "aria-current": isOpen && "page" }, name)));

/** The second click of a double click is ignored: by then another button may be under the pointer. */
export function button(label, action, { kind = "", picture, key, ...attributes } = {}) {
  let busy = false;
  const onclick = async (event) => {
    if (busy || event.detail > 1) return;
    busy = true;
    await (async () => action())().finally(() => (busy = false));
  };
  const parts = [picture && icon(picture), label, key && h("kbd", { "aria-hidden": true }, key)];
  return h("button.button", { type: "button", class: kind, onclick, "data-key": label, ...attributes }, parts);
}

export function select(label, options, value, changed) {
  const choices = options.map(([each, name]) => h("option", { value: each }, name));
  return h("select", { "aria-label": label, value, onchange: (event) => changed(event.target.value) }, choices);
}

export const userFilter = (me, value, changed) =>
  me.is_owner && select(t("User"), [["", t("All users")], ...me.users.map((name) => [name, name])], value, changed);

/** `set` gives, for "since" or "until", the function that takes its new day. */
export const dateFilters = (filter, set) =>
  h(
    ".dates",
    [["since", t("Since")], ["until", t("Until")]].map(([name, label]) =>
      h("label.check", h("span.muted", label), h("input", { type: "date", value: filter[name], onchange: (event) => set(name)(event.target.value) })),
    ),
  );

export function search(label, value, changed) {
  let timer;
  const oninput = (event) => {
    clearTimeout(timer);
    timer = setTimeout(() => changed(event.target.value.trim()), TYPING_PAUSE);
  };
  return h("input.search", { type: "search", placeholder: label, "aria-label": label, value, oninput });
}

/** It shows the reason if `submit` is refused. Without `confirm`, it has only its `others` buttons. */
export function form(body, confirm, submit, others, kind = "primary") {
  const problem = h("div");
  const yes = confirm && h("button.button", { class: kind }, confirm);
  const onsubmit = async (event) => {
    event.preventDefault();
    yes.disabled = true;
    fill(problem);
    await (async () => submit())().catch((error) => fill(problem, notice("bad", error.message)));
    yes.disabled = false;
  };
  return h("form.form", { onsubmit }, body, problem, h("footer.actions.end", others, yes));
}

/** A modal form. It stays open if `submit` is refused. */
export function dialog({ title, body, confirm, kind, submit }) {
  const cancel = button(confirm ? t("Cancel") : t("Close"), () => modal.close());
  const content = h(".body", { tabindex: 0 }, body);
  const submitAndClose = async () => (await submit(), modal.close());
  const modal = h("dialog", { "aria-label": title, onclose: () => modal.remove() }, form([h("h2", title), content], confirm, submitAndClose, cancel, kind));
  document.body.append(modal);
  modal.showModal();
  (modal.querySelector("[autofocus]") ?? modal.querySelector("input, textarea, select") ?? cancel).focus({ preventScroll: true });
}
