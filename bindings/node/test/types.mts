// Only compiled, against the packed package. Each line that is marked must be an error.
import { Host, type Mode, type Operand, Ops, type Result, Scope, Session, Tensor } from 'tenon';

function layer<M extends Mode>(ops: Ops<M>, x: Operand<'f32'>): Result<M, Tensor<'f32'>> {
  return ops.nn.relu(ops.math.add<'f32'>(x, x));
}

const host = await Host.create();
const ops = new Ops(Scope.eager(host));
const x = new Tensor('f32', [2], Float32Array.of(1, 2));
const k = new Tensor('i64', [1]);
const graph = Scope.graph();
const session = await Session.create(host, await graph.build({ y: layer(new Ops(graph), graph.input('x', 'f32')) }));

export const reals: Float32Array[] = [
  (await layer(ops, x)).data,
  (await ops.nn.relu(ops.math.add(x, x))).data,
  (await ops.array.eyeLike(x)).data,
  (await ops.random.uniform([1])).data,
  (await ops.array.split(x, 2))[0]!.data,
  (await session.run({ x }))['y']!.as('f32').data,
];
export const integers: BigInt64Array[] = [
  (await ops.array.topK(x, k)).indices.data,
  (await ops.array.cast(x, 'i64')).data,
  (await ops.array.eyeLike(x, { dtype: 'i64' })).data,
  (await ops.array.constantOfShape(k, k)).data,
];
export const texts: string[] = new Tensor(['a']).data;

// @ts-expect-error: the array is of another type
new Tensor('f32', [1], new Int32Array(1));
// @ts-expect-error: the types differ
ops.math.add(x, k);
// @ts-expect-error: it takes reals only
ops.nn.softmax(k);
// @ts-expect-error: the bias is of another type
ops.nn.conv(x, x, { b: k });
// @ts-expect-error: there is no such padding
ops.nn.conv(x, x, { autoPad: 'SAME' });
// @ts-expect-error: the axis is required
ops.array.concat([x]);
// @ts-expect-error: an eager scope has no inputs
ops.scope.input('x', 'f32');
