/** Makes any text safe inside one line of Markdown. */
export function escapeMarkdown(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim()
    .replace(/[\\`*_~[\]<>&|#]|^[-+=]|(?<=^\d+)[.)]/g, "\\$&");
}
