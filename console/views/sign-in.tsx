import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { signIn } from "../api.ts";
import { useAction } from "../hooks.ts";
import { Problem } from "../parts/common.tsx";

export function SignIn(): VNode {
  const field = useRef<HTMLInputElement>(null);
  const action = useAction();
  useEffect(() => {
    document.title = "Sign in · deerbridge";
    field.current?.focus();
  }, []);

  function submit(event: Event): void {
    event.preventDefault();
    action.run(() => signIn(field.current?.value.trim() ?? ""));
  }

  // The field has no name, so that no submission could put the token in a URL.
  return (
    <main class="sign-in">
      <form class="card" onSubmit={submit}>
        <img src="icon.svg" alt="" width={44} height={44} />
        <h1>deerbridge</h1>
        <label for="token">Token</label>
        <input
          id="token"
          ref={field}
          type="password"
          required
          autocomplete="current-password"
          aria-describedby="hint"
        />
        <small id="hint">
          The value of <code>http.token</code> in your config. Only this tab keeps it.
        </small>
        <Problem text={action.error} />
        <button type="submit" class="primary" aria-disabled={action.isBusy}>
          Sign in
        </button>
      </form>
    </main>
  );
}
