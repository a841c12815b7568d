// The console's API. The token travels in a header, never in a cookie or an address, so no other page can use it.

import { h } from "./dom.js";
import { said, t } from "./language.js";

export const token = {
  get: () => localStorage.getItem("token") ?? "",
  set: (value) => localStorage.setItem("token", value),
  forget: () => localStorage.removeItem("token"),
};

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export function withQuery(path, query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== "" && value !== null && value !== undefined);
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

async function request(path, options = {}) {
  const headers = { Authorization: `Bearer ${token.get().replace(/[^ -~]/g, "")}` };
  const response = await fetch(`/api${path}`, { ...options, headers }).catch(() => {
    throw new Refusal(0, t("The server cannot be reached."));
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  throw new Refusal(response.status, said(detail) ?? t("Something went wrong. The server's log has the cause."));
}

export const get = async (path, query) => (await request(withQuery(path, query))).json();

export const post = async (path, body = {}) =>
  (await request(path, { method: "POST", body: JSON.stringify(body) })).json();

export async function download(path, query) {
  const response = await request(withQuery(path, query));
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: response.headers.get("Content-Disposition").split('"')[1] }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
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
