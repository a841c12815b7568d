// Whether the server organises the inbox by itself.

import { post } from "../api.js";
import { h } from "../dom.js";
import { duration } from "../format.js";
import { t } from "../language.js";
import { button, dialog, notice } from "../widgets.js";

/** With `changed`, it can be switched. */
export function watchingStatus({ on, problem, quiet_seconds: quiet, is_first_time: isFirstTime }, changed) {
  const turn = (to) => post("/settings/watching", { on: to }).then(changed);
  const warning = t("This library has not been organised before. File notes into it as they arrive? Each run can be undone.");
  const turnOn = () => (isFirstTime ? dialog({ title: t("Turn watching on"), body: h("p", warning), confirm: t("Turn watching on"), submit: () => turn(true) }) : turn(true));
  const text = on ? t("Watching is on. A note is taken up once it has not changed for {}.", duration(quiet * 1000)) : t("Watching is off.");
  const control = changed && (on ? button(t("Turn watching off"), () => turn(false), { kind: "small" }) : button(t("Turn watching on"), turnOn, { kind: "small" }));
  return h(".part", h(".spread", h("span", text), control), problem && notice("bad", problem));
}
