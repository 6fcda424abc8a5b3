// Microseconds for a run of each model on 8 by 8 inputs. Usage: calls.mjs PEER_FOLDER MODEL...
import { createRequire } from 'node:module';
import { basename, join } from 'node:path';

import { Host, Ops, Scope, Session, Tensor } from 'tenon';

const [peerFolder, ...models] = process.argv.slice(2);
const peer = createRequire(join(peerFolder, 'package.json'))('onnxruntime-node');
const host = await Host.create({ config: 'threads: 1\nbackends: {vulkan: {enabled: no}, opencl: {enabled: no}}' });
const ops = new Ops(Scope.eager(host));
const data = new Float32Array(64).fill(1);
const x = new Tensor('f32', [8, 8], data);
const eager = {
  Add: () => ops.math.add(x, x),
  Relu: () => ops.nn.relu(x),
  MatMul: () => ops.linalg.matMul(x, x),
  Softmax: () => ops.nn.softmax(x),
};

async function inTurns(runs) {
  const times = runs.map(() => []);
  for (let round = 0; round < 31; round++) {
    for (const [index, run] of runs.entries()) {
      const start = performance.now();
      for (let i = 0; i < 1000; i++) await run();
      times[index].push(performance.now() - start);
    }
  }
  return times.map((each) => each.sort((a, b) => a - b)[15].toFixed(2));
}

for (const model of models) {
  const ours = await Session.create(host, model);
  const theirs = await peer.InferenceSession.create(model, { intraOpNumThreads: 1 });
  const [inputs, peerInputs] = [x, new peer.Tensor('float32', data, [8, 8])].map((tensor) =>
    Object.fromEntries(ours.inputs.map(({ name }) => [name, tensor])),
  );
  const op = basename(model, '.onnx');
  console.log(op, ...(await inTurns([eager[op], () => ours.run(inputs), () => theirs.run(peerInputs)])));
}
