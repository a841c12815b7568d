// What can be done with one memory. `api` is the page's get and post, which name the user.

import { h } from "../dom.js";
import { clock } from "../format.js";
import { t } from "../language.js";
import { ruleNotice } from "../runs/parts.js";
import { toast } from "../toasts.js";
import { dialog, field, notice, section } from "../widgets.js";

export const SOURCES = {
  said: t("Said in a conversation"),
  proposed: t("Proposed by the model from the user's words"),
  added: t("Added by hand"),
  confirmed: t("Confirmed"),
  imported: t("Imported"),
  organized: t("Learned while organising"),
  compacted: t("Summed up from other memories"),
};

const runLink = (run) => run && h("a.mono", { href: `#/runs/${run}` }, run);

export async function explain(api, memory) {
  const found = await api.get("/memory/why", { id: memory.id });
  const sources = found.sources.map(({ how, at, run }) => h("li", h("span.muted", clock(at)), SOURCES[how] ?? how, runLink(run)));
  const body = [
    h("blockquote", found.text),
    ruleNotice(found.rule_notice),
    section(t("Where it came from"), h("ul.lines", sources)),
    found.replaces.length > 0 && section(t("It replaced"), found.replaces.map((old) => h("blockquote.muted", old.text))),
    found.recalled_in.length > 0 && section(t("Recalled in these runs"), h(".actions", found.recalled_in.map(runLink))),
  ];
  dialog({ title: t("Why is this remembered?"), body });
}

function showRule(saved) {
  if (saved.rule_notice) dialog({ title: t("Organising"), body: ruleNotice(saved.rule_notice) });
}

export function write(api, memory) {
  const text = h("textarea", { rows: 3, value: memory?.text, required: true, autofocus: true });
  const hint = memory ? t("The old text is kept as replaced, and no longer drives answers.") : t("It goes into the profile, which shapes every run.");
  const submit = () => api.post(memory ? "/memory/correct" : "/memory/add", { id: memory?.id, text: text.value }).then(showRule);
  dialog({ title: memory ? t("Correct") : t("Add a fact"), body: field(t("In your own words"), text, hint), confirm: t("Save"), submit });
}

export async function forget(api, memory) {
  const plan = await api.post("/memory/forget/preview", { id: memory.id });
  const effects = [
    [plan.forgotten.length - 1, t("Memories derived from it, which go too")],
    [plan.struck_from.length, t("Other memories that lose these words")],
    [plan.runs.length, t("Runs whose traces lose these words")],
    [plan.replies.length, t("Replies written with it in view, which go whole")],
    [plan.threads.length, t("Conversations that lose their checkpoints")],
    [plan.withdrawn.length, t("Waiting actions that are withdrawn")],
  ].filter(([number]) => number > 0);
  const others = plan.facts.filter((fact) => fact.id !== memory.id);
  const quoted = (title, facts) => facts.length > 0 && section(title, facts.map((fact) => h("blockquote", fact.text)));
  const every = h("input", { type: "checkbox" });
  const unrelated = plan.unrelated_replies.length;
  const body = [
    h("blockquote", memory.text),
    quoted(t("These facts leave the profile too"), others.filter((fact) => fact.profile)),
    quoted(t("These other facts go too"), others.filter((fact) => !fact.profile)),
    plan.rules.length > 0 && section(t("Organising stops following these rules"), plan.rules.map((rule) => h("blockquote", rule))),
    effects.length > 0 && h("ul.lines", effects.map(([number, what]) => h("li.spread", what, h("b", number)))),
    unrelated > 0 && h("label.check", every, `${t("Also erase the replies that had it in view and show no sign of it")} (${unrelated})`),
    notice("warn", t("This cannot be undone. Your notes are not touched.")),
  ];
  const submit = () => api.post("/memory/forget", { id: memory.id, every_reply: every.checked }).then(() => toast(t("Forgotten")));
  dialog({ title: t("Forget this?"), body, confirm: t("Forget"), kind: "danger", submit });
}
