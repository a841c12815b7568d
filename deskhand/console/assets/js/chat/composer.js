// The box in which a message is written.

import { h } from "../dom.js";

/** `send` gets the text, which stays in the box if it throws. `maySend` can hold a message back. */
export function composer({ label, placeholder, controls, send, maySend = () => true }) {
  const input = h("textarea", { rows: 2, "aria-label": label, placeholder, onkeydown });
  let isSending = false;

  function onkeydown(event) {
    // Enter also picks a candidate in a Chinese input method.
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== 229) onsubmit(event);
  }

  async function onsubmit(event) {
    event.preventDefault();
    const text = input.value;
    if (!text.trim() || isSending || !maySend()) return;
    [isSending, input.value] = [true, ""];
    try {
      await send(text);
    } catch (error) {
      input.value = [text, input.value].filter(Boolean).join("\n");
      throw error;
    } finally {
      isSending = false;
    }
  }

  return { element: h("form.composer.card", { onsubmit }, input, h(".actions", controls)), input };
}
