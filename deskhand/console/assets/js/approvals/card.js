// One waiting action, with all that a person needs in order to decide it.

import { get, post } from "../api.js";
import { fill, h } from "../dom.js";
import { ago } from "../format.js";
import { icon } from "../icons.js";
import { t } from "../language.js";
import { noteText } from "../markdown.js";
import { traceOf } from "../runs/parts.js";
import { button, dialog, field, folded, level, notice, section, when } from "../widgets.js";
import { argumentList, editor } from "./arguments.js";
import { fileOf, isAsking, isFiling, pictureOf, titleOf } from "./naming.js";
import { editLine, waitsFor } from "./outcomes.js";
import { preview } from "./preview.js";

export function askForReason(title, reject, confirm = t("Reject"), more = null) {
  const reason = h("input", { autofocus: true });
  const body = [more, field(t("Reason (optional)"), reason, t("It goes on record, and the model is told."))];
  dialog({ title, body, confirm, kind: "danger", submit: () => reject(reason.value.trim()) });
}

/** Returns the element and its keyboard shortcuts. `onDecided` gets the server's answer, and the ids that were decided. */
export function approvalCard(approval, { onDecided, onChosen, chosen = 0, withKeys, isInChat }) {
  const { id, kind, options, may_approve: mayApprove } = approval;
  const answer = approval.needs_words && mayApprove && h("textarea", { rows: 3, "aria-label": t("Your answer"), placeholder: t("Your answer") });
  const [shown, actions] = [h(".stack"), h("footer.actions")];
  const key = (letter) => withKeys && letter;
  const [yes, refuse] = {
    question: answer ? [t("Send answer"), t("Decline")] : [t("Yes"), t("No")],
    handover: [t("Send answer"), t("Decline")],
    retry: [t("Run it again"), t("Carry on without")],
    outage: [t("Try again"), t("Reject")],
  }[kind] ?? [t("Approve"), t("Reject")];
  const mayReject = mayApprove || approval.may_withdraw;
  const no = mayApprove ? refuse : t("Withdraw"); // Whoever sees it and cannot approve it can at most take it back.
  let isSending = false;

  async function send(decision) {
    if (isSending) return;
    isSending = true;
    const decided = await post("/decisions", { decisions: [{ action: id, ...decision }] }).finally(() => (isSending = false));
    onDecided(decided, [id]);
  }

  function approve(at = chosen, edit = null) {
    if (answer && !answer.value.trim()) return answer.focus();
    return send({ approve: true, choose: at + 1, edit, message: answer ? answer.value.trim() : "" });
  }

  const keepBoth = () => send({ approve: true, choose: chosen + 1, keep_both: true });
  const turnDown = (message) => send({ approve: false, message });
  const reject = () => askForReason(titleOf(approval), turnDown, no, isFiling(approval) && mayApprove && elsewhere());

  /** A note that fits none of its options may still have a folder. */
  function elsewhere() {
    const nameOne = () => (document.querySelector("dialog[open]").close(), edit());
    return [h("p.muted", t("The note stays in the inbox until a folder suits it better.")), h("p", button(t("Name another folder"), nameOne))];
  }

  async function edit() {
    const option = options[chosen];
    const form = editor(option, option.tool === "file_note" && (await get(`/approvals/${id}/folders`)));
    const submit = () => (Object.keys(form.changes()).length ? approve(chosen, form.changes()) : approve());
    const again = approval.asks_again.map((roles) => (roles.length ? roles.join(" / ") : approval.user));
    const lead = again.length ? notice("info", t("An edited call goes back to {} for a yes before it runs.", again.join(", "))) : h("p.muted", t("The edited call is checked like a new one."));
    dialog({ title: t("Edit {}", option.tool), body: [lead, form.elements], confirm: t("Save and approve"), submit });
  }

  const mayEdit = () => mayApprove && !isAsking(approval) && options[chosen].schema;

  function choose(at) {
    const option = options[(chosen = at)];
    const isEcho = option.preview === approval.why || option.preview.startsWith(`${option.tool} {`);
    const args = !isAsking(approval) && section([t("Arguments"), h("code", option.tool)], argumentList(option));
    fill(shown, !isEcho && section(t("Preview"), preview(option.preview)), args, answer);
    fill(
      actions,
      mayApprove && button(yes, approve, { kind: "primary", picture: "check", key: key("A") }),
      mayApprove && approval.rivals.length > 0 && button(t("Approve and keep both"), keepBoth),
      mayEdit() && button(t("Edit"), edit, { picture: "edit", key: key("E") }),
      mayReject && button(no, reject, { picture: "close", key: key("R") }),
      approval.expires && h("small.muted", t("Expires {}", ago(approval.expires))),
    );
  }

  const choices = options.map((option, at) =>
    h(
      "label.option",
      h("input", { type: "radio", name: id, checked: at === chosen, onchange: () => (choose(at), onChosen?.(at)) }),
      h("span", option.label, at === 0 && approval.likely && h("small", t("Recommended"))),
      withKeys && h("kbd", { "aria-hidden": true }, at + 1),
    ),
  );
  const excerpt = approval.note && h(".text.excerpt.stack", { tabindex: 0 }, noteText(approval.note));
  const element = h(
    "article.approval",
    { "data-id": id },
    header(approval, isInChat),
    h(
      ".stack.content",
      kind !== "question" && notice("warn", h("b", t("Why it waits")), h("p", approval.why)),
      approval.now.edits.length > 0 && notice("info", approval.now.edits.map((each) => h("p", editLine(each)))),
      (!mayApprove || !(approval.approvers.length || approval.now.waits_for_me)) && notice("info", waitsFor(approval.approvers, approval.user)),
      kind === "handover" && mayApprove && h("p", h("a", { href: `#/conversations/${approval.thread}` }, t("Open the conversation")), " ", t("One answer replies to all of its messages that wait.")),
      approval.staff_note && section(t("For staff only"), h("pre.text.excerpt", { tabindex: 0 }, approval.staff_note)),
      !approval.args.note && !isInChat && section(t("Goal"), h("blockquote", approval.goal)),
      options.length > 1 && h(".options", { role: "radiogroup", "aria-label": t("Options") }, choices),
      excerpt && isFiling(approval) && section(t("The note"), excerpt),
      shown,
      excerpt && !isFiling(approval) && folded(t("The note"), excerpt),
    ),
    actions,
  );
  choose(chosen);
  const digits = options.length > 1 ? options.map((_, at) => [at + 1, () => approve(at)]) : [];
  const approving = { a: () => approve(), e: () => mayEdit() && edit(), ...Object.fromEntries(digits) };
  return { element, keys: { r: () => mayReject && reject(), ...(mayApprove ? approving : {}) } };
}

function header(approval, isInChat) {
  const why = approval.may_see_run && !isInChat && h("a", { href: traceOf(approval.id) }, t("See the trace"));
  const facts = [approval.title && fileOf(approval), t("The {} desk", approval.desk), approval.user, when(approval.created), why];
  return h(
    "header",
    h(".halo", icon(pictureOf(approval))),
    h("div", h("h2", titleOf(approval)), h("p.facts", facts.filter(Boolean).map((fact) => h("span", fact)))),
    !isAsking(approval) && level(approval.level, true),
  );
}
