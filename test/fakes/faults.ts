export type Fault =
  | { readonly type: "rate-limit"; readonly seconds: number }
  /** The platform's own kind of error answer. */
  | { readonly type: "error"; readonly status: number; readonly description?: string }
  /** A proxy's HTML page, with status 502. */
  | { readonly type: "bad-gateway" }
  /** Takes the request, does nothing and never answers. */
  | { readonly type: "hang" }
  /** Closes the connection before or after doing what was asked. */
  | { readonly type: "drop"; readonly when: "before" | "after" };

/** The faults that wait for each method, in the order that they were added. */
export class Faults {
  readonly #planned = new Map<string, { fault: Fault; times: number }[]>();

  add(method: string, fault: Fault, times: number): void {
    const queue = this.#planned.get(method) ?? [];
    if (times > 0) queue.push({ fault, times });
    this.#planned.set(method, queue);
  }

  take(method: string): Fault | undefined {
    const queue = this.#planned.get(method);
    const next = queue?.[0];
    if (next && --next.times === 0) queue.shift();
    return next?.fault;
  }

  clear(): void {
    this.#planned.clear();
  }
}
