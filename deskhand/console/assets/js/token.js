// Who is signed in. A tab keeps its own token, so a sign-in in another never changes whom this one acts as.

let own = sessionStorage.getItem("token") ?? localStorage.getItem("token") ?? "";
if (own) sessionStorage.setItem("token", own);

const tabs = new BroadcastChannel("sign-out");
tabs.onmessage = ({ data }) => data === own && leave();

function leave() {
  sessionStorage.setItem("token", ""); // Not removed, or it would come back as whoever signed in last.
  location.reload();
}

export const token = () => own;

/** New tabs start with it too. */
export function signInWith(value) {
  for (const storage of [sessionStorage, localStorage]) storage.setItem("token", (own = value));
}

/** In every tab that has this token. */
export function signOut() {
  if (localStorage.getItem("token") === own) localStorage.removeItem("token");
  tabs.postMessage(own);
  leave();
}
