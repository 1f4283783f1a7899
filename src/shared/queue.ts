export type Queue = <T>(step: () => Promise<T>) => Promise<T>;

/** Runs steps one at a time, in order. One that fails does not hold up the next. */
export function createQueue(): Queue {
  let last: Promise<unknown> = Promise.resolve();
  return (step) => {
    const result = last.then(step);
    last = result.catch(() => undefined);
    return result;
  };
}
