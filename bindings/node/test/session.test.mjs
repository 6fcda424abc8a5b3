import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';

import { Host, Model, Ops, Scope, Session, Tensor } from 'tenon';

import { collect, cpuHost, DIGITS, floats, inRepo, modelOf, NO_GPUS, slowModel, valuesOf } from './support.mjs';

const host = await cpuHost();
const negation = await Session.create(host, await modelOf((ops, x) => ops.math.neg(x)));
const slow = await Session.create(host, await slowModel());
const large = { x: new Tensor('f32', [2048, 2048]) };
const SUPPORT = JSON.stringify(new URL('support.mjs', import.meta.url));

test('a model from a path or from bytes reads digits', async () => {
  const images = await Tensor.load(inRepo('examples/digits/images.npy'));
  const labels = await valuesOf(Tensor.load(inRepo('examples/digits/labels.npy')));
  for (const source of [DIGITS, readFileSync(DIGITS), await Model.load(Uint8Array.from(readFileSync(DIGITS)).buffer)]) {
    const activities = new Set();
    const session = await Session.create(host, source, {
      backend: 'cpu',
      strict: true,
      onProgress: (step) => activities.add(step.activity),
    });
    assert.deepEqual(
      session.inputs.map(({ name, type, shape }) => [name, type, shape]),
      [['images', 'f32', [-1, 1, 8, 8]]],
    );
    const [{ data }] = Object.values(await session.run({ images }));
    const right = labels.filter((label, i) => data[10 * i + Number(label)] > 0.5);
    assert.ok(right.length >= 95);
    assert.ok(activities.has('preparing'));
    await Promise.all([session.settle(), session.trim(), session.useBackend('cpu')]);
    assert.ok((await session.explain()).nodes.length > 0);
    session.dispose();
  }
});

test('a run may ask for some of the outputs', async () => {
  const graph = Scope.graph();
  const [ops, x] = [new Ops(graph), graph.input('x', 'f32')];
  const model = await graph.build({ minus: ops.math.neg(x), size: ops.math.abs(x) });
  const session = await Session.create(host, model);
  const results = await session.run({ x: floats([-2, 3]) }, { outputs: ['size'] });
  assert.deepEqual(Object.keys(results), ['size']);
  assert.deepEqual(await valuesOf(results.size), [2, 3]);
  assert.deepEqual(model.optionalInputs, []);
});

test('a host ranks, explains, and reads its config', async () => {
  const [winner, ...rest] = await host.devices();
  assert.deepEqual(
    [winner.backend, winner.status, winner.priority, winner.facts.device_type],
    ['cpu', 'ready', 10, 'cpu'],
  );
  assert.ok(rest.every((device) => device.status === 'disabled'));
  assert.equal((await host.explain()).devices[0].backend, 'cpu');
  await assert.rejects(host.useBackend('vulkan'), { code: 'NOT_FOUND' });

  const other = await cpuHost();
  await other.rescan({ config: `threads: 1\nbackends: ${JSON.stringify(NO_GPUS)}` });
  assert.equal(await other.flag('threads'), '1');
  const copy = await other.upload(floats([1, 2]));
  assert.equal(other.memoryUse().tensorBytes, 8);
  assert.deepEqual(await valuesOf(copy.download()), [1, 2]);
});

test('a broken plugin is an event, and a line of the log', async () => {
  const lines = [];
  const broken = await cpuHost({ pluginDirs: [inRepo('build/tests/broken')], log: (level, text) => lines.push(text) });
  await broken.devices();
  const event = await new Promise((resolve) => broken.onEvent(resolve));
  assert.equal(event.kind, 'deviceFailed');
  await setTimeout(50);
  assert.ok(lines.includes(event.message));
});

test('many runs at once get their own results', async () => {
  const runs = Array.from({ length: 500 }, async (_, i) => valuesOf((await negation.run({ x: floats([i + 1]) })).y));
  assert.deepEqual(
    (await Promise.all(runs)).flat(),
    Array.from({ length: 500 }, (_, i) => -i - 1),
  );
});

