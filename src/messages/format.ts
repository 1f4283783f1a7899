/** Such as `812 B`, `34 KB` or `1.5 MB`. */
export function size(bytes: number): string {
  const units = ["B", "KB", "MB", "GB"];
  const step = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  const amount = bytes / 1024 ** step;
  return `${Number(amount.toFixed(amount < 100 ? 1 : 0))} ${units[step]}`;
}

/** Such as `7 s` or `2 min 5 s`. */
export function duration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const parts = [
    [Math.floor(seconds / 86_400), "d"],
    [Math.floor(seconds / 3600) % 24, "h"],
    [Math.floor(seconds / 60) % 60, "min"],
    [seconds % 60, "s"],
  ];
  return (
    parts
      .filter(([amount]) => amount !== 0)
      .map((part) => part.join(" "))
      .join(" ") || "0 s"
  );
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join("\n");
}

/** Cuts text that someone else wrote to a length that suits a notice. */
export function clip(text: string, length: number): string {
  const characters = [...text.slice(0, length * 2 + 1)];
  return characters.length > length ? `${characters.slice(0, length - 1).join("")}…` : text;
}
