import type { Message } from "grammy/types";
import type { Attachment } from "../../../src/contract/incoming.ts";

interface TelegramFile {
  readonly file_id: string;
  readonly file_name?: string;
  readonly mime_type?: string;
  readonly file_size?: number;
}

/** A message has at most one file. One with no name is named after its message, so that an album's parts differ. */
export function attachmentsOf(message: Message): Attachment[] {
  const largestPhoto = message.photo?.toSorted((a, b) => a.width * a.height - b.width * b.height).at(-1);
  const kinds: [file: TelegramFile | undefined, stem: string, extension: string, mediaType?: string][] = [
    [message.animation, "animation", ".mp4", "video/mp4"],
    [message.document, "file", ""],
    [largestPhoto, "photo", ".jpg", "image/jpeg"],
    [message.voice, "voice", ".ogg", "audio/ogg"],
    [message.audio, "audio", ".mp3", "audio/mpeg"],
    [message.video ?? message.video_note, "video", ".mp4", "video/mp4"],
  ];
  for (const [file, stem, extension, usualType] of kinds) {
    if (!file) continue;
    const name = file.file_name || `${stem}-${message.message_id}${extension}`;
    return [{ ref: file.file_id, name, mediaType: file.mime_type ?? usualType, bytes: file.file_size }];
  }
  return [];
}

/** A few words for content that is neither text nor a file. Empty for a service message. */
export function describe({ sticker, venue, location, contact, poll, dice, story, checklist }: Message): string {
  if (sticker) return sticker.emoji ? `[Sticker: ${sticker.emoji}]` : "[Sticker]";
  if (venue) return `[Place: ${venue.title}, ${venue.address}]`;
  if (location) return `[Location: ${location.latitude}, ${location.longitude}]`;
  if (contact) {
    return `[Contact: ${[contact.first_name, contact.last_name].filter(Boolean).join(" ")}, ${contact.phone_number}]`;
  }
  if (poll) return `[Poll: ${poll.question} (${poll.options.map(({ text }) => text).join(" / ")})]`;
  if (checklist) return `[Checklist: ${checklist.title} (${checklist.tasks.map(({ text }) => text).join(" / ")})]`;
  if (dice) return `[Dice: ${dice.emoji} ${dice.value}]`;
  return story ? "[Story]" : "";
}
