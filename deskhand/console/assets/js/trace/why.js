// Why did it do that? One step, from the goal to each result.

import { argumentList } from "../approvals/arguments.js";
import { preview } from "../approvals/preview.js";
import { h } from "../dom.js";
import { asText, clock, count, duration } from "../format.js";
import { t } from "../language.js";
import { badge, folded, level, notice } from "../widgets.js";

const beat = (title, ...children) => h("li", h("h3", title), children);
const block = (value) => h("pre.text.mono.bounded", { tabindex: 0 }, asText(value));
const callText = (call) => `${call.name} ${JSON.stringify(call.arguments)}`;

export function why({ step, goal, plan, models, actions, more_actions: more, ending }) {
  const beats = [
    beat(t("Goal"), h("blockquote.bounded", { tabindex: 0 }, goal)),
    plan && beat(t("Plan"), h("p.prose", plan)),
    models.map(modelBeat),
    actions.map((action) => actionBeats(action)),
    ending && beat([t("End"), badge(ending.status), ending.reason && h("code", ending.reason)], h("p.prose.bounded", { tabindex: 0 }, ending.text)),
  ];
  return [
    h("h2", ending ? t("Why it ended") : step ? t("Why: step {}", step) : t("The request")),
    h("ol.story", beats),
    more > 0 && h("p.muted", t("This step has {} more actions. Choose one in the waterfall.", more)),
  ];
}

function message({ role, content, calls, extra }) {
  const text = [content, ...calls.map(callText), Object.keys(extra).length && JSON.stringify(extra)];
  return h(".message", h("small", role), block(text.filter(Boolean).join("\n")));
}

function modelBeat({ model, ms, usage, prompt, tools, reply, reasoning, problem, raw }) {
  const facts = [model, duration(ms), t("{} tokens in, {} out", count(usage.input_tokens), count(usage.output_tokens))];
  return beat(
    t("Model"),
    h("p.facts", facts.map((fact) => h("span", fact))),
    reasoning && h(".message", h("small", t("Reasoning")), h("p.prose.reasoning.bounded", { tabindex: 0 }, reasoning)),
    reply && message({ ...reply, role: t("Reply"), extra: {} }),
    problem && notice("bad", problem),
    folded(t("Exact prompt ({} messages)", prompt.length), prompt.map(message)),
    tools.length > 0 && folded(t("Tools offered ({})", tools.length), block(tools)),
    Object.keys(raw).length > 0 && folded(t("Raw reply"), block(raw)),
  );
}

function actionBeats(action) {
  const { decided_by: decider, result } = action;
  const verdict = action.why || (action.status === "previewed" ? t("Only previewed, since this is a dry run.") : t("The desk's policy lets this run unasked."));
  const shown = action.preview && !action.preview.startsWith(`${action.tool} {`) && folded(t("Preview"), preview(action.preview));
  const review = action.status === "waiting" && h("a.button.small", { href: `#/approvals/${action.id}` }, t("Review"));
  return [
    beat([t("Call"), h("code", action.tool)], action.reason && h("p", action.reason), argumentList(action), shown),
    beat([t("Verdict"), level(action.level, true)], h("p", verdict)),
    decider && beat(t("Decision"), h("p.facts", h("span", h("b", decider)), h("span", clock(action.decided_at))), action.remark && h("blockquote", action.remark)),
    beat(
      [t("Result"), badge(action.status)],
      review,
      result ? h("p", result.error ?? result.summary) : !decider && h("p", action.remark),
      result && result.data !== null && folded(t("Whole result"), block(result.data)),
    ),
  ];
}
