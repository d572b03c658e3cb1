import { RateLimiterMemory, RateLimiterRes } from 'rate-limiter-flexible';

import { Problem } from '../problem.js';

// So many a minute for each key.
export class Rate {
  private readonly limiter: RateLimiterMemory;

  constructor(
    private readonly perMinute: number,
    private readonly what: string,
  ) {
    this.limiter = new RateLimiterMemory({ points: perMinute, duration: 60 });
  }

  async check(key: string): Promise<void> {
    const used = await this.limiter.get(key);
    if (used && used.consumedPoints >= this.perMinute) throw this.exceeded(used);
  }

  async spend(key: string): Promise<void> {
    await this.limiter.consume(key).catch((refusal: unknown) => {
      throw refusal instanceof RateLimiterRes ? this.exceeded(refusal) : refusal;
    });
  }

  async refund(key: string): Promise<void> {
    await this.limiter.reward(key);
  }

  private exceeded({ msBeforeNext }: RateLimiterRes): Problem {
    const retryAfterSeconds = Math.max(1, Math.ceil(msBeforeNext / 1000));
    return new Problem(429, `too many ${this.what}: the limit is ${this.perMinute} a minute`, {
      hint: `Try again in ${retryAfterSeconds} s.`,
      retryAfterSeconds,
    });
  }
}
