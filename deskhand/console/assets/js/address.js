// The part of the address after #, which holds the page and its filters, so that Back and a reload keep them.

export function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== "" && value !== null && value !== undefined);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

export function currentPlace() {
  const address = new URL(location.hash.replace(/^#\/*/, "/") || "/", location.origin);
  const [, name, id, tab] = address.pathname.split("/");
  return { name, id, tab, query: Object.fromEntries(address.searchParams) };
}

export const replaceAddress = (path, query) => history.replaceState(history.state, "", withQuery(`#${path}`, query));

export const rememberScroll = () => history.replaceState({ ...history.state, scroll: scrollY }, "");

export const restoreScroll = () => history.state?.scroll !== undefined && scrollTo(0, history.state.scroll);

const lastOfList = new Map();

/** So that a link back to a list finds it as it was left. */
export function rememberList(path, query) {
  lastOfList.set(path, withQuery(`#${path}`, query));
  replaceAddress(path, query);
}

export const listAddress = (path) => lastOfList.get(path) ?? `#${path}`;
