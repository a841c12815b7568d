// A conversation in the order of time. An entry is drawn again only if it changes, so a half-written answer stays.

import { get, latestOnly, post } from "../api.js";
import { approvalCard } from "../approvals/card.js";
import { fill, h, whenChanged } from "../dom.js";
import { count } from "../format.js";
import { icon } from "../icons.js";
import { t } from "../language.js";
import { markdown } from "../markdown.js";
import { callRow, goalOf, progressOf, ruleNotice, statusOf, traceLink } from "../runs/parts.js";
import { badge, button, notice, when } from "../widgets.js";

const MORE_TURNS = 30;
const NEAR_THE_END = 160;

/** Reads `path`, and tells `onLoaded` of the rest of its answer. Staff decide in Approvals, and the user in place. */
export function timeline({ me, path, isForStaff, onLoaded }) {
  const [earlier, log, drawn] = [h(".actions.pager"), h(".log", { role: "log" }), new Map()];
  let [turns, isLive] = [MORE_TURNS, false];
  const mayResume = (run) => me.is_owner || run.user === me.name;
  const resume = (run, label) => mayResume(run) && button(label, () => post(`/runs/${run.run}/resume`).then(() => refresh()), { kind: "small", picture: "runs" });
  const trace = (run) => !me.is_customer && mayResume(run) && traceLink(run.run);
  const speakerOf = ({ speaker, name }) => (speaker === "model" ? t("Assistant") : speaker === "staff" ? t("{} (staff)", name) : name === me.name ? t("You") : name);
  const byline = (entry, ...more) => h("p.facts", [h("b", speakerOf(entry)), when(entry.at), ...more].filter(Boolean).map((fact) => h("span", fact)));

  function message(entry) {
    const { speaker, run } = entry;
    if (speaker === "user") return h(".message-from.from-user", byline(entry, run.dry_run && t("Dry run")), h(".bubble", goalOf({ ...run, goal: entry.text })));
    const isRemarkable = run && speaker === "model" && (run.status !== "done" || run.reason);
    const tokens = run && !me.is_customer && speaker === "model" && run.usage.total_tokens > 0 && t("{} tokens", count(run.usage.total_tokens));
    return h(".message-from", { class: `from-${speaker}` }, byline(entry, isRemarkable && statusOf(run), tokens, run && speaker === "model" && trace(run)), markdown(entry.body));
  }

  function card({ action }) {
    if (isForStaff || !action.may_open) return h("ul.receipts", callRow(action, me));
    const holder = h(".card");
    get(`/approvals/${action.id}`).then((approval) => {
      const wasAtEnd = isAtEnd();
      fill(holder, approvalCard(approval, { onDecided: () => refresh(), isInChat: true }).element);
      if (wasAtEnd) holder.scrollIntoView({ block: "nearest" });
    });
    return holder;
  }

  const event = (picture, text, at) => h("p.event", icon(picture), text, when(at));
  const kinds = {
    message,
    waiting: card,
    reply: (entry) => message({ ...entry, speaker: "user", run: {}, text: entry.text || (entry.is_yes ? t("Yes") : t("No")) }),
    call: ({ action }) => h("ul.receipts", callRow(action, me)),
    earlier_calls: ({ run }) => !me.is_customer && h("a", { href: `#/runs/${run}/trace` }, t("Earlier calls are in the trace")),
    many_waiting: ({ first, count: many }) => notice("warn", h(".spread", t("Waiting for a decision: {}", many), h("a.button.small", { href: `#/approvals/${first}` }, t("Review")))),
    handover: ({ text }) => notice(isForStaff ? "warn" : "info", isForStaff ? t("The user waits for your answer.") : text),
    take_over: ({ name, at }) => event("user", t("{} (staff) has this conversation", name), at),
    hand_back: ({ name, at }) => event("undo", t("{} handed it back to the assistant", name), at),
    rule_notices: ({ notices }) => h(".stack", notices.map(ruleNotice)),
    running: ({ run, body }) => (body.length ? markdown(body) : progressOf(run)),
    failed: ({ run, text, is_overtaken: isOvertaken }) => notice("bad", h(".spread", h("span.prose", text), h(".actions", trace(run), !run.job && !isOvertaken && resume(run, t("Carry on"))))),
    interrupted: ({ run, text }) => notice("warn", h(".spread", h("span", badge("interrupted"), " ", text || t("It stopped before it had finished.")), resume(run, t("Carry on")))),
  };

  const isAtEnd = () => innerHeight + scrollY > document.documentElement.scrollHeight - NEAR_THE_END;

  function place(entries) {
    const keys = new Set(entries.map(({ key }) => key));
    for (const [key, { element }] of drawn) if (!keys.has(key)) (element.remove(), drawn.delete(key));
    let next = log.firstChild;
    for (const entry of entries) {
      if (!drawn.has(entry.key)) {
        const element = h(".entry-of", { class: `is-${entry.kind}` });
        drawn.set(entry.key, { element, draw: whenChanged((now) => fill(element, kinds[now.kind](now))) });
      }
      const { element, draw } = drawn.get(entry.key);
      draw(entry.kind === "running" ? { ...entry, at: null } : entry);
      element === next ? (next = next.nextSibling) : log.insertBefore(element, next);
    }
  }

  async function showEarlier() {
    const fromTheEnd = document.documentElement.scrollHeight - scrollY;
    turns += MORE_TURNS;
    await refresh();
    scrollTo(0, document.documentElement.scrollHeight - fromTheEnd);
  }

  const drawEarlier = whenChanged((has) => fill(earlier, has && button(t("Show earlier messages"), showEarlier, { kind: "small" })));
  const refresh = latestOnly(
    () => get(path, { turns }),
    (thread, toTheEnd) => {
      const follows = toTheEnd || !drawn.size || isAtEnd();
      const last = log.lastChild;
      const height = document.documentElement.scrollHeight;
      isLive = thread.entries.some(({ kind }) => kind === "running");
      drawEarlier(thread.has_earlier);
      place(thread.entries);
      onLoaded(thread);
      const hasGrown = last !== log.lastChild || height !== document.documentElement.scrollHeight;
      if (log.isConnected && follows && (toTheEnd || hasGrown)) scrollTo(0, document.documentElement.scrollHeight);
    },
  );
  return { element: [earlier, log], refresh, isLive: () => isLive };
}
