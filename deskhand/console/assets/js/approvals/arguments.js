// A call's arguments: shown with where each value came from, or edited in a form made from the tool's schema.

import { h } from "../dom.js";
import { asText, inBrief } from "../format.js";
import { icon } from "../icons.js";
import { t } from "../language.js";
import { traceOf } from "../runs/parts.js";
import { field } from "../widgets.js";
import { folderField } from "./folders.js";

export function argumentList({ args, origins }) {
  const rows = Object.entries(args).map(([name, value]) =>
    h("div", h("dt", name), h("dd", h("span.value", inBrief(value)), origin(origins[name]))),
  );
  return rows.length ? h("dl.arguments", rows) : h("p.muted", t("It takes no arguments."));
}

function origin({ source, tool, action, quote, by, before }) {
  if (source === "playbook") return null;
  if (source === "edit") return h("span.origin.warn", icon("edit"), before === null ? t("Added by {}", by) : t("Changed by {} from {}", by, inBrief(before)));
  if (source === "choice") return h("span.origin.good", icon("user"), t("Chosen by {}", by));
  if (source === "staff") return h("span.origin.info", { title: quote }, icon("user"), t("From {} (staff)", by));
  if (source === "user") return h("span.origin.good", { title: quote }, icon("user"), t("From the user"));
  if (source === "nowhere") {
    const title = t("This value is in no message from the user and in no tool's result.");
    return h("span.origin.warn", { title }, icon("alert"), t("From nowhere"));
  }
  const href = action && traceOf(action);
  return h(href ? "a.origin.info" : "span.origin.info", { href, title: quote }, icon("tool"), t("From {}", tool));
}

/** Returns the fields, and a function that gives the arguments that were changed. `folders` are those for a note. */
export function editor({ args, schema }, folders) {
  const properties = { ...Object.fromEntries(Object.keys(args).map((name) => [name, {}])), ...schema.properties };
  const fields = Object.entries(properties).map(([name, declared]) => {
    const property = resolved(declared, schema);
    const folder = folders && name === "topic" && folderField(args.topic, folders);
    const { input, read } = folder ? { input: folder.input, read: () => folder.input.value.trim() } : controlFor(property, args[name] ?? property.default);
    const raw = () => (input.type === "checkbox" ? input.checked : input.value);
    const required = schema.required?.includes(name);
    const label = field([h("code", name), required && h("small.muted", t("required"))], input, !folder && property.description);
    const element = folder ? h(".part", label, folder.below) : label;
    return { name, element, read, raw, first: raw() };
  });
  const changes = () => {
    const touched = fields.filter(({ raw, first }) => raw() !== first);
    return Object.fromEntries(touched.map(({ name, read }) => [name, valueOf(name, read)]));
  };
  return { elements: fields.map(({ element }) => element), changes };
}

function valueOf(name, read) {
  try {
    return read();
  } catch {
    throw new Error(t("{} is not valid JSON.", name));
  }
}

/** Follows a $ref, and reads "this or null" as this. */
function resolved(property, schema) {
  if (property.$ref) {
    const { $ref, ...rest } = property;
    return { ...$ref.split("/").slice(1).reduce((at, key) => at?.[key], schema), ...rest };
  }
  const kinds = property.anyOf ?? (Array.isArray(property.type) ? property.type.map((type) => ({ type })) : null);
  const real = kinds?.filter((each) => each.type !== "null");
  if (real?.length !== 1) return property;
  return { ...property, ...resolved(real[0], schema), nullable: real.length < kinds.length };
}

function controlFor(property, value) {
  const made = (input, read) => ({ input, read: () => read(input) });
  const text = (input) => (input.value === "" && property.nullable ? null : input.value);
  if (property.enum) {
    const choices = property.enum.includes(value) ? property.enum : [null, ...property.enum];
    const options = choices.map((each, at) => h("option", { value: String(at) }, each === null ? "" : asText(each)));
    return made(h("select", { value: String(Math.max(choices.indexOf(value), 0)) }, options), (input) => choices[input.value]);
  }
  if (property.type === "boolean") return made(h("input", { type: "checkbox", checked: value }), (input) => input.checked);
  if (property.type === "number" || property.type === "integer") {
    const limits = { min: property.minimum, max: property.maximum, step: property.type === "number" ? "any" : 1 };
    return made(h("input", { type: "number", value, ...limits }), (input) => (input.value === "" ? null : input.valueAsNumber));
  }
  if (property.type === "string" && (value?.length > 70 || value?.includes?.("\n"))) return made(h("textarea", { value, rows: 4 }), text);
  if (property.type === "string") return made(h("input", { value, autocomplete: "off" }), text);
  if (property.type === "array" && property.items?.type === "string" && !value?.some?.((each) => each.includes("\n"))) {
    const lines = h("textarea", { value: (value ?? []).join("\n"), rows: 3, placeholder: t("One a line") });
    return made(lines, (input) => input.value.split("\n").map((line) => line.trim()).filter(Boolean));
  }
  const json = h("textarea.mono", { value: JSON.stringify(value, null, 2), rows: 5, placeholder: "JSON" });
  return made(json, (input) => JSON.parse(input.value || "null"));
}
