import { type Answer, ask, type Step } from "../api/ask";
import type { Client } from "../api/client";
import { asProblem, type Problem } from "../api/http";
import type { Subject } from "../shell/workspace";
import { timeZone } from "../ui/format";

export interface Question {
  text: string;
  /** What the page shows in place of the text, such as a choice in place of its number. */
  label?: string;
  subject?: Subject | null;
}

export interface Turn {
  question: Question;
  state: "running" | "done" | "stopped" | "stored";
  steps: Step[];
  answer?: Answer;
  problem?: Problem;
  askedAt?: string;
}

const TITLE_CHARACTERS = 120;
const HISTORY_TURNS = 20;
const READ_ONLY = "25006";

/** A conversation. It goes on answering while another one is shown. */
export class Chat {
  turns: Turn[] = [];
  isMissing = false;
  private running?: AbortController;

  constructor(
    private readonly client: Client,
    private readonly onChange: () => void,
    public id?: string,
  ) {}

  get isBusy(): boolean {
    return this.running !== undefined;
  }

  async load(signal: AbortSignal): Promise<this> {
    if (this.id && this.turns.length === 0) {
      const query = { conversation: this.id, order: "turn" };
      const stored = await this.client.view<Answer & { question: string; asked_at: string }>(
        "conversation_turns",
        query,
        signal,
      );
      const turns = stored.map((row): Turn => ({
        question: { text: row.question },
        state: "stored",
        steps: [],
        answer: row,
        askedAt: row.asked_at,
      }));
      this.turns = [...turns, ...this.turns];
      this.isMissing =
        this.turns.length === 0 && (await this.client.view("conversations", { id: this.id }, signal)).length === 0;
    }
    return this;
  }

  async ask(question: Question): Promise<void> {
    const turn: Turn = { question, state: "running", steps: [] };
    this.turns.push(turn);
    await this.run(turn, async () => {
      this.id ??= await this.store(question.text);
      return this.id ? { conversation: Number(this.id) } : { history: this.historyBefore(turn) };
    });
  }

  /** Rows are not stored, so a turn is asked again as of its own time, and without adding a turn. */
  private async replay(turn: Turn): Promise<void> {
    await this.run(turn, () => Promise.resolve({ history: this.historyBefore(turn), now: turn.askedAt }));
  }

  /** Asks again what failed or was stopped. */
  async retry(turn: Turn): Promise<void> {
    if (turn.askedAt) {
      return this.replay(turn);
    }
    this.turns = this.turns.filter((other) => other !== turn);
    return this.ask(turn.question);
  }

  /** A stored conversation is left by its address. One that has none starts over. */
  leave(): void {
    if (!this.id) {
      this.stop();
      this.turns = [];
      this.onChange();
    }
  }

  stop(): void {
    this.running?.abort();
  }

  /** A standby stores no conversation, and the page then carries the history. */
  private async store(firstQuestion: string): Promise<string | undefined> {
    try {
      const title = Array.from(firstQuestion).slice(0, TITLE_CHARACTERS).join("");
      return String(await this.client.call<number>("create_conversation", { title }));
    } catch (error) {
      if (asProblem(error).sqlstate === READ_ONLY) {
        return undefined;
      }
      throw error;
    }
  }

  private historyBefore(turn: Turn): string[] {
    const earlier = this.turns.slice(0, this.turns.indexOf(turn)).filter(({ answer }) => answer);
    return earlier.slice(-HISTORY_TURNS).map(({ question }) => question.text);
  }

  private async run(turn: Turn, context: () => Promise<object>): Promise<void> {
    const update = (changes: Partial<Turn>) => {
      Object.assign(turn, changes);
      this.onChange();
    };
    const { signal } = (this.running = new AbortController());
    update({ state: "running", steps: [], problem: undefined });
    try {
      const options = {
        ...(await context()),
        time_zone: timeZone,
        selection: turn.question.subject?.iri,
      };
      const onStep = (step: Step) => update({ steps: [...turn.steps, step] });
      const answer = await ask(this.client, { question: turn.question.text, options }, onStep, signal);
      update({ state: "done", answer, steps: answer.trace ?? turn.steps });
    } catch (error) {
      update(signal.aborted ? { state: "stopped" } : { state: "done", problem: asProblem(error) });
    } finally {
      this.running = undefined;
    }
  }
}
