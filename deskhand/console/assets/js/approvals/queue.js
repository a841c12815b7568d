// The list of what waits, in groups, with its ticks.

import { fill, h, whenChanged } from "../dom.js";
import { icon } from "../icons.js";
import { t } from "../language.js";
import { toast } from "../toasts.js";
import { button, level, search } from "../widgets.js";
import { mayBatch } from "./batch.js";
import { argumentsOf, fileOf, groupOf, isAsking, pictureOf, proposalOf, titleOf } from "./naming.js";

/** `choices` holds the option that is selected for an action, where that is not its first. */
export function queue({ me, choices, onOpen, onApprove, onReject }) {
  const ticked = new Set();
  let [all, visible, words, current] = [[], [], "", null];
  const [list, batch] = [h(".queue"), h(".batch")];
  const filter = search(t("Filter"), "", (text) => {
    words = text.toLowerCase();
    ticked.clear();
    draw();
  });

  function tick(approvals, on) {
    for (const each of approvals.filter(mayBatch)) on ? ticked.add(each.id) : ticked.delete(each.id);
    draw();
  }

  /** Leaves the guesses, which can be ticked one by one or by their own group. */
  function tickAll(likely, on) {
    const left = visible.filter((each) => mayBatch(each) && !each.likely && !ticked.has(each.id)).length;
    if (on && left) toast(t("Left {} with no likely option", left));
    tick(on ? likely : visible, on);
  }

  function box(label, approvals, key, toggle = tick) {
    const eligible = approvals.filter(mayBatch);
    const on = eligible.filter((each) => ticked.has(each.id)).length;
    const state = { checked: on > 0 && on === eligible.length, indeterminate: on > 0 && on < eligible.length, disabled: !eligible.length };
    return h("input", { type: "checkbox", "aria-label": label, "data-key": `box ${key}`, ...state, onchange: (event) => toggle(approvals, event.target.checked) });
  }

  function row(approval) {
    const whose = approval.user !== me.name && approval.kind !== "handover" && approval.user;
    const chosen = choices.get(approval.id);
    const proposal = chosen ? t("Selected: {}", approval.options[chosen].label) : proposalOf(approval);
    const lines = [[whose, proposal].filter(Boolean).join(" · "), ...argumentsOf(approval)].filter(Boolean);
    const text = h("span.text-lines", { title: fileOf(approval) }, h("b", titleOf(approval)), lines.map((line) => h("small", line)));
    const opener = h("button", { onclick: () => onOpen(approval.id), "data-key": approval.id }, icon(pictureOf(approval)), text, !isAsking(approval) && level(approval.level));
    return h(".entry", { "aria-current": approval.id === current }, box(t("Tick {}", titleOf(approval)), [approval], approval.id), opener);
  }

  const drawList = whenChanged(() => {
    const groups = [...Map.groupBy(visible, (each) => each.group.name)];
    const parts = groups.map(([name, members]) => h("section", h("label.group", box(name, members, name), h("span", name), h("small", members.length)), members.map(row)));
    fill(list, parts.length ? parts : h("p.muted.none", t("Nothing matches.")));
    const chosen = () => visible.filter((each) => ticked.has(each.id));
    fill(
      batch,
      h("label", box(t("Tick all"), visible.filter((each) => each.likely), "all", tickAll), ticked.size ? t("{} ticked", ticked.size) : t("{} waiting", visible.length)),
      ticked.size > 0 && button(t("Approve"), () => onApprove(chosen()), { kind: "primary small", title: t("Takes each one's selected option") }),
      ticked.size > 0 && button(t("Reject"), () => onReject(chosen()), { kind: "small" }),
    );
  });

  function draw() {
    visible = all.filter((each) => [titleOf(each), fileOf(each), proposalOf(each), ...argumentsOf(each), each.user, each.id].join(" ").toLowerCase().includes(words));
    const ids = new Set(visible.map((each) => each.id));
    for (const action of ticked) if (!ids.has(action)) ticked.delete(action);
    drawList([visible.map((each) => [each.id, each.title]), [...ticked], [...choices], current]);
  }

  return {
    element: h(".card.tray", h(".bar", filter), batch, list),
    visible: () => visible,
    draw,
    set(approvals) {
      all = approvals.map((each) => ({ ...each, group: groupOf(each) }));
      all.sort((a, b) => a.group.rank - b.group.rank || a.group.name.localeCompare(b.group.name));
      draw();
    },
    select(action) {
      current = action;
      draw();
      list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
    },
    toggleCurrent: () => tick(visible.filter((each) => each.id === current), !ticked.has(current)),
  };
}
