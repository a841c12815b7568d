// Signs in, routes, and tells the open page when something has happened.
// A page is a function of {me, id, tab, query} that returns {element, refresh, keys?, isLive?, navigate?}.
// One with `navigate` is kept, and told, when only the rest of its address changes.

import { currentPlace, rememberScroll, restoreScroll } from "./address.js";
import { Refusal, get } from "./api.js";
import { decisionPage } from "./approvals/decided.js";
import { approvalsPage } from "./approvals/page.js";
import { auditPage } from "./audit/page.js";
import { chatPage } from "./chat/page.js";
import { staffPage } from "./chat/staff.js";
import { fill } from "./dom.js";
import { locale, t } from "./language.js";
import { libraryPage } from "./library/page.js";
import { memoryPage } from "./memory/page.js";
import { overviewPage } from "./overview/page.js";
import { runsPage } from "./runs/list.js";
import { runPage } from "./runs/run.js";
import { settingsPage } from "./settings/page.js";
import { shell, signIn } from "./shell.js";
import { toast } from "./toasts.js";
import { signInWith, token } from "./token.js";
import { empty } from "./widgets.js";

const PAGES = {
  approvals: approvalsPage,
  decisions: decisionPage,
  chat: chatPage,
  conversations: staffPage,
  library: libraryPage,
  runs: (place) => (place.id ? runPage(place) : runsPage(place)),
  overview: overviewPage,
  audit: auditPage,
  memory: memoryPage,
  settings: settingsPage,
};
const TICK = 300;
const TICKS_WHEN_IDLE = 4;
const TICKS_WHEN_HIDDEN = 50;
const REDRAW_AFTER = 60_000;

const app = document.getElementById("app");
let me, frame, page, pageName;

function takeToken() {
  const given = location.hash.match(/^#token=(.+)/);
  if (!given) return false;
  signInWith(decodeURIComponent(given[1]));
  history.replaceState(null, "", "/");
  return true;
}

async function route() {
  if (takeToken()) return location.reload();
  if (!frame) return;
  const place = currentPlace();
  const name = Object.hasOwn(PAGES, place.name) ? place.name : me.is_customer ? "chat" : "approvals";
  for (const modal of document.querySelectorAll("dialog")) modal.close();
  frame.enter(name === "decisions" ? "approvals" : name);
  if (name === pageName && page?.navigate) return page.navigate(place);
  const opened = PAGES[name]({ me, ...place });
  [page, pageName] = [opened, name];
  fill(frame.main, page.element);
  scrollTo(0, 0);
  try {
    await opened.refresh();
    if (page === opened) restoreScroll();
  } catch (error) {
    if (!(error instanceof Refusal) || error.status === 0) throw error;
    if (page !== opened) return;
    page = null;
    fill(frame.main, empty("alert", t("This cannot be shown"), error.message));
  }
}

async function watch() {
  let [seen, drawn, wasLive] = [null, Date.now(), false];
  for (let tick = 0; ; tick++) {
    const isLive = Boolean(page?.isLive?.());
    if (tick % (document.hidden ? TICKS_WHEN_HIDDEN : isLive ? 1 : TICKS_WHEN_IDLE) === 0) {
      try {
        const pulse = await get("/pulse");
        frame.setWaiting(pulse.waiting);
        frame.setOffline(false);
        if (isLive || wasLive || pulse.event !== seen || Date.now() > drawn + REDRAW_AFTER) {
          [seen, drawn, wasLive] = [pulse.event, Date.now(), isLive];
          await page?.refresh();
        }
      } catch (error) {
        if (error.status === 401) return location.reload();
        if (error.status === 0) (frame.setOffline(true), (seen = null));
        if (!(error instanceof Refusal)) reportError(error);
      }
    }
    await new Promise((resolve) => setTimeout(resolve, TICK));
  }
}

function onKey(event) {
  const isTyping = event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  if (isTyping || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog")) return;
  const action = event.key === "/" ? () => app.querySelector(".search")?.focus() : page?.keys?.[event.key];
  if (!action) return;
  event.preventDefault();
  action(event);
}

document.documentElement.lang = locale;
document.documentElement.dataset.theme = localStorage.getItem("theme") ?? "";
history.scrollRestoration = "manual"; // The browser would restore it before the page has its rows.
addEventListener("hashchange", route);
addEventListener("keydown", onKey);
addEventListener("click", (event) => event.target.closest("a[href^='#']") && rememberScroll(), true);
addEventListener("unhandledrejection", (event) => {
  if (!(event.reason instanceof Refusal)) return;
  event.preventDefault();
  toast(event.reason.message, "bad");
});
takeToken();
try {
  me = token() && (await get("/me"));
  if (!me) fill(app, signIn());
} catch (error) {
  fill(app, signIn(error.status === 401 ? t("That token is not known here.") : error.message));
}
if (me) {
  frame = shell(me);
  fill(app, frame.element);
  route();
  watch();
}
