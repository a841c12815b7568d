// The console's API. The token travels in a header, never in a cookie or an address, so no other page can use it.

import { withQuery } from "./address.js";
import { h } from "./dom.js";
import { language, t } from "./language.js";
import { token } from "./token.js";

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

async function request(path, options = {}) {
  const headers = { Authorization: `Bearer ${token().replace(/[^ -~]/g, "")}`, "Accept-Language": language };
  const response = await fetch(`/api${path}`, { ...options, headers }).catch(() => {
    throw new Refusal(0, t("The server cannot be reached."));
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  throw new Refusal(response.status, detail ?? t("Something went wrong. The server's log has the cause."));
}

export const get = async (path, query) => (await request(withQuery(path, query))).json();

export const post = async (path, body = {}) =>
  (await request(path, { method: "POST", body: JSON.stringify(body) })).json();

export const upload = async (path, file) =>
  (await request(withQuery(path, { name: file.name }), { method: "POST", body: file })).json();

/** An address for the response's bytes, good for a minute. */
async function asLocalAddress(response) {
  const href = URL.createObjectURL(await response.blob());
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return href;
}

export const getFile = async (path, query) => asLocalAddress(await request(withQuery(path, query)));

export async function download(path, query) {
  const response = await request(withQuery(path, query));
  h("a", { href: await asLocalAddress(response), download: response.headers.get("Content-Disposition").split('"')[1] }).click();
}

/** Wraps a loader so that a slow, older answer never overwrites a newer one. */
export function latestOnly(load, show) {
  let turn = 0;
  return async (...args) => {
    const mine = ++turn;
    const answer = await load(...args);
    if (mine === turn) show(answer, ...args);
  };
}
