import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { linkTo } from "../shell/route";
import { useWorkspace } from "../shell/workspace";
import { Icon } from "../ui/Icon";
import { Empty, Loaded } from "../ui/states";
import { useLoad } from "../ui/useLoad";
import type { Question } from "./chat";
import { Composer } from "./Composer";
import { History } from "./History";
import { TurnView } from "./TurnView";
import { useChat } from "./useChat";
import { Welcome } from "./Welcome";

export function AskScreen({ conversation, shown }: { conversation?: string; shown: boolean }) {
  const { namespace, subject, setSubject } = useWorkspace();
  const chat = useChat(conversation);
  const loaded = useLoad(useCallback((signal) => chat.load(signal), [chat]));
  const [showsHistory, setShowsHistory] = useState(false);
  const thread = useRef<HTMLDivElement>(null);

  // A new conversation gets its address once it is stored.
  useEffect(() => {
    if (shown && chat.id && !conversation) {
      location.replace(linkTo(namespace.name, "ask", chat.id));
    }
  }, [shown, chat.id, conversation, namespace.name]);

  useEffect(() => {
    thread.current?.querySelector(".turn:last-child")?.scrollIntoView({ block: "start" });
    setShowsHistory(false);
  }, [chat, chat.turns.length]);

  // The subject stays until it is removed, because a follow-up reads the question before it again.
  const send = (question: Question) => void chat.ask({ subject, ...question });

  const startOver = () => {
    chat.leave();
    setSubject(null);
  };

  return (
    <div class="split ask">
      <button
        type="button"
        class="button quiet narrow-only"
        aria-expanded={showsHistory}
        onClick={() => setShowsHistory(!showsHistory)}
      >
        <Icon name="clock" />
        Conversations
      </button>
      <History current={chat.id} folded={!showsHistory} onNew={startOver} />
      <section class="chat" aria-label="Conversation">
        <div class="thread" ref={thread}>
          <Loaded from={chat.id && chat.turns.length === 0 ? loaded : { ...loaded, value: chat }}>
            {({ turns, isMissing }) =>
              isMissing ? (
                <Empty icon="chat" title="This conversation is not here">
                  It was deleted, or belongs to another role.
                </Empty>
              ) : turns.length === 0 ? (
                <Welcome onAsk={(text) => send({ text })} />
              ) : (
                turns.map((turn, index) => (
                  <TurnView key={`${chat.id}/${index}`} chat={chat} turn={turn} onAsk={send} />
                ))
              )
            }
          </Loaded>
        </div>
        {!chat.isMissing && <Composer chat={chat} shown={shown} onAsk={(text) => send({ text })} />}
      </section>
    </div>
  );
}
