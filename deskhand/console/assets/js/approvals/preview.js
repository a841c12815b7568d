// A tool's preview. A unified diff in it is drawn side by side, with the changed words marked.

import { h } from "../dom.js";

const DIFF = /^--- (.*)\n\+\+\+ (.*)\n(?=@@ )/m;
const PIECES = /\p{Script=Han}|[^\P{L}\p{Script=Han}]+|\p{N}+|\s+|[^]/gu;
const MOST_PAIRS = 40_000;

export function preview(text) {
  const [lead, ...parts] = text.split(DIFF);
  if (!parts.length) return h("pre.text", text);
  const diffs = [];
  while (parts.length) diffs.push(sideBySide(...parts.splice(0, 3)));
  return [lead.trim() && h("p.lead", lead.trim()), diffs];
}

function sideBySide(before, after, hunks) {
  const names = h("tr", [before, after].map((name) => h("th", { colspan: 2, scope: "col" }, name)));
  const columns = h("colgroup", h("col.gutter"), h("col"), h("col.gutter"), h("col"));
  return h(".framed", h("table.diff", columns, h("thead", names), h("tbody", rows(hunks.trimEnd().split("\n")))));
}

function rows(lines) {
  const drawn = [];
  let [left, right, removed, added] = [0, 0, [], []];
  const side = (number, tone, content) => [h("td.number", { class: tone }, number), h("td", { class: tone }, content)];
  const flush = () => {
    for (let at = 0; at < Math.max(removed.length, added.length); at++) {
      const [before, after] = at in removed && at in added ? marked(removed[at], added[at]) : [removed[at], added[at]];
      const old = at in removed ? side(left++, "removed", before) : side("", "blank");
      drawn.push(h("tr", old, at in added ? side(right++, "added", after) : side("", "blank")));
    }
    [removed, added] = [[], []];
  };
  for (const line of lines) {
    if (line[0] === "-") removed.push(line.slice(1));
    else if (line[0] === "+") added.push(line.slice(1));
    else {
      flush();
      const hunk = line.match(/^@@ -(\d+)\S* \+(\d+)/);
      if (hunk) [left, right] = [Number(hunk[1]), Number(hunk[2])];
      if (line[0] === " ") drawn.push(h("tr", side(left++, "", line.slice(1)), side(right++, "same", line.slice(1))));
      else if (!hunk || drawn.length) drawn.push(h("tr.gap", h("td", { colspan: 4 }, hunk ? "⋯" : line)));
    }
  }
  flush();
  return drawn;
}

/** The two lines, each with the pieces outside their longest common subsequence marked. */
function marked(before, after) {
  const [a, b] = [before.match(PIECES) ?? [], after.match(PIECES) ?? []];
  if (a.length * b.length > MOST_PAIRS) return [before, after];
  const shared = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      shared[i][j] = a[i] === b[j] ? shared[i + 1][j + 1] + 1 : Math.max(shared[i + 1][j], shared[i][j + 1]);
    }
  }
  if (shared[0][0] * 2 < Math.min(a.length, b.length)) return [before, after];
  const [old, fresh] = [[], []];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    if (a[i] === b[j]) [old[i], fresh[j]] = [a[i++], b[j++]];
    else if (j === b.length || (i < a.length && shared[i + 1][j] >= shared[i][j + 1])) old.push(h("del", a[i++]));
    else fresh.push(h("ins", b[j++]));
  }
  return [old, fresh];
}
