import assert from 'node:assert/strict';
import { test } from 'node:test';

import { functions, Ops, Profile, Scope, Session, Tensor } from 'tenon';

import { cpuHost, floats, longs, valuesOf } from './support.mjs';

const host = await cpuHost();
const ops = new Ops(Scope.eager(host));
const matrix = floats([1, 4, 3, 2], [2, 2]);
const image = floats([1, 4, 3, 2], [1, 1, 2, 2]);

test('calls nest, and each endpoint is the op', async () => {
  assert.deepEqual(await valuesOf(ops.nn.relu(ops.math.sub(matrix, floats([2])))), [0, 2, 1, 0]);
  for (const group of [ops.math, ops.linalg])
    assert.deepEqual(await valuesOf(group.matMul(matrix, matrix)), [13, 12, 9, 16]);
});

test('optional inputs and attributes of each kind', async () => {
  assert.deepEqual(await valuesOf(ops.math.clip(matrix, { max: floats([2], []) })), [1, 2, 2, 2]);
  assert.deepEqual(await valuesOf(ops.linalg.gemm(matrix, matrix, { alpha: 0.5, transB: true })), [8.5, 5.5, 5.5, 6.5]);
  assert.deepEqual(
    await valuesOf(ops.nn.conv(image, image, { b: floats([1]), autoPad: 'VALID', strides: [1n, 1] })),
    [31],
  );
  for (const [stopwords, left] of [
    [['a'], ['b']],
    [[], ['a', 'b']],
  ])
    assert.deepEqual(await valuesOf(ops.text.stringNormalizer(new Tensor(['a', 'b']), { stopwords })), left);
});

test('an attribute decides the type', async () => {
  assert.deepEqual((await ops.array.constantOfShape(longs([2]), longs([7]))).data, BigInt64Array.of(7n, 7n));
  assert.deepEqual((await ops.array.eyeLike(matrix)).data, Float32Array.of(1, 0, 0, 1));
  assert.deepEqual((await ops.array.eyeLike(matrix, { dtype: 'i32' })).data, Int32Array.of(1, 0, 0, 1));
});

test('lists go in and come out', async () => {
  const joined = ops.array.concat([floats([1]), ops.math.neg(floats([2, 3, 4]))], 0);
  assert.deepEqual(await Promise.all((await ops.array.split(joined, 2)).map(valuesOf)), [
    [1, -2],
    [-3, -4],
  ]);
});

test('several outputs have names, and optional ones are asked for', async () => {
  const { values, indices } = await ops.array.topK(matrix, longs([1]));
  assert.deepEqual(
    [[...values.data], [...indices.data]],
    [
      [4, 3],
      [1n, 0n],
    ],
  );
  assert.deepEqual(await valuesOf(ops.nn.maxPool(image, [2, 2])), [4]);
  assert.deepEqual(await valuesOf((await ops.nn.maxPoolAll(image, [2, 2])).indices), [1n]);
});

test('a sequence passes from op to op', async () => {
  assert.deepEqual(await valuesOf(ops.sequence.sequenceLength(ops.sequence.sequenceConstruct([matrix, matrix]))), [2n]);
});

test('a hidden op is a function, and not in the facade', async () => {
  assert.equal(ops.sequence.after, undefined);
  assert.deepEqual(await valuesOf(functions.sequence.after(ops.scope, matrix, { earlier: [image] })), [1, 4, 3, 2]);
});

test('a graph has unique names, and control dependencies', async () => {
  const graph = Scope.graph();
  const x = graph.input('x', 'f32', [-1]);
  const unread = new Ops(graph.within('layer')).math.exp(x);
  const y = new Ops(graph.within('layer').after(unread)).math.neg(x);
  assert.deepEqual([y.getShape(), y.getSize()], [[-1], -1]);
  assert.throws(() => y.data, /no elements/);
  const session = await Session.create(host, await graph.build({ y }));
  assert.deepEqual(await valuesOf((await session.run({ x: floats([1]) })).y), [-1]);
  const names = (await session.nodes()).filter((node) => node.backend === 'cpu').map((node) => node.name);
  assert.deepEqual(names, ['layer/Exp', 'layer_1/Neg']);
});

test('a branch is given by name', async () => {
  const branch = (value) => Scope.graph().build({ y: floats([value]) });
  const [y] = await ops.scope.apply('If', [new Tensor('boolean', [])], {
    then_branch: await branch(1),
    else_branch: await branch(2),
  });
  assert.deepEqual([...y.data], [2]);
});

test('a view keeps results where they are, and times them', async () => {
  const profile = new Profile();
  const kept = await new Ops(ops.scope.with({ keepOnDevice: true, profile })).math.neg(matrix);
  assert.throws(() => kept.data, /await download/);
  assert.deepEqual(await valuesOf(kept.download()), [-1, -4, -3, -2]);
  assert.deepEqual(await valuesOf(ops.math.neg(kept)), [1, 4, 3, 2]);
  assert.deepEqual(
    profile.timings().map(({ op, runs }) => [op, runs]),
    [['Neg', 1]],
  );
  assert.ok(JSON.parse(profile.trace()).traceEvents.length > 0);
});

test('a mistake is named', async () => {
  await assert.rejects(ops.math.add(matrix, longs([1])), {
    name: 'TenonError',
    code: 'INVALID',
    message: /"B" is i64/,
  });
  await assert.rejects(ops.math.add(matrix, 1), /expected a Tensor, got 1/);
  await assert.rejects(ops.scope.apply('Rely', [matrix]), /did you mean "Relu"/);
  await assert.rejects(ops.nn.softmax(matrix, { axis: {} }), /"axis" can't be Object/);
  await assert.rejects(ops.array.split(matrix, -1), /can't have -1 outputs/);
  assert.throws(() => ops.nn.softmax(matrix, { axes: 1 }), /Softmax has no option "axes"/);
});
