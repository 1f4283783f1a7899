import type { VNode } from "preact";
import { useRef, useState } from "preact/hooks";
import { useAction } from "../hooks.ts";
import { Problem } from "../parts/common.tsx";
import { Icon } from "../parts/icon.tsx";

interface ComposerProps {
  /** Given while there is something to stop. */
  onStop?(): Promise<unknown>;
  onSend(text: string, files: readonly File[]): Promise<void>;
}

/** What was typed stays until the bridge has stored it. */
export function Composer({ onStop, onSend }: ComposerProps): VNode {
  const [text, setText] = useState("");
  const [files, setFiles] = useState<readonly File[]>([]);
  const picker = useRef<HTMLInputElement>(null);
  const action = useAction();
  const isBlank = text.trim() === "" && files.length === 0;

  function submit(event: Event): void {
    event.preventDefault();
    if (isBlank) return;
    action.run(async () => {
      await onSend(text, files);
      setText((now) => (now.startsWith(text) ? now.slice(text.length) : now));
      setFiles((now) => now.filter((file) => !files.includes(file)));
    });
  }

  function attach(event: Event, added: FileList | null | undefined): void {
    if (!added?.length) return;
    event.preventDefault();
    setFiles([...files, ...added]);
    if (picker.current) picker.current.value = "";
  }

  return (
    <form
      class="composer"
      onSubmit={submit}
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => attach(event, event.dataTransfer?.files)}
    >
      <Problem text={action.error} />
      <div class="buttons">
        {files.map((file) => (
          <button key={file} type="button" class="file" onClick={() => setFiles(files.filter((one) => one !== file))}>
            <span class="unseen">Remove </span>
            <bdi>{file.name}</bdi>
            <Icon name="close" />
          </button>
        ))}
      </div>
      <div class="field">
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={(event) => attach(event, event.currentTarget.files)}
        />
        <button
          type="button"
          class="quiet"
          aria-label="Attach files"
          title="Attach files"
          onClick={() => picker.current?.click()}
        >
          <Icon name="plus" />
        </button>
        <textarea
          aria-label="Message"
          placeholder="Write a message, or /help"
          dir="auto"
          rows={1}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
          onPaste={(event) => event.clipboardData?.getData("text") || attach(event, event.clipboardData?.files)}
          onKeyDown={(event) => event.key === "Enter" && !event.shiftKey && !event.isComposing && submit(event)}
        />
        {onStop && (
          <button type="button" onClick={() => action.run(() => onStop().then(focusComposer))}>
            Stop
          </button>
        )}
        <button type="submit" class="primary" aria-label="Send" title="Send" aria-disabled={isBlank || action.isBusy}>
          <Icon name="send" />
        </button>
      </div>
    </form>
  );
}

/** On a touch screen that would raise the keyboard unasked. */
export function focusComposer(): void {
  if (!matchMedia("(pointer: coarse)").matches) document.querySelector<HTMLElement>(".composer textarea")?.focus();
}
