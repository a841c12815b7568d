// The rules that say where notes go.

import { get, latestOnly, post } from "../api.js";
import { fill, h, whenChanged } from "../dom.js";
import { t } from "../language.js";
import { ruleNotice } from "../runs/parts.js";
import { button, dialog, empty, notice, section } from "../widgets.js";

export function rulesTab() {
  const list = h(".stack");
  const sentence = h("input.grows", { required: true, "aria-label": t("A new rule"), placeholder: t("Invoices go to the Finance folder") });

  /** It shows first how the sentence was understood. */
  async function onsubmit(event) {
    event.preventDefault();
    const asked = { sentence: sentence.value };
    const { rules, remarks, matches, is_new: isNew } = await post("/library/rules", { ...asked, dry_run: true });
    const body = [
      rules.map((rule) => h("blockquote", rule.description)),
      !isNew && h("p", t("You have this rule already.")),
      remarks.map((remark) => notice("warn", remark)),
      matches.length > 0 && section(t("In the inbox now"), h("ul.lines", matches.map((each) => h("li", h("b", each.file), each.reason)))),
    ];
    const submit = () => post("/library/rules", asked).then(() => ((sentence.value = ""), refresh()));
    dialog({ title: t("Add this rule?"), body, confirm: isNew && t("Add"), submit });
  }

  function remove({ number, rule, description }) {
    const submit = () => post("/library/rules/remove", { number, rule }).then(refresh);
    dialog({ title: t("Remove this rule?"), body: [h("blockquote", description), h("p.muted", t("Notes that it has filed stay where they are."))], confirm: t("Remove"), kind: "danger", submit });
  }

  const row = (rule) =>
    h("li", h("span.muted", rule.number), h("span.outcome", rule.name && h("b", rule.name), h("span", rule.description), rule.problem && notice("warn", rule.problem)), button(t("Remove"), () => remove(rule), { kind: "small", "data-key": `remove ${rule.number}` }));
  const draw = whenChanged((found) => {
    const lists = [[t("Ignored"), found.ignore], [t("Never filed into"), found.never_file_into], [t("Tags that hold a note in the inbox"), found.hold_tags]];
    const others = lists.filter(([, entries]) => entries.length).map(([title, entries]) => section(title, h(".actions", entries.map((each) => h("code", each)))));
    const rules = found.rules.length ? h("ul.receipts.rules", found.rules.map(row)) : h(".card", empty("library", t("No rules yet"), t("Without one, a note goes where the notes like it are.")));
    fill(list, found.notices.map(ruleNotice), rules, others, found.file && h("p.muted", t("To change any of this by hand: {}", found.file)));
  });
  const refresh = latestOnly(() => get("/library/rules"), draw);
  return { element: h(".stack", h("form.actions", { onsubmit }, sentence, h("button.button", t("Add a rule"))), list), refresh };
}
