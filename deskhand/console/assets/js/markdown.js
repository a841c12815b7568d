// Draws the tree that the server parsed from Markdown. Only these tags can come of it, and no text becomes markup.

import { withQuery } from "./address.js";
import { getFile } from "./api.js";
import { h } from "./dom.js";

const PLAIN = new Set(["p", "br", "hr", "em", "strong", "s", "code", "blockquote", "ul", "li", "thead", "tbody", "tr", "th", "td"]);
const HEADINGS = { h1: "h3", h2: "h4", h3: "h5", h4: "h6", h5: "h6", h6: "h6" }; // Below the page's own.

export const noteAddress = (name) => withQuery("#/library/note", { name });

export const markdown = (tree) => h(".markdown", tree.map(node));

function node(given) {
  if (typeof given === "string") return given;
  const [tag, attributes, ...rest] = given;
  const children = rest.map(node);
  switch (tag) {
    case "web":
      return h("a", { href: attributes.href, title: attributes.href, target: "_blank", rel: "noopener noreferrer" }, children);
    case "note":
      return h("a", { href: noteAddress(attributes.file) }, children);
    case "picture":
      return picture(attributes.file, h("span", children).textContent);
    case "ol":
      return h("ol", { start: attributes.start }, children);
    case "pre":
      return h("pre.text.mono", children);
    case "table":
      return h(".scrolls", { tabindex: 0 }, h("table", children));
    default:
      return h(HEADINGS[tag] ?? (PLAIN.has(tag) ? tag : "span"), children);
  }
}

function picture(name, alt) {
  const image = h("img", { alt });
  getFile("/library/picture", { name }).then((src) => (image.src = src), () => image.replaceWith(alt));
  return image;
}

/** A note's properties and text. */
export const noteText = ({ properties, body }) => [properties && h("pre.text.mono.properties", properties), markdown(body)];
