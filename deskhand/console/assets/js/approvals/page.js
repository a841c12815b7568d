// The queue of what waits, and the open card. A keypress settles one action and moves to the next.

import { rememberScroll, replaceAddress, restoreScroll } from "../address.js";
import { get, latestOnly } from "../api.js";
import { fill, h, whenChanged } from "../dom.js";
import { t } from "../language.js";
import { startButtons } from "../runs/start.js";
import { button, dialog, empty, heading, section } from "../widgets.js";
import { approveAll, rejectAll } from "./batch.js";
import { approvalCard } from "./card.js";
import { recentDecisions, unfinishedRun } from "./decided.js";
import { tellOutcome } from "./outcomes.js";
import { queue } from "./queue.js";

const isPhone = () => matchMedia("(max-width: 900px)").matches;

export function approvalsPage({ me, id }) {
  const [decided, read, choices] = [new Set(), new Set(), new Map()];
  let [all, current, card, recent, isLive] = [[], id, null, [], false];
  const list = queue({
    me,
    choices,
    onOpen,
    onApprove: (ticked) => approveAll(ticked, choices, read, onDecided),
    onReject: (ticked) => rejectAll(ticked, onDecided),
  });
  const [pane, unfinished, nothing] = [h(".pane.card"), h(".stack"), h(".stack")];
  const legend = h("p.legend", h("kbd", "J"), h("kbd", "K"), t("move"), h("kbd", "X"), t("tick"), h("kbd", "1"), h("kbd", "2"), h("kbd", "3"), t("choose and approve"));
  const back = button(t("All approvals"), () => (history.state?.isOverList ? history.back() : (location.hash = "#/approvals")), { kind: "quiet back", picture: "back" });
  const past = button(t("Your decisions"), () => dialog({ title: t("Your recent decisions"), body: recentDecisions(recent) }), { kind: "small", hidden: true });
  const inbox = h(".inbox", { hidden: true, class: id && "reading" }, list.element, back, pane);
  const isReading = () => inbox.classList.contains("reading");

  /** On a phone the card covers the list, so it gets an address of its own, and Back returns. */
  function onOpen(action) {
    if (isPhone()) {
      rememberScroll();
      history.pushState({ isOverList: true }, "", `#/approvals/${action}`);
      inbox.classList.add("reading");
    }
    return show(action);
  }

  function navigate(place) {
    inbox.classList.toggle("reading", Boolean(place.id));
    if (!place.id) return restoreScroll();
    [current, card] = [place.id, null];
    return refresh();
  }

  const open = latestOnly(
    (action) => get(`/approvals/${action}`),
    (approval) => {
      if (approval.id !== current) return;
      const onChosen = (at) => (choices.set(approval.id, at), list.draw());
      card = approvalCard(approval, { onDecided, onChosen, chosen: choices.get(approval.id), withKeys: true });
      fill(pane, card.element);
      [pane.inert, pane.scrollTop] = [false, 0];
      if (isPhone() && isReading()) scrollTo(0, 0);
      if (!isPhone() || isReading()) read.add(approval.id);
    },
  );

  function show(action) {
    [current, card, pane.inert] = [action, null, true]; // Nothing can be decided until it is on the screen.
    if (!action) inbox.classList.remove("reading");
    if (location.hash.startsWith("#/approvals/")) replaceAddress(isReading() ? `/approvals/${action}` : "/approvals");
    if (action && (!isPhone() || isReading())) list.select(action);
    return action && open(action);
  }

  function onDecided(results, actions) {
    const visible = list.visible();
    const at = Math.max(visible.findIndex((each) => each.id === current), 0);
    for (const action of actions) decided.add(action);
    setWaiting(all);
    nothing.hidden = true; // Its run is at work, so whether all is done is for the server to say.
    refresh();
    tellOutcome(results).then(() => inbox.isConnected && refresh());
    // The decision may have withdrawn a rival, so one is not opened until the list is fresh.
    const isNext = (each) => !decided.has(each.id) && !each.rivals.some((rival) => actions.includes(rival));
    return show([...visible.slice(at), ...visible.slice(0, at).reverse(), ...all].find(isNext)?.id);
  }

  function setWaiting(approvals) {
    all = approvals.filter((each) => !decided.has(each.id));
    list.set(all);
    [inbox.hidden, legend.hidden, nothing.hidden] = [!all.length, !all.length, all.length > 0];
    past.hidden = !all.length || !recent.length;
  }

  const drawRest = whenChanged(([runs, decisions]) => {
    fill(unfinished, runs.map((run) => unfinishedRun(run, refresh)));
    const idle = !runs.length && h(".card", empty("check", t("Nothing waits for you"), t("When a run needs a yes, a choice or an answer, it appears here."), startButtons(me)));
    fill(nothing, idle, decisions.length > 0 && h(".card.padded", section(t("Your recent decisions"), recentDecisions(decisions))));
  });

  const refresh = latestOnly(
    () => Promise.all([get("/approvals"), get("/decisions")]),
    ([{ approvals, unfinished: runs }, decisions]) => {
      [recent, isLive] = [decisions, runs.some((run) => run.status === "running")];
      setWaiting(approvals);
      drawRest([runs.map((run) => ({ ...run, usage: null, live: { error: run.live.error } })), decisions]);
      if (all.some((each) => each.id === current)) return !card && !pane.inert && show(current);
      if (!current || !all.length) return show(list.visible()[0]?.id);
      // The next one is not put in its place, since a key may already be on its way down.
      [card, pane.inert] = [null, false];
      const outcome = h("a.button", { href: `#/decisions/${current}` }, t("See what came of it"));
      fill(pane, empty("check", t("This no longer waits"), t("It was decided elsewhere, or it lapsed."), outcome));
    },
  );

  const step = (by) => () => {
    const visible = list.visible();
    const next = visible[Math.max(visible.findIndex((each) => each.id === current) + by, 0)];
    return next && show(next.id);
  };
  const deciding = [..."aer123456789"].map((key) => [key, (event) => !event.repeat && card?.keys[key]?.()]);
  return {
    element: h(".page.fills.approvals", heading(t("Approvals"), t("Nothing risky happens without a yes."), legend, past), unfinished, inbox, nothing),
    refresh,
    navigate,
    isLive: () => isLive && !all.length,
    keys: { j: step(1), k: step(-1), x: list.toggleCurrent, ...Object.fromEntries(deciding) },
  };
}
