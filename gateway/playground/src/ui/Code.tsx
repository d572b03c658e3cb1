import { IconButton } from "./Icon";
import { toast, toastProblem } from "./toast";

export function Code({ text }: { text: string }) {
  const copy = () => void navigator.clipboard.writeText(text).then(() => toast("Copied"), toastProblem);
  return (
    <div class="code">
      <pre tabIndex={0}>{text}</pre>
      {isSecureContext && <IconButton icon="copy" label="Copy" onClick={copy} />}
    </div>
  );
}
