import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";

/** Mounts its children when they are first shown, and keeps their state while they are hidden. */
export function Kept({ shown, children }: { shown: boolean; children: ComponentChildren }) {
  const wasShown = useRef(false);
  wasShown.current ||= shown;
  return (
    <div class="fill" hidden={!shown}>
      {wasShown.current && children}
    </div>
  );
}
