import type { Step } from "../api/ask";
import { hasHangul } from "../ui/format";
import type { Question } from "./chat";

interface Props {
  question: Question;
  /** The last step, which has the choices and names the route that offered them. */
  step?: Step;
  open: boolean;
  onAsk: (question: Question) => void;
}

export function Choices({ question, step, open, onAsk }: Props) {
  // The reader takes the number of a choice. Any other route's choice is asked as a question of its own.
  const byNumber = /\bby (reader|metric)$/.test(step?.detail ?? "");
  return (
    <>
      <p class="answer">{hasHangul(question.text) ? "어느 쪽을 뜻하시나요?" : "Which do you mean?"}</p>
      <div class="choices" role="group" aria-label="Choices">
        {step?.choices?.map((label, index) => (
          <button
            key={index}
            type="button"
            class="button choice"
            disabled={!open}
            onClick={() => onAsk({ text: byNumber ? String(index + 1) : label, label, subject: question.subject })}
          >
            {label}
          </button>
        ))}
      </div>
    </>
  );
}
