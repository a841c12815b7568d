// Choosing a model. It is tried before it is saved, and its key is never sent back to the page.

import { post } from "../api.js";
import { fill, h } from "../dom.js";
import { t } from "../language.js";
import { button, field, form, notice, select } from "../widgets.js";

export function modelForm({ providers, model: inUse }, saved) {
  let provider = providers.find((each) => each.base_url === inUse?.base_url) ?? (inUse ? providers.at(-1) : providers[0]);
  const [current, note, told, names] = [h("div"), h("small.muted"), h(".stack"), h("datalist", { id: "model-names" })];
  const address = h("input.mono", { value: inUse?.base_url ?? provider.base_url, required: true, type: "url", placeholder: "https://…/v1" });
  const key = h("input", { type: "password", autocomplete: "off" });
  const name = h("input.mono", { value: inUse?.name, required: true, autocomplete: "off", list: names.id });
  const asked = () => ({ provider: provider.number, base_url: address.value.trim(), key: key.value, model: name.value.trim() });

  function choose(chosen) {
    provider = providers[chosen];
    [address.value, name.value, key.value] = [provider.base_url, "", ""]; // A key goes to no other provider.
    fill(note, provider.note);
    fill(names);
  }

  async function listModels() {
    const offered = await post("/settings/model/names", asked());
    fill(names, offered.map((value) => h("option", { value })));
    if (offered.length === 1) name.value = offered[0];
    fill(told, notice("info", offered.length ? t("It offers: {}", offered.slice(0, 30).join(", ")) : t("It does not list its models. Type the name.")));
  }

  async function save() {
    fill(told, h(".progress", t("Trying the model. A small one on this machine can take minutes."), h("progress", { "aria-label": t("Working") })));
    const { remarks } = await post("/settings/model", asked()).finally(() => fill(told));
    key.value = "";
    fill(told, remarks.map((remark, at) => notice(at ? "warn" : "good", remark)));
    await saved();
  }

  function showCurrent({ model, model_problem: problem }) {
    fill(current, problem ? notice("bad", problem) : h("p", model ? t("In use: {} at {}", model.name, model.base_url) : t("No model is set.")));
    key.placeholder = model?.has_key ? t("Leave it empty to keep the key for this address") : "";
  }

  fill(note, provider.note);
  const choice = select(t("Provider"), providers.map((each) => [String(each.number), each.name]), String(provider.number), choose);
  const fields = [current, field(t("Provider"), [choice, note]), field(t("Address"), address), field(t("API key"), key), field(t("Model name"), [name, names]), told];
  return { element: form(fields, t("Try it and save"), save, button(t("List its models"), listModels)), showCurrent };
}
