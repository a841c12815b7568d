// Line icons on a 24-unit grid.

import { svg } from "./dom.js";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18";
const PATHS = {
  approvals: "M3 13l3-8h12l3 8v6H3zM3 13h5l1 3h6l1-3h5",
  runs: `${RING}M10 8.5v7l5.5-3.5z`,
  overview: "M4 20h16M7 16v-5M12 16V5M17 16V9",
  audit: "M12 3l7 3v6c0 4-3 7.5-7 9-4-1.5-7-5-7-9V6zM9 12l2 2 4-4",
  memory: "M7 4h10v17l-5-4-5 4z",
  chat: "M4 5h16v11h-9l-4 4v-4H4z",
  folder: "M3 6h6l2 2h10v11H3z",
  note: "M6 3h8l4 4v14H6zM14 3v4h4M9 12h6M9 16h4",
  merge: "M6 4c0 6 6 6 6 11v5M18 4c0 6-6 6-6 11M9 17l3 3 3-3",
  tool: "M13 3L5 14h6l-1 7 9-12h-6z",
  question: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-.7.4-1 .9-1 1.7M12 16.5v.1`,
  alert: "M12 4l9 16H3zM12 10v4M12 17v.1",
  check: "M5 12.5l4.5 4.5L19 7",
  close: "M6 6l12 12M18 6L6 18",
  edit: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  undo: "M8 5L4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  back: "M14 6l-6 6 6 6",
  send: "M12 19V5M6 11l6-6 6 6",
  user: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8M5 20c1-6 13-6 14 0",
  theme: "M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10",
  language: `${RING}M3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18`,
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
  library: "M5 4h4v16H5zM9 4h4v16H9zM14 6l3.5-1 3.5 14-3.5 1z",
  conversations: "M3 4h13v9H9l-3 3v-3H3zM19 9h2v9h-3v3l-3-3h-4v-2",
  settings: "M4 7h9M17 7h3M15 5v4M4 17h3M11 17h9M9 15v4",
  more: "M5 12h.1M12 12h.1M19 12h.1",
  stop: "M7 7h10v10H7z",
  plus: "M12 5v14M5 12h14",
};

export const icon = (name) => svg("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, svg("path", { d: PATHS[name] }));
