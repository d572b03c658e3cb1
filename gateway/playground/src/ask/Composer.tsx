import { useEffect, useRef, useState } from "preact/hooks";
import { useWorkspace } from "../shell/workspace";
import { Icon, IconButton } from "../ui/Icon";
import type { Chat } from "./chat";

/** Safari ends the composition before it sends the key, and marks that key with code 229 alone. */
function isComposing(event: KeyboardEvent): boolean {
  // eslint-disable-next-line @typescript-eslint/no-deprecated
  return event.isComposing || event.keyCode === 229;
}

export function Composer({ chat, shown, onAsk }: { chat: Chat; shown: boolean; onAsk: (text: string) => void }) {
  const { subject, setSubject } = useWorkspace();
  const [draft, setDraft] = useState("");
  const input = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    if (shown) {
      input.current?.focus();
    }
  }, [shown, chat, chat.turns.length]);

  const submit = (event: Event) => {
    event.preventDefault();
    if (draft.trim() && !chat.isBusy) {
      onAsk(draft.trim());
      setDraft("");
    }
  };
  const onKeyDown = (event: KeyboardEvent) => {
    if (isComposing(event)) {
      return;
    }
    if (event.key === "Enter" && !event.shiftKey) {
      submit(event);
    } else if (event.key === "Escape") {
      chat.stop();
    }
  };
  const invitation = chat.turns.length > 0 ? "Ask a follow-up, or something new" : "Ask in English or 한국어";

  return (
    <form class="card composer" onSubmit={submit}>
      {subject && (
        <span class="chip">
          “This” means {subject.label}
          <IconButton icon="close" label="Remove the context" onClick={() => setSubject(null)} />
        </span>
      )}
      <textarea
        ref={input}
        rows={1}
        aria-label="Question"
        placeholder={subject ? "Say “this” or “these” in your question" : invitation}
        value={draft}
        onInput={({ currentTarget }) => setDraft(currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {chat.isBusy ? (
        <button
          key="stop"
          type="button"
          class="button square"
          aria-label="Stop"
          title="Stop (Esc)"
          onClick={() => chat.stop()}
        >
          <Icon name="stop" />
        </button>
      ) : (
        <button
          key="send"
          class="button primary square"
          aria-label="Send"
          title="Send (Enter)"
          disabled={!draft.trim()}
        >
          <Icon name="send" />
        </button>
      )}
    </form>
  );
}
