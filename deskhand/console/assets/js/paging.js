// A filtered list that is read a page at a time. The filter and the page live in the address.

import { rememberList } from "./address.js";
import { get, latestOnly } from "./api.js";
import { fill, h, whenChanged } from "./dom.js";
import { t } from "./language.js";
import { button } from "./widgets.js";

/** The moment at which a day begins for the reader, or the one so many days later. */
function startOf(day, later = 0) {
  const moment = new Date(`${day}T00:00`);
  return Number.isNaN(moment.valueOf()) ? "" : moment.setDate(moment.getDate() + later) / 1000;
}

/** `pages` is where each page up to the present one starts. */
export function pagedList(path, filter, pages, draw) {
  const element = h("div");
  let starts = pages ? pages.split(",") : [];
  const asked = () => ({ ...filter, since: startOf(filter.since), until: startOf(filter.until, 1) });
  const remember = () => element.isConnected && rememberList(path, { ...filter, pages: starts.join(",") });
  const turn = (to) => () => {
    starts = to;
    scrollTo(0, 0);
    return refresh();
  };
  const show = whenChanged((page) => {
    const newer = starts.length > 0 && button(t("Newer"), turn(starts.slice(0, -1)));
    const older = page.next && button(t("Older"), turn([...starts, page.next]));
    fill(element, draw(page, page.isNarrowed), (newer || older) && h(".actions.pager", newer, older));
  });
  const refresh = latestOnly(
    () => (remember(), get(path, { ...asked(), before: starts.at(-1) })),
    (page) => show({ ...page, starts, isNarrowed: Object.values(filter).some(Boolean) || starts.length > 0 }),
  );
  const narrowBy = (name) => (value) => {
    filter[name] = value;
    return turn([])();
  };
  return { element, refresh, narrowBy, asked };
}
