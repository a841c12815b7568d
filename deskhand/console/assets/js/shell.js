// The frame around every page, and the page for signing in.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { language, switchLanguage, t } from "./language.js";
import { signInWith, signOut } from "./token.js";
import { button, field, notice } from "./widgets.js";

/** Each section's name, and who has it. */
const SECTIONS = {
  approvals: [t("Approvals"), () => true],
  chat: [t("Chat"), (me) => me.is_customer || me.chat_desks.length > 0],
  conversations: [t("Conversations"), (me) => me.is_staff],
  library: [t("Library"), (me) => me.may_organise],
  runs: [t("Runs"), (me) => !me.is_customer],
  overview: [t("Overview"), (me) => !me.is_customer],
  audit: [t("Audit"), (me) => !me.is_customer],
  memory: [t("Memory"), () => true],
  settings: [t("Settings"), (me) => me.is_owner],
};
const MOST_ON_A_PHONE = 4; // The rest are behind More.

const brand = () => h(".brand", h("img", { src: "/assets/icon.svg", alt: "" }), h("span", "Deskhand"));

function switchTheme() {
  const root = document.documentElement;
  const isDark = root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem("theme", (root.dataset.theme = isDark ? "light" : "dark"));
}

const tool = (label, picture, action) => button("", action, { kind: "quiet", picture, title: label, "aria-label": label });
const languageButton = () => button(language === "zh" ? "EN" : "中文", switchLanguage, { kind: "quiet", picture: "language" });

export function shell(me) {
  const waiting = h("span.count");
  const offline = h(".offline", { hidden: true, role: "alert" }, t("The server cannot be reached."));
  const names = Object.keys(SECTIONS).filter((name) => SECTIONS[name][1](me));
  if (me.is_customer) names.sort((a, b) => (b === "chat") - (a === "chat"));
  const links = names.map((name) => h("a", { href: `#/${name}` }, icon(name), h("span", SECTIONS[name][0]), name === "approvals" && waiting));
  const setMore = (isOpen) => (more.ariaExpanded = String(isOpen));
  const more = h("button.more", { "aria-expanded": "false", onclick: () => setMore(more.ariaExpanded !== "true") }, icon("more"), h("span", t("More")));
  const others = links.length > MOST_ON_A_PHONE && [more, h(".others", { onclick: () => setMore(false) }, links.slice(MOST_ON_A_PHONE))];
  const nav = h("nav", { "aria-label": t("Sections") }, links.slice(0, MOST_ON_A_PHONE), others);
  const who = h(".who", h("span.avatar", [...me.name][0]), h("div", h("b", me.name), h("small.muted", me.is_owner ? t("Sees everything") : me.roles.join(", "))));
  const tools = h(".tools", languageButton(), tool(t("Light or dark"), "theme", switchTheme), tool(t("Sign out"), "leave", signOut));
  const main = h("main", { tabindex: "-1" });
  const skip = button(t("Skip to content"), () => main.focus(), { kind: "skip" });
  let [current, number] = ["", 0];
  const retitle = () => (document.title = `${number ? `(${number}) ` : ""}${SECTIONS[current]?.[0] ?? ""} · Deskhand`);
  return {
    element: h(".shell", skip, h("aside.side", brand(), nav, h("footer", who, tools)), main, offline),
    main,
    enter(name) {
      current = name;
      setMore(false);
      for (const link of links) link.ariaCurrent = link.hash === `#/${name}` ? "page" : null;
      retitle();
    },
    setWaiting(value) {
      waiting.textContent = (number = value) || "";
      retitle();
    },
    setOffline: (value) => (offline.hidden = !value),
  };
}

export function signIn(problem) {
  const input = h("input", { type: "password", required: true, autofocus: true, autocomplete: "off" });
  const onsubmit = (event) => {
    event.preventDefault();
    signInWith(input.value.trim());
    location.reload();
  };
  const hint = [t("Open the link that the server printed, or paste a token. This shows the owner's:"), h("code", "deskhand users token owner")];
  const parts = [h("p.muted", hint), field(t("Token"), input), problem && notice("bad", problem)];
  return h("main.door", h("form.card", { onsubmit }, brand(), parts, h("button.button.primary", t("Sign in"))), languageButton());
}
