// The profile, and everything else that is remembered, each with the words that it rests on.

import { withQuery } from "../address.js";
import { get, latestOnly, post } from "../api.js";
import { fill, h, whenChanged } from "../dom.js";
import { t } from "../language.js";
import { button, empty, heading, search, select, when } from "../widgets.js";
import { SOURCES, explain, forget, write } from "./dialogs.js";

const KINDS = { fact: t("Fact"), episode: t("Episode"), digest: t("Digest") };
const RETIRED = { superseded: t("Replaced"), archived: t("Archived"), merged: t("Merged") };
const AT_A_TIME = 30;

export function memoryPage({ me }) {
  const filter = { user: me.name, text: "", kind: "", everything: "", limit: AT_A_TIME };
  const [profile, others] = [h(".profile"), h("div")];
  const api = {
    get: (path, query) => get(path, { ...query, user: filter.user }),
    async post(path, body) {
      const answer = await post(withQuery(path, { user: filter.user }), body);
      await refresh();
      return answer;
    },
  };

  function item(memory, selector) {
    const act = (label, action, kind = "quiet") => button(label, action, { kind: `small ${kind}`, "data-key": `${label} ${memory.id}` });
    const confirm = () => api.post("/memory/confirm", { id: memory.id });
    const [isFact, isActive] = [memory.kind === "fact", memory.status === "active"];
    const facts = [
      !(memory.profile && isActive) && h("span.badge", { class: isFact && isActive && "info" }, RETIRED[memory.status] ?? KINDS[memory.kind]),
      memory.speaker,
      memory.run ? h("a", { href: `#/runs/${memory.run}` }, SOURCES[memory.origin]) : SOURCES[memory.origin],
      when(memory.at),
    ];
    const actions = [
      !isActive && act(t("Restore"), confirm, ""),
      isActive && isFact && !memory.profile && act(t("Confirm"), confirm, ""),
      act(t("Why?"), () => explain(api, memory)),
      isActive && isFact && act(t("Correct"), () => write(api, memory)),
      act(t("Forget"), () => forget(api, memory)),
    ];
    const footer = h("footer", h("p.facts", facts.filter(Boolean).map((fact) => h("span", fact))), h(".actions", actions));
    return h(selector, { class: !isActive && "retired" }, h(isFact ? "q" : "p", memory.text), footer);
  }

  const draw = whenChanged(({ profile: known, memories, more, isNarrowed }) => {
    const noProfile = h("p.card.none.muted", t("The profile is empty. A fact enters it when you confirm it, or say it in two conversations."));
    fill(profile, known.length ? known.map((memory) => item(memory, "article.memory.card")) : noProfile);
    const nothing = isNarrowed
      ? empty("memory", t("Nothing matches."), t("Try fewer filters."))
      : empty("memory", t("Nothing is remembered yet"), t("Memories come only from your own words and from receipts."));
    const showMore = more && h(".actions.pager", button(t("Show more"), () => set("limit")(filter.limit + AT_A_TIME)));
    fill(others, memories.length ? memories.map((memory) => item(memory, "article.memory")) : !more && nothing, showMore);
  });
  const refresh = latestOnly(() => get("/memory", filter), (found) => draw({ ...found, isNarrowed: Boolean(filter.text || filter.kind) }));
  const set = (name) => (value) => ((filter[name] = value), refresh());

  const users = me.is_owner && select(t("User"), [...new Set([me.name, ...me.users])].map((name) => [name, name]), me.name, set("user"));
  const top = heading(t("Memory"), t("Only what can be sourced is remembered."), users, button(t("Add a fact"), () => write(api), { kind: "primary", picture: "plus" }));
  const filters = h(
    ".bar",
    search(t("Search memories"), "", set("text")),
    select(t("What"), [["", t("Everything")], ...Object.entries(KINDS)], "", set("kind")),
    h("label.check", h("input", { type: "checkbox", onchange: (event) => set("everything")(event.target.checked) }), t("Also replaced and archived")),
  );
  return { element: h(".page", top, h("h2", t("Profile")), profile, h("h2", t("Memories")), h(".card", filters, others)), refresh };
}
