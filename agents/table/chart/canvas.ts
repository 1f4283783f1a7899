import { BUNDLED, CJK, readCjkFont } from "./fonts.ts";

export interface Box {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

interface TextStyle {
  readonly size?: number;
  readonly anchor?: "start" | "middle" | "end";
  readonly color?: string;
  /** A longer text is cut to this width. */
  readonly width?: number;
  /** Reads upwards. */
  readonly isTurned?: boolean;
}

export const COLORS = { ink: "#1f2933", muted: "#52606d", grid: "#e0e4e8", data: "#2f6db5" };
const TEXT_SIZE = 15;

/** Collects the elements of an SVG picture. */
export class Canvas {
  readonly elements: string[] = [];
  /** The texts that no font here can draw. Each is drawn as its number in this list, from [1]. */
  readonly undrawn: string[] = [];
  cjkFont?: Buffer;

  rect({ left, top, right, bottom }: Box, color: string): void {
    this.elements.push(`<path d="M${left} ${top}H${right}V${bottom}H${left}z" fill="${color}"/>`);
  }

  /** A step of no length, such as `M1 1h0`, draws a dot. */
  stroke(path: string, color: string, width = 1): void {
    const style = `fill="none" stroke="${color}" stroke-width="${width}" stroke-linecap="round" stroke-linejoin="round"`;
    if (path !== "") this.elements.push(`<path d="${path}" ${style}/>`);
  }

  /** `y` is the middle of the letters. */
  text(text: string, x: number, y: number, style: TextStyle = {}): void {
    const { size = TEXT_SIZE, anchor = "start", color = COLORS.muted, width = 900, isTurned } = style;
    const safe = cut(this.#drawable(text), size, width).replace(/[<>&]/g, (sign) => `&#${sign.charCodeAt(0)};`);
    const place = `transform="translate(${x} ${y}) rotate(${isTurned ? -90 : 0})" y="${0.35 * size}"`;
    this.elements.push(`<text ${place} font-size="${size}" text-anchor="${anchor}" fill="${color}">${safe}</text>`);
  }

  #drawable(original: string): string {
    const text = original
      .normalize()
      .replace(/[\s\p{C}]+/gu, " ")
      .slice(0, 200);
    if (BUNDLED.test(text)) return text;
    if (BUNDLED.test(text.replace(CJK, ""))) {
      this.cjkFont ??= readCjkFont();
      if (this.cjkFont) return text;
    }
    if (!this.undrawn.includes(text)) this.undrawn.push(text);
    return `[${this.undrawn.indexOf(text) + 1}]`;
  }
}

/** A little more than the text's width in DejaVu Sans. */
export function measure(text: string, size = TEXT_SIZE): number {
  let ems = 0;
  for (const character of text) {
    if (/[mwMW@%…—жмфшщыюЖМФШЩЫЮ\u2e80-\u{3ffff}]/u.test(character)) ems += 1.04;
    else if (/[ijlftrI .,:;'|!()-]/.test(character)) ems += 0.39;
    else ems += /\p{Lu}/u.test(character) ? 0.77 : 0.65;
  }
  return ems * size;
}

function cut(text: string, size: number, width: number): string {
  if (measure(text, size) <= width) return text;
  const characters = [...text];
  while (characters.length > 0 && measure(`${characters.join("")}…`, size) > width) characters.pop();
  return `${characters.join("")}…`;
}
