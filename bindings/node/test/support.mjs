import { fileURLToPath } from 'node:url';

import { Host, Ops, Scope, Tensor } from 'tenon';

export const inRepo = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
export const DIGITS = inRepo('examples/digits/digits.onnx');
export const NO_GPUS = { vulkan: { enabled: false }, opencl: { enabled: false } };

export const cpuHost = (options = {}) => Host.create({ config: { backends: NO_GPUS }, ...options });
export const floats = (values, shape = [values.length]) => new Tensor('f32', shape, Float32Array.from(values));
export const longs = (values, shape = [values.length]) => new Tensor('i64', shape, BigInt64Array.from(values, BigInt));
export const valuesOf = async (tensor) => [...(await tensor).data];

/** A model of one f32 input `x`, and the output `y`. */
export function modelOf(compute) {
  const graph = Scope.graph();
  return graph.build({ y: compute(new Ops(graph), graph.input('x', 'f32')) });
}

/** Minutes of work, for a matrix of 2048 by 2048. */
export const slowModel = () =>
  modelOf((ops, x) => Array.from({ length: 1000 }).reduce((y) => ops.linalg.matMul(y, x), x));

export async function collect() {
  for (let i = 0; i < 3; i++) {
    globalThis.gc();
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
