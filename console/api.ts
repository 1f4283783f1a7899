// Calls to the bridge. The token lives in this tab's storage, and travels only in a header.

const TOKEN_KEY = "deerbridge-token";

/** Sends `change` when the token is set or dropped. */
export const session = new EventTarget();

export function isSignedIn(): boolean {
  return sessionStorage.getItem(TOKEN_KEY) !== null;
}

export async function signIn(token: string): Promise<void> {
  // A header can hold nothing else, and `fetch` would quote the token in its complaint.
  if (!/^[ -~]+$/.test(token)) throw new Error("A token has only ASCII characters. Check what you pasted.");
  await request("health", {}, token);
  sessionStorage.setItem(TOKEN_KEY, token);
  session.dispatchEvent(new Event("change"));
}

export function signOut(): void {
  sessionStorage.removeItem(TOKEN_KEY);
  session.dispatchEvent(new Event("change"));
}

export class NotFound extends Error {}

/**
 * A path starts at the console's routes, or with a slash at the bridge's root, wherever a proxy has put that.
 * Rejects with an error whose message can be shown as it is.
 */
export async function request(
  path: string,
  init: RequestInit = {},
  token = sessionStorage.getItem(TOKEN_KEY),
): Promise<Response> {
  const url = path.startsWith("/") ? `..${path}` : `api/${path}`;
  const headers = { authorization: `Bearer ${token}` };
  const response = await fetch(url, { ...init, headers }).catch((cause: unknown) => {
    throw new Error("The bridge does not answer. Check that it is running.", { cause });
  });
  if (response.ok) return response;
  if (response.status === 401) {
    signOut();
    throw new Error("The bridge refused this token. Use the one in http.token.");
  }
  const { detail } = await response.json().catch(() => ({}));
  const message = typeof detail === "string" ? detail : `The bridge answered with status ${response.status}.`;
  throw response.status === 404 ? new NotFound(message) : new Error(message);
}

export function post(path: string, body?: BodyInit): Promise<Response> {
  return request(path, { method: "POST", body });
}
