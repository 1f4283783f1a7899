// Dates become milliseconds since 1970. A time with an offset moves to UTC, and any other stays as it is written.
import type { Cell } from "./source.ts";

const MONTHS = [
  "jan янв",
  "feb фев",
  "mar mär мар",
  "apr апр",
  "may mai мая май",
  "jun июн",
  "jul июл",
  "aug авг",
  "sep сен",
  "oct okt окт",
  "nov ноя",
  "dec dez дек",
];
const TIME =
  /(?:T|,?\s+(?:at )?)(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))?\s*(?:([ap])\.?m\.?)?\s*(?:Z|UTC|GMT)?(?:([-+])(\d\d):?(\d\d)?)?$/i;
const YEAR_FIRST = /^(\d{4})(?:[-/.年]\s?(\d\d?)[-/.月]\s?(\d\d?)[日.]?|[-年](\d\d?)月?)$/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)$/;
const NAMED_MONTH =
  /^(?:\p{L}{3,9},? )??(?:(\d\d?)(?:st|nd|rd|th|\.)?[- ](\p{L}{3,9})\.?|(\p{L}{3,9})\.? (\d\d?)(?:st|nd|rd|th)?),?[- ](\d{4}|\d\d)(?: ?г\.?)?$/u;
const PLAIN_ISO = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d:\d\d(?:\.\d{3})?Z?)?$/;
export const DAY_MS = 86_400_000;

/** NaN if the cell is no date. `dayFirst` decides 01/02/2024. */
export function parseDate(cell: Cell, dayFirst: boolean): number {
  if (typeof cell === "number" || cell.length > 60) return Number.NaN;
  if (PLAIN_ISO.test(cell)) return parsePlainIso(cell);
  const text = cell.replace(/\s+/g, " ");
  const time = TIME.exec(text);
  const dayMs = parseDay(time ? text.slice(0, time.index) : text, dayFirst);
  if (!time) return dayMs;
  const [, hours, minutes, seconds = "0", half, sign, zoneHours = 0, zoneMinutes = 0] = time;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours);
  const offsetMinutes = (sign === "-" ? -1 : 1) * (60 * Number(zoneHours) + Number(zoneMinutes));
  return dayMs + toTimeMs(hour, Number(minutes), Number(seconds.replace(",", "."))) - 60_000 * offsetMinutes;
}

/** 20240131, a spreadsheet's day number, or Unix time in seconds or milliseconds. Only a column's name can tell these from other numbers. */
export function parsePackedDate(cell: Cell): number {
  const value = Number(cell);
  if (value > 30_000 && value < 55_000) return Date.UTC(1899, 11, 30) + 1000 * Math.round(value * 86_400);
  if (value > 19e6 && value < 22e6) return toDayMs(Math.floor(value / 1e4), Math.floor(value / 100) % 100, value % 100);
  if (value > 5e8 && value < 4e9) return Math.round(value * 1000);
  return value > 5e11 && value < 4e12 ? value : Number.NaN;
}

function parsePlainIso(text: string): number {
  const dayMs = toDayMs(100 * pairAt(text, 0) + pairAt(text, 2), pairAt(text, 5), pairAt(text, 8));
  if (text.length === 10) return dayMs;
  const ms = text.length > 20 ? Number(text.slice(20, 23)) : 0;
  return dayMs + toTimeMs(pairAt(text, 11), pairAt(text, 14), pairAt(text, 17)) + ms;
}

function pairAt(text: string, at: number): number {
  return 10 * (text.charCodeAt(at) - 48) + text.charCodeAt(at + 1) - 48;
}

function parseDay(text: string, dayFirst: boolean): number {
  const iso = YEAR_FIRST.exec(text);
  if (iso) return toDayMs(Number(iso[1]), Number(iso[2] ?? iso[4]), Number(iso[3] ?? 1));
  const local = YEAR_LAST.exec(text);
  if (local) return toDayMs(toYear(local[4]), Number(local[dayFirst ? 3 : 1]), Number(local[dayFirst ? 1 : 3]));
  const named = NAMED_MONTH.exec(text.toLowerCase());
  if (!named) return Number.NaN;
  const month = MONTHS.findIndex((names) => names.includes((named[2] ?? named[3] ?? "").slice(0, 3))) + 1;
  return toDayMs(toYear(named[5]), month, Number(named[1] ?? named[4]));
}

/** Two digits mean 1969 to 2068, as in POSIX. */
function toYear(digits = ""): number {
  return Number(digits) + (digits.length > 2 ? 0 : Number(digits) < 69 ? 2000 : 1900);
}

/** Neighbouring rows mostly share a month, and Date.UTC is slow. */
let lastMonth = { year: 0, month: 0, startMs: 0, days: 0 };

function toDayMs(year: number, month: number, day: number): number {
  if (year < 100 || month < 1 || month > 12) return Number.NaN;
  if (year !== lastMonth.year || month !== lastMonth.month) {
    const startMs = Date.UTC(year, month - 1);
    lastMonth = { year, month, startMs, days: (Date.UTC(year, month) - startMs) / DAY_MS };
  }
  return day >= 1 && day <= lastMonth.days ? lastMonth.startMs + (day - 1) * DAY_MS : Number.NaN;
}

function toTimeMs(hour: number, minute: number, second: number): number {
  return hour > 24 || minute > 59 || second >= 61
    ? Number.NaN
    : Math.round(1000 * (3600 * hour + 60 * minute + second));
}
