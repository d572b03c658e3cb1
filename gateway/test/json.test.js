import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { Json } from '../dist/server/json.js';
import { csvOf } from '../dist/server/rest/csv.js';

describe('JSON as text', () => {
  it('takes apart and puts together whatever JSON.stringify writes', () => {
    let seed = 1;
    const pick = (choices) => choices[(seed = (seed * 48271) % 2147483647) % choices.length];
    const some = (make) => Array.from({ length: pick([0, 1, 2, 4]) }, make);
    const text = () =>
      some(() => pick(['"', '\\', '{', ']', ',', ':', '\n', '한', '12345678901234567890', '__proto__'])).join('');
    const object = (depth) => Object.fromEntries(some(() => [text(), value(depth - 1)]));
    const value = (depth) =>
      depth === 0
        ? pick([null, true, -1.5e-7, 0.1 + 0.2, text()])
        : pick([object, () => some(() => value(depth - 1)), text])(depth);

    for (let round = 0; round < 500; round++) {
      const expected = object(3);
      const json = new Json(JSON.stringify(expected, null, pick([0, 1])));
      assert.deepEqual(json.with({}).parse(), expected);
      assert.deepEqual(
        Json.of([json, 1])
          .items()
          .map((item) => item.parse()),
        [expected, 1],
      );
    }
  });

  it('turns into strings only the numbers that a double would change', () => {
    const exact = ['1.50000000000000000000', '9007199254740992', '0.00000000000000000001', '-100000000000000000000000'];
    const inexact = ['9007199254740993', '-0.33333333333333333333', `1${'0'.repeat(400)}`, `0.${'0'.repeat(400)}1`];
    assert.deepEqual(new Json(`[${exact},${inexact}]`).parse(), [...exact.map(Number), ...inexact]);
  });

  it('lets no cell of CSV start a formula', () => {
    const cells = ['+1', '@a', ' =1', '\t1', '＝1', 'a;=1', 'a-b', -1, { a: '=1' }];
    const lines = csvOf({ rows: cells.map((x) => Json.of({ x })) }).split('\r\n');
    assert.deepEqual(lines.slice(1, -1), [
      "'+1",
      "'@a",
      "' =1",
      `"'\t1"`,
      "'＝1",
      '"a;=1"',
      'a-b',
      '-1',
      '"{""a"":""=1""}"',
    ]);
  });
});
