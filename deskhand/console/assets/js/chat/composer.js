// The box in which a message is written.

import { h } from "../dom.js";

/** `send` gets the text, which stays in the box if it throws. `maySend` can hold a message back. */
export function composer({ label, placeholder, controls, send, maySend = () => true }) {
  const input = h("textarea", { rows: 2, "aria-label": label, placeholder, onkeydown });
  let sent = Promise.resolve(); // Each waits for the one before, so that they arrive in order.

  function onkeydown(event) {
    // Enter also picks a candidate in a Chinese input method.
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing && event.keyCode !== 229) onsubmit(event);
  }

  async function onsubmit(event) {
    event.preventDefault();
    const text = input.value;
    if (!text.trim() || !maySend()) return;
    input.value = "";
    const sending = sent.then(() => send(text));
    sent = sending.catch(() => (input.value = [text, input.value].filter(Boolean).join("\n")));
    await sending;
  }

  return { element: h("form.composer.card", { onsubmit }, input, h(".actions", controls)), input };
}
