import type { Notice } from './connection.js';

export interface Step {
  step: string;
  status: string;
  detail: string | null;
}

// With the option "progress", coa.ask sends each step as the notice "step: status".
export function stepOf({ sqlstate, message, detail }: Notice): Step | undefined {
  const [, step, status] = /^(.+): (\w+)$/.exec(message) ?? [];
  return sqlstate === '00000' && step && status ? { step, status, detail } : undefined;
}
