import { ProblemNote } from "../ui/states";
import { AnswerView } from "./AnswerView";
import type { Chat, Question, Turn } from "./chat";
import { Choices } from "./Choices";
import { Steps } from "./Steps";

export function TurnView({ chat, turn, onAsk }: { chat: Chat; turn: Turn; onAsk: (question: Question) => void }) {
  const { question, state, steps, answer, problem } = turn;
  const retry = chat.isBusy ? undefined : () => void chat.retry(turn);
  const isLast = turn === chat.turns.at(-1);
  const before = chat.turns[chat.turns.indexOf(turn) - 1];
  const isChoice = before?.answer?.status === "clarify" && (question.label !== undefined || /^\d$/.test(question.text));

  return (
    <article class="turn" aria-busy={state === "running"}>
      <h2 class="question">
        {question.subject && <small>“This” means {question.subject.label}</small>}
        {question.label ?? (isChoice ? `Choice ${question.text}` : question.text)}
      </h2>
      {state !== "stored" && <Steps steps={steps} running={state === "running"} />}
      <div class="stack" aria-live={isLast ? "polite" : undefined}>
        {state === "stopped" && (
          <p class="row muted">
            Stopped.
            <button type="button" class="button" disabled={!retry} onClick={retry}>
              Ask again
            </button>
          </p>
        )}
        <ProblemNote problem={problem} retry={retry} />
        {answer?.status === "clarify" && steps.at(-1)?.choices ? (
          <Choices question={question} step={steps.at(-1)} open={isLast && !chat.isBusy} onAsk={onAsk} />
        ) : (
          answer && (
            <AnswerView
              answer={answer}
              question={isChoice ? before.question.text : question.text}
              stored={state === "stored"}
            />
          )
        )}
      </div>
      {state === "stored" && (answer?.status === "answered" || (answer?.status === "clarify" && isLast)) && (
        <button type="button" class="button" disabled={!retry} onClick={retry}>
          {answer.status === "clarify" ? "Show the choices" : "Show the result"}
        </button>
      )}
    </article>
  );
}
