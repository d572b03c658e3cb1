import { createHmac, randomBytes } from 'node:crypto';

import { Problem } from '../problem.js';

const LONGEST_ROLE_NAME = 63;
const KEY_SECRET = randomBytes(32);

// How a connection logs in. Connections are shared only among requests whose logins have the same key.
export class Login {
  readonly key: string;

  private constructor(
    readonly role: string,
    readonly password: string | undefined,
    readonly passwordIsProof: boolean,
    // Who holds the token, since one person can come as several roles. It is no part of the key.
    readonly person?: string,
  ) {
    this.key = createHmac('sha256', KEY_SECRET)
      .update(JSON.stringify([role, password, passwordIsProof]))
      .digest('base64');
  }

  // A stranger's claim, which holds only if the server checks the password.
  static claimed(role: string, password: string): Login {
    // The driver would replace an empty name, the server would cut a long one, and a NUL would start a connection setting.
    if (
      role === '' ||
      password === '' ||
      Buffer.byteLength(role) > LONGEST_ROLE_NAME ||
      (role + password).includes('\0')
    ) {
      throw wrongCredentials();
    }
    return new Login(role, password, true);
  }

  // A role that the gateway's own configuration names. Any method of pg_hba.conf will do.
  static configured(role: string, password?: string): Login {
    return new Login(role, password, false);
  }

  static ofToken(role: string, subject: string | undefined): Login {
    return new Login(role, undefined, false, subject);
  }
}

export function wrongCredentials(): Problem {
  return new Problem(401, 'the user name or password is wrong', { sqlstate: '28P01' });
}
