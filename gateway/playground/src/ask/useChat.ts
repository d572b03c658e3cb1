import { useEffect, useMemo, useReducer, useRef } from "preact/hooks";
import { useWorkspace } from "../shell/workspace";
import { Chat } from "./chat";

/** The chat of a stored conversation, or a new one. Those that were open keep their rows while the page does. */
export function useChat(conversation?: string): Chat {
  const { client } = useWorkspace();
  const [, redraw] = useReducer<number, undefined>((count) => count + 1, 0);
  const opened = useRef<Chat[]>([]).current;
  useEffect(() => () => opened.forEach((chat) => chat.stop()), [opened]);
  return useMemo(() => {
    const chat =
      opened.find(({ id }) => id === conversation) ?? new Chat(client, () => redraw(undefined), conversation);
    if (!opened.includes(chat)) {
      opened.push(chat);
    }
    return chat;
  }, [client, conversation, opened]);
}
