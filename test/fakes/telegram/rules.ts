// What Telegram refuses. The numbers are written out here, so that a wrong one in the adapter cannot pass.
import type { BotCommand, InlineKeyboardMarkup, MessageEntity, ResponseParameters } from "grammy/types";

export const MB = 1024 * 1024;

export class ApiError extends Error {
  readonly status: number;
  readonly parameters: ResponseParameters | undefined;

  constructor(status: number, description: string, parameters?: ResponseParameters) {
    super(description);
    this.status = status;
    this.parameters = parameters;
  }
}

export function refuse(reason: string, parameters?: ResponseParameters): never {
  throw new ApiError(400, `Bad Request: ${reason}`, parameters);
}

export interface Button {
  readonly label: string;
  readonly data: string;
}

const ENTITY_TYPES =
  /^(bold|italic|underline|strikethrough|spoiler|code|pre|(expandable_)?blockquote|text_link|text_mention|mention|url|bot_command)$/;

/** Returns the entities that take effect. */
export function checkText(text: string, entities: readonly MessageEntity[]): MessageEntity[] {
  if (text.trim() === "") refuse("message text is empty");
  if (/\p{Surrogate}/u.test(text)) refuse("strings must be encoded in UTF-8");
  if (text.length > 4096 && [...text].length > 4096) refuse("message is too long");
  for (const entity of entities) checkEntity(text, entity);
  return entities.slice(0, 100);
}

function checkEntity(text: string, entity: MessageEntity): void {
  const { type, offset, length } = entity;
  if (!ENTITY_TYPES.test(type)) refuse("can't parse MessageEntity: Unsupported type specified");
  if (!(offset >= 0 && length > 0 && offset + length <= text.length)) {
    refuse(`can't parse entities: entity beginning at UTF-16 offset ${offset} ends after the end of the text`);
  }
  if ([offset, offset + length].some((index) => /[\uDC00-\uDFFF]/.test(text.charAt(index)))) {
    refuse(`can't parse entities: entity at UTF-16 offset ${offset} is in a middle of a UTF-16 symbol`);
  }
  if (entity.type === "text_link" && !/^(https?:\/\/[^/\s]+\.[^/\s]+|tg:\/\/)/.test(entity.url)) {
    refuse(`entity URL '${entity.url}' is invalid: Wrong HTTP URL`);
  }
}

export function checkButtons(markup: InlineKeyboardMarkup | undefined): Button[] {
  const buttons = markup?.inline_keyboard.flat() ?? [];
  if (buttons.length > 100) refuse("reply markup is too long");
  return buttons.map((button) => {
    if (!button.text || !("callback_data" in button)) refuse("text buttons are unallowed in the inline keyboard");
    if (/\p{Surrogate}/u.test(button.text)) refuse("inline keyboard button text must be encoded in UTF-8");
    if (!button.callback_data || Buffer.byteLength(button.callback_data) > 64) refuse("BUTTON_DATA_INVALID");
    return { label: button.text, data: button.callback_data };
  });
}

export function checkCommands(commands: readonly BotCommand[]): void {
  if (commands.length > 100) refuse("BOT_COMMANDS_TOO_MUCH");
  for (const { command, description } of commands) {
    if (!/^[a-z0-9_]{1,32}$/.test(command)) refuse("BOT_COMMAND_INVALID");
    if (!description.trim() || [...description].length > 256) refuse("BOT_COMMAND_DESCRIPTION_INVALID");
  }
}

export function checkDocument(bytes: Buffer): void {
  if (bytes.length === 0) refuse("file must be non-empty");
  if (bytes.length > 50 * MB) throw new ApiError(413, "Request Entity Too Large");
}

export function checkPhoto(bytes: Buffer): void {
  checkDocument(bytes);
  if (bytes.length > 10 * MB) refuse(`file of size ${bytes.length} bytes is too big for a photo`);
  const [width, height] = imageSize(bytes) ?? refuse("IMAGE_PROCESS_FAILED");
  if (width + height > 10_000 || width > 20 * height || height > 20 * width) refuse("PHOTO_INVALID_DIMENSIONS");
}

function imageSize(bytes: Buffer): [number, number] | undefined {
  if (bytes.length < 24) return undefined;
  if (bytes.toString("latin1", 0, 4) === "\x89PNG") return [bytes.readUInt32BE(16), bytes.readUInt32BE(20)];
  if (bytes.readUInt16BE(0) !== 0xffd8) return undefined;
  for (let at = 2; at + 9 <= bytes.length; at += 2 + bytes.readUInt16BE(at + 2)) {
    const marker = bytes.readUInt16BE(at);
    if (marker >= 0xffc0 && marker <= 0xffc2) return [bytes.readUInt16BE(at + 7), bytes.readUInt16BE(at + 5)];
  }
  return undefined;
}

/** The mentions and commands that Telegram finds by itself, outside code and links. */
export function detectEntities(text: string, given: readonly MessageEntity[] = []): MessageEntity[] {
  const opaque = given.filter(({ type }) => type === "code" || type === "pre" || type === "text_link");
  return [...text.matchAll(/(?<![\p{L}\p{N}_])@\w{2,32}\b|(?<![\p{L}\p{N}_/<>])\/\w{1,64}(@\w{3,32})?(?![\w/<>])/gu)]
    .map(({ 0: found, index: offset }): MessageEntity => {
      return { type: found.startsWith("@") ? "mention" : "bot_command", offset, length: found.length };
    })
    .filter(
      (found) => !opaque.some((e) => e.offset < found.offset + found.length && found.offset < e.offset + e.length),
    );
}
