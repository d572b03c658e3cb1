import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, it } from 'node:test';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';

import { readSettings } from '../dist/server/settings.js';
import { fixture, HQ, MAKER, PROGRAM, scratch, scratchFile } from './support.js';

const run = promisify(execFile);
const SOURCE = fileURLToPath(new URL('..', import.meta.url));

describe('the package', () => {
  const db = fixture();

  it('installs and runs outside the checkout', async () => {
    const cwd = join(scratch, 'user');
    mkdirSync(cwd);
    writeFileSync(join(cwd, 'package.json'), '{}');
    const { stdout: archive } = await run('npm', ['pack', '--silent', SOURCE], { cwd });
    await run('npm', ['install', '--prefer-offline', '--no-audit', '--no-fund', archive.trim()], { cwd });
    const command = join(cwd, 'node_modules/.bin/coa-gateway');

    const gateway = await db.gateway([], {}, command);
    assert.deepEqual((await gateway.json(HQ, `${MAKER}/ask`, { question: 'claim count' })).rows, [
      { claim_count: 2000 },
    ]);
    const page = await gateway.request(HQ, '/');
    assert.match(page.headers.get('Content-Security-Policy'), /default-src 'none'/);
    const script = await gateway.request(HQ, new URL(/src="(.+?)"/.exec(page.text)[1], gateway.url).pathname);
    assert.equal(script.status, 200);
    assert.equal((await gateway.request(null, '/sign-in')).status, 200);
    const client = await db.mcp(new StdioClientTransport({ command, args: ['mcp'], env: db.env, cwd }));
    assert.equal((await client.callTool({ name: 'list_namespaces' })).structuredContent.rows.length, 2);
  });

  it('names no registry in its lock file', () => {
    assert.doesNotMatch(readFileSync(join(SOURCE, 'package-lock.json'), 'utf8'), /"resolved"/);
  });

  it('keeps the order of a role map', () => {
    const args = 'serve --issuer https://id.example --audience coa --role-map'.split(' ');
    const { issuer } = readSettings([...args, scratchFile('{"20": "clerk", "10": "boss"}')]);
    assert.deepEqual(issuer.roles.flat(), ['20', 'clerk', '10', 'boss']);
  });

  it('says what is wrong with a command line', async () => {
    await assert.rejects(run(PROGRAM, []), { code: 2, stderr: /must be mcp or serve\nTry coa-gateway --help/ });
    const bearer = 'serve --issuer https://id.example --audience coa --role-map';
    for (const [line, message] of [
      ['serve --prot 1', /--prot/],
      ['serve --port eighty', /--port: expected a whole number/],
      ['serve shop', /postgresql:\/\//],
      ['mcp --port 1', /option of serve/],
      ['serve --host 0.0.0.0', /needs --public-url/],
      ['serve --public-url coa.example', /--public-url: expected a URL/],
      ['serve --public-url https://coa.example/gateway', /no path/],
      ['serve --issuer https://id.example', /--audience and --role-map/],
      [`${bearer} ${scratchFile('["ann"]')}`, /--role-map .*expected an object/],
      [`${bearer} ${scratchFile(Buffer.from('\uFEFF{}', 'utf16le'))}`, /--role-map .*utf-8/],
    ]) {
      assert.throws(() => readSettings(line.split(' ')), message);
    }
  });
});
