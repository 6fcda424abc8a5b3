import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Ops, Scope, Session } from 'tenon';

import { cpuHost, floats, valuesOf } from './support.mjs';

const host = await cpuHost();

/** It keeps each x, and gives the sum of all so far. */
async function summing(past, present) {
  const graph = Scope.graph();
  const ops = new Ops(graph);
  const all = ops.array.concat([graph.input(past, 'f32', [1, -1]), graph.input('x', 'f32', [1, -1])], 1);
  return Session.create(host, await graph.build({ [present]: all, sum: ops.math.reduceSum(all) }));
}

test('a state carries a cache, and can be read, cut back and reset', async () => {
  const session = await summing('past', 'present');
  const state = session.state();
  const add = async (...values) => {
    const results = await session.run({ x: floats(values, [1, values.length]) }, { state });
    assert.deepEqual(Object.keys(results), ['sum']);
    return results.sum.data[0];
  };
  assert.deepEqual(state.carries, { present: 'past' });
  assert.deepEqual([await add(1, 2), await add(4), state.length], [3, 7, 3]);
  await state.truncate(1);
  assert.equal(await add(8), 9);
  assert.deepEqual(await valuesOf(state.read('past')), [1, 8]);
  await state.reset();
  assert.equal(await add(16), 16);
  await assert.rejects(state.truncate(2), /can't be cut back to 2/);
  await assert.rejects(state.truncate(0.5), RangeError);
  await assert.rejects(session.run({}, { state: {} }), TypeError);
});

test('other names are paired by the app', async () => {
  const session = await summing('before', 'after');
  assert.throws(() => session.state(), /usual names/);
  const state = session.state({ carries: { after: 'before' } });
  await session.run({ before: floats([5], [1, 1]), x: floats([1], [1, 1]) }, { state });
  const { sum } = await session.run({ x: floats([2], [1, 1]) }, { state });
  assert.equal(sum.data[0], 8);
});
