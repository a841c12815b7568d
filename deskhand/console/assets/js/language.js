// English is written in place, and zh.json gives its Chinese. The server renders its own messages.

export const language = localStorage.getItem("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");
export const locale = language === "zh" ? "zh-CN" : navigator.language.startsWith("en") ? navigator.language : "en";

const catalogue = language === "zh" ? await (await fetch("/assets/zh.json")).json() : {};

export function switchLanguage() {
  localStorage.setItem("language", language === "zh" ? "en" : "zh");
  location.reload();
}

/** Each {} takes the next value. */
export const t = (text, ...values) => (catalogue[text] || text).replace(/\{\}/g, () => values.shift());
