import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';

import { element, Ops, Scope, Tensor } from 'tenon';

import { collect, cpuHost, floats, valuesOf } from './support.mjs';

const host = await cpuHost();
const ops = new Ops(Scope.eager(host));

const ARRAYS = {
  i8: Int8Array,
  u8: Uint8Array,
  i16: Int16Array,
  u16: Uint16Array,
  i32: Int32Array,
  u32: Uint32Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
  f32: Float32Array,
  f64: Float64Array,
  boolean: Uint8Array,
  f16: Uint16Array,
  bf16: Uint16Array,
};

for (const [type, Elements] of Object.entries(ARRAYS)) {
  test(`a tensor of ${type} starts as zeros, and means what Tenon takes it to`, async () => {
    const tensor = new Tensor(element[type], [2, 3]);
    assert.deepEqual(tensor.getData(), new Elements(6));
    assert.deepEqual([tensor.getShape(), tensor.getElementType(), tensor.getSize()], [[2, 3], type, 6]);
    const one = { i64: 1n, u64: 1n, f16: 0x3c00, bf16: 0x3f80 }[type] ?? 1;
    tensor.data[1] = one;
    assert.deepEqual(await valuesOf(ops.array.cast(tensor, 'f32')), [0, 1, 0, 0, 0, 0]);
    assert.deepEqual((await ops.array.cast(floats([1]), type)).data, Elements.of(one));
  });
}

test('a subarray is shared from its offset, and the setter copies into it', async () => {
  const whole = Float32Array.of(9, 9, 1, 2, 9);
  const tensor = new Tensor('f32', Int32Array.of(2), whole.subarray(2, 4));
  assert.deepEqual(await valuesOf(ops.math.neg(tensor)), [-1, -2]);
  tensor.data = Float32Array.of(3, 4);
  assert.deepEqual([...whole], [9, 9, 3, 4, 9]);
});

test('a large subarray goes in and out piece by piece', async () => {
  const whole = Int32Array.from({ length: 1_000_003 }, (_, i) => i);
  const result = await ops.math.neg(new Tensor('i32', [1_000_000], whole.subarray(3)));
  assert.deepEqual(
    result.data,
    whole.subarray(3).map((each) => -each),
  );
});

test('borrowed memory outlives every other reference to it', async () => {
  const tensor = new Tensor('f32', [2], Float32Array.of(1, 2));
  await collect();
  assert.deepEqual(await valuesOf(ops.math.neg(tensor)), [-1, -2]);
});

test('arrays of another realm, shared buffers and canvas pixels will do', async () => {
  const shared = new Float32Array(new SharedArrayBuffer(4)).fill(2);
  assert.deepEqual(
    await valuesOf(
      ops.math.add(new Tensor('f32', [1], runInNewContext('Float32Array.of(1)')), new Tensor('f32', [1], shared)),
    ),
    [3],
  );
  assert.deepEqual(await valuesOf(ops.array.cast(new Tensor('u8', [1], Uint8ClampedArray.of(200)), 'f32')), [200]);
});

test('a detached buffer is an error before a call, and harmless during one', async () => {
  const detach = (tensor) => structuredClone(tensor.data.buffer, { transfer: [tensor.data.buffer] });
  const small = floats([1, 2]);
  const result = ops.math.neg(small);
  detach(small);
  assert.deepEqual(await valuesOf(result), [-1, -2]);
  await assert.rejects(ops.math.neg(small), /detached/);
  assert.deepEqual([small.data.length, small.getShape()], [0, [2]]);

  const large = new Tensor('f32', [1 << 20]);
  const copying = ops.math.neg(large);
  detach(large);
  await assert.rejects(copying, /detached/);
});

test('strings keep their NULs and their other letters', async () => {
  const texts = new Tensor(['a\0b', '', 'ü😀']);
  assert.deepEqual([texts.getShape(), texts.getElementType()], [[3], 'string']);
  assert.deepEqual(await valuesOf(ops.text.stringConcat(texts, new Tensor(['\0']))), ['a\0b\0', '\0', 'ü😀\0']);
  texts.data = ['x', 'y', 'z'];
  assert.deepEqual(texts.getData(), ['x', 'y', 'z']);
  assert.deepEqual(new Tensor('string', [2]).data, ['', '']);
});

test('any byte but 0 is true', async () => {
  const flags = new Tensor('boolean', [3], Uint8Array.of(0, 2, 255));
  assert.deepEqual(await valuesOf(ops.math.logicalNot(flags)), [1, 0, 0]);
});

test('scalars and empty tensors make the trip', async () => {
  assert.deepEqual((await ops.math.neg(floats([2], []))).getShape(), []);
  assert.deepEqual((await ops.math.neg(floats([], [0, 3]))).getShape(), [0, 3]);
});

test('a mistake is named', () => {
  const tensor = floats([1, 2]);
  for (const [mistake, message] of [
    [() => new Tensor(), /got 0 arguments/],
    [() => new Tensor('f32'), /got 1 arguments/],
    [() => new Tensor('f32', [1], new Float32Array(1), 1), /got 4 arguments/],
    [() => new Tensor('float', [1]), /"float" is no element type/],
    [() => new Tensor('f32', [1], new Int32Array(1)), /needs Float32Array, got Int32Array/],
    [() => new Tensor('f32', [1], [1]), /needs Float32Array, got Array/],
    [() => new Tensor('f32', [2], new Float32Array(3)), /needs 2 elements, and the array has 3/],
    [() => new Tensor('f32', [-1]), /from 0 up, got -1/],
    [() => new Tensor('f32', [1.5]), /from 0 up, got 1.5/],
    [() => new Tensor('f32', ['1']), /must be a number/],
    [() => new Tensor('f32', 3), /must be an array/],
    [() => new Tensor('f32', [2 ** 40, 2 ** 40]), RangeError],
    [() => new Tensor(['a', 1]), /an element that is 1/],
    [() => (tensor.data = new Float32Array(3)), /needs 2 elements/],
    [() => (tensor.data = new Float64Array(2)), /needs Float32Array/],
    [() => tensor.getShape(1), /takes no arguments/],
    [() => tensor.getSize(1), /takes no arguments/],
    [() => tensor.as('i32'), /expected a tensor of i32, got f32/],
    [() => (tensor.dispose(), tensor.data), /has been disposed/],
  ])
    assert.throws(mistake, message);
});

test('a saved tensor loads', async (context) => {
  const folder = mkdtempSync(join(tmpdir(), 'tenon'));
  context.after(() => rmSync(folder, { recursive: true }));
  await floats([1, 2]).save(join(folder, 'größe.npy'));
  assert.deepEqual(await valuesOf(Tensor.load(join(folder, 'größe.npy'))), [1, 2]);
});

test('100,000 results that are dropped leave memory flat', async () => {
  const x = new Tensor('f32', [4096]);
  const kept = new Ops(ops.scope.with({ keepOnDevice: true }));
  const churn = async (count) => {
    for (let i = 0; i < count; i++) await (i % 2 ? ops : kept).math.neg(x);
    return process.memoryUsage.rss();
  };
  const before = await churn(20_000);
  assert.ok((await churn(100_000)) - before < 150e6); // they come to 1.6 GB
  await collect();
  assert.equal(host.memoryUse().tensors, 0);
});
