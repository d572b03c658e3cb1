import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, it } from 'node:test';
import { promisify } from 'node:util';

import { readSettings } from '../dist/server/settings.js';
import { PROGRAM, scratchFile } from './support.js';

const run = promisify(execFile);

describe('the settings', () => {
  it('name no registry in the lock files', () => {
    for (const file of ['../package-lock.json', '../playground/package-lock.json']) {
      assert.doesNotMatch(readFileSync(new URL(file, import.meta.url), 'utf8'), /"resolved"/);
    }
  });

  it('keep the order of a role map', () => {
    const args = 'serve --issuer https://id.example --audience coa --role-map'.split(' ');
    const { issuer } = readSettings([...args, scratchFile('{"20": "clerk", "10": "boss"}')]);
    assert.deepEqual(issuer.roles.flat(), ['20', 'clerk', '10', 'boss']);
  });

  it('say what is wrong with a command line', async () => {
    await assert.rejects(run(PROGRAM, []), { code: 2, stderr: /must be mcp or serve\nTry coa-gateway --help/ });
    const bearer = 'serve --issuer https://id.example --audience coa --role-map';
    for (const [line, message] of [
      ['serve --prot 1', /--prot/],
      ['serve --port eighty', /--port: expected a whole number/],
      ['serve shop', /postgresql:\/\//],
      ['mcp postgresql://analyst:pass#word@db.example/shop', /# as %23/],
      ['mcp --port 1', /option of serve/],
      ['serve --host 0.0.0.0', /needs --public-url/],
      ['serve --public-url coa.example', /--public-url: expected a URL/],
      ['serve --public-url https://coa.example/gateway', /no path/],
      ['serve --issuer https://id.example', /--audience and --role-map/],
      ['serve --role-claim groups', /all of --issuer/],
      [`${bearer} ${scratchFile('["ann"]')}`, /--role-map .*expected an object/],
      [`${bearer} ${scratchFile(Buffer.from('\uFEFF{}', 'utf16le'))}`, /--role-map .*utf-8/],
    ]) {
      assert.throws(() => readSettings(line.split(' ')), message);
    }
  });
});
