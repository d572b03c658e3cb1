// Bearer tokens: JWTs of one issuer, each mapped to a role that the gateway then logs in as.

import { createRemoteJWKSet, errors, type JWTPayload, jwtVerify, type JWTVerifyGetKey } from 'jose';
import { z } from 'zod';

import { Login } from '../database/login.js';
import { messageOf, Problem } from '../problem.js';

const DISCOVERY_TIMEOUT_MS = 5000;
const DISCOVERY_RETRY_MS = 5000;
const CLOCK_TOLERANCE_SECONDS = 30;

export interface Issuer {
  url: string;
  audience: string;
  keysUrl: string | undefined;
  claim: string;
  // Values of the claim with their roles. The first that a token has wins.
  roles: [string, string][];
}

export class Tokens {
  private keys: Promise<JWTVerifyGetKey> | undefined;

  constructor(private readonly issuer: Issuer) {}

  async loginOf(token: string): Promise<Login> {
    const { claim, roles } = this.issuer;
    const claims = await this.verify(token);
    if (claim === 'email' && [false, 'false'].includes(claims.email_verified as string)) {
      throw new Problem(403, "the issuer has not verified the token's email address", { sqlstate: '28000' });
    }
    const held = [claims[claim]].flat().map((value) => (typeof value === 'number' ? String(value) : value));
    const role = roles.find(([value]) => held.includes(value))?.[1];
    if (role === undefined)
      throw new Problem(403, `the token's claim "${claim}" is mapped to no role`, { sqlstate: '28000' });
    return Login.ofToken(role, claims.sub);
  }

  private async verify(token: string): Promise<JWTPayload> {
    const { url: issuer, audience } = this.issuer;
    const expected = { issuer, audience, requiredClaims: ['exp', 'sub'], clockTolerance: CLOCK_TOLERANCE_SECONDS };
    try {
      return (await jwtVerify(token, (header, signed) => this.findKey(header, signed), expected)).payload;
    } catch (error) {
      if (error instanceof Problem) throw error;
      throw new Problem(401, 'the bearer token is not valid', { sqlstate: '28000', detail: messageOf(error) });
    }
  }

  private readonly findKey: JWTVerifyGetKey = async (header, signed) => {
    try {
      return await (
        await this.keySet()
      )(header, signed);
    } catch (error) {
      const faultsOfToken = [errors.JWKSNoMatchingKey, errors.JWKSMultipleMatchingKeys, errors.JOSENotSupported];
      if (faultsOfToken.some((fault) => error instanceof fault)) throw error;
      console.error(`could not get the keys of ${this.issuer.url}: ${messageOf(error)}`);
      throw new Problem(503, "the gateway could not get the issuer's keys", {
        retryAfterSeconds: DISCOVERY_RETRY_MS / 1000,
      });
    }
  };

  private keySet(): Promise<JWTVerifyGetKey> {
    if (!this.keys) {
      this.keys = this.discoverKeys().then((url) => createRemoteJWKSet(new URL(url)));
      this.keys.catch(() => setTimeout(() => (this.keys = undefined), DISCOVERY_RETRY_MS).unref());
    }
    return this.keys;
  }

  // OpenID Connect Discovery 1.0, section 4.
  private async discoverKeys(): Promise<string> {
    const { url, keysUrl } = this.issuer;
    if (keysUrl !== undefined) return keysUrl;
    const address = `${url.replace(/\/$/, '')}/.well-known/openid-configuration`;
    const reply = await fetch(address, { signal: AbortSignal.timeout(DISCOVERY_TIMEOUT_MS) });
    if (!reply.ok) throw new Error(`${address} answered ${reply.status}`);
    return z.object({ issuer: z.literal(url), jwks_uri: z.string() }).parse(await reply.json()).jwks_uri;
  }
}
