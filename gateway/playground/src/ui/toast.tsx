import { useEffect, useState } from "preact/hooks";
import { asProblem } from "../api/http";
import { sentence } from "./format";

const SHOWN_MS = 5000;
let show: ((message: { text: string }) => void) | undefined;

/** Says briefly what has just happened. */
export function toast(text: string): void {
  show?.({ text });
}

export function toastProblem(error: unknown): void {
  toast(sentence(asProblem(error).message));
}

export function Toasts() {
  const [message, setMessage] = useState<{ text: string }>();
  show = setMessage;
  useEffect(() => {
    const timer = setTimeout(() => setMessage(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [message]);
  return (
    <div class="toasts" role="status">
      {message && <p>{message.text}</p>}
    </div>
  );
}