test('timers and files go on beside long runs, which a signal stops', async () => {
  const controller = new AbortController();
  const runs = Array.from({ length: 6 }, () => slow.run(large, { signal: controller.signal }));
  await setTimeout(200);
  assert.ok((await readFile(DIGITS)).length > 0);
  controller.abort(new Error('enough'));
  await Promise.all(runs.map((run) => assert.rejects(run, /enough/)));
  assert.deepEqual(await valuesOf((await slow.run({ x: floats([1], [1, 1]) })).y), [1]); // it would wait for any that went on
  await assert.rejects(negation.run({}, { signal: AbortSignal.abort() }), { name: 'AbortError' });
});

test('the loop turns during a series of small runs, and during the copies of a large one', async () => {
  let turns = 0;
  const timer = setInterval(() => turns++);
  while (turns < 20) await negation.run({ x: floats([1]) });
  const running = negation.run({ x: new Tensor('f32', [1 << 25]) }, { keepOnDevice: ['y'] });
  await setImmediate();
  assert.equal(host.memoryUse().tensorBytes < 1 << 25, true);
  (await running).y.dispose();
  clearInterval(timer);
});

test('what is disposed throws, and what was made from it goes on', async () => {
  const own = await cpuHost();
  const session = await Session.create(own, await modelOf((ops, x) => ops.math.neg(x)));
  own.dispose();
  await assert.rejects(own.devices(), /the host has been disposed/);
  const running = session.run({ x: floats([1]) });
  session[Symbol.dispose]();
  session.dispose();
  await collect();
  assert.deepEqual(await valuesOf((await running).y), [-1]);
  await assert.rejects(session.run({}), /the session has been disposed/);
});

test('a host that is dropped is collected', async () => {
  const dropped = new WeakRef(await cpuHost({ log() {} }));
  dropped.deref().onEvent(() => {});
  await setImmediate();
  await collect();
  assert.equal(dropped.deref(), undefined);
});

test('a mistake is named', async () => {
  await assert.rejects(Host.create({ config: { thread: 1 } }), /did you mean "threads"/);
  await assert.rejects(Host.create({ pluginDir: '.' }), /no option "pluginDir"/);
  await assert.rejects(Model.load('missing.onnx'), { code: 'NOT_FOUND', message: /missing.onnx/ });
  await assert.rejects(Model.load(`${DIGITS}\0`), /NUL/);
  await assert.rejects(Model.load(7), /a path or bytes, got 7/);
  await assert.rejects(Session.create({}, DIGITS), /expected a Host/);
  await assert.rejects(negation.run({}), /"x"/);
  await assert.rejects(negation.run({ x: [1] }), /expected a Tensor, got Array/);
  await assert.rejects(negation.run({ x: floats([1]) }, { keepOnDevice: ['z'] }), /no output "z"/);
});

const BUSY = `
  const { cpuHost, floats, slowModel } = await import(${SUPPORT});
  const { Session, Tensor } = await import(${JSON.stringify(import.meta.resolve('tenon'))});
  const session = await Session.create(await cpuHost({ log() {} }), await slowModel());
  const { y } = await session.run({ x: floats([-1], [1, 1]) });
  const startLongRun = () => session.run({ x: new Tensor('f32', [2048, 2048]) });`;

test('workers run, and may be ended in the middle of a run', async () => {
  const code = `${BUSY} startLongRun(); setTimeout(async () => (await import('node:worker_threads')).parentPort.postMessage(y.data[0]), 50);`;
  await Promise.all(
    [1, 2, 3].map(async () => {
      const worker = new Worker(new URL(`data:text/javascript,${encodeURIComponent(code)}`));
      assert.deepEqual(await once(worker, 'message'), [-1]);
      await worker.terminate();
    }),
  );
  assert.deepEqual(await valuesOf((await negation.run({ x: floats([1]) })).y), [-1]);
});

test('a process ends by itself when it is idle, and may exit in the middle of a run', () => {
  for (const end of ['', 'startLongRun(); setTimeout(() => process.exit(), 100);']) {
    const words = ['--input-type=module', '-e', `${BUSY} console.log(y.data.join()); ${end}`];
    assert.equal(execFileSync(process.execPath, words, { encoding: 'utf8', timeout: 30_000 }), '-1\n');
  }
});
