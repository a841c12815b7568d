// The owner's first steps: the folders, a model, and watching the inbox.

import { get, latestOnly } from "../api.js";
import { fill, h, whenChanged } from "../dom.js";
import { t } from "../language.js";
import { heading } from "../widgets.js";
import { foldersForm } from "./folders.js";
import { modelForm } from "./model.js";
import { watchingStatus } from "./watching.js";

export function settingsPage({ me }) {
  const [folders, model, watching, rest] = [h("div"), h("div"), h("div"), h("p.muted")];
  const part = (title, lead, body) => h("section.card.padded.stack", h("div", h("h2", title), h("p.muted", lead)), body);
  const saved = async () => (Object.assign(me, await get("/me")), refresh());
  let modelPart;

  const drawFolders = whenChanged((paths) => fill(folders, foldersForm(paths, saved)));
  const drawWatching = whenChanged(([status, hasFolders]) => fill(watching, hasFolders ? watchingStatus(status, saved) : h("p.muted", t("Choose the folders first."))));
  const refresh = latestOnly(
    () => get("/settings"),
    (found) => {
      drawFolders({ inbox: found.inbox, library: found.library });
      if (!modelPart) fill(model, (modelPart = modelForm(found, saved)).element);
      modelPart.showCurrent(found);
      drawWatching([found.watching, Boolean(found.inbox && found.library)]);
      fill(rest, t("Every other setting is in {}", found.config));
    },
  );
  const element = h(
    ".page.narrow",
    heading(t("Settings")),
    part(t("Folders"), t("They are on the machine that runs Deskhand."), folders),
    part(t("Model"), t("Chat needs a model. Organising works without one."), model),
    part(t("Watching"), t("While the server runs, it can organise files as they arrive."), watching),
    rest,
  );
  return { element, refresh };
}
