import 'tenon/onnxruntime';

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';

import * as imported from 'onnxruntime-common';
import { Tensor as TenonTensor } from 'tenon';
import { hostFor } from 'tenon/onnxruntime';

import { DIGITS, inRepo } from './support.mjs';

const required = createRequire(import.meta.url)('onnxruntime-common');
const { InferenceSession, Tensor } = imported;
const folder = mkdtempSync(join(tmpdir(), 'tenon-'));
Object.assign(process.env, { XDG_CACHE_HOME: folder, XDG_CONFIG_HOME: folder });
Object.assign(process.env, { VK_DRIVER_FILES: '/nonexistent', OCL_ICD_VENDORS: '/nonexistent' });
after(() => rmSync(folder, { recursive: true, maxRetries: 5 }));

const blank = () => ({ images: new Tensor('float32', new Float32Array(64), [1, 1, 8, 8]) });

test('both copies of onnxruntime-common read the digits, from a file and from bytes', async () => {
  const images = await TenonTensor.load(inRepo('examples/digits/images.npy'));
  const labels = (await TenonTensor.load(inRepo('examples/digits/labels.npy'))).data;
  for (const [common, source] of [
    [imported, DIGITS],
    [required, readFileSync(DIGITS)],
  ]) {
    const session = await common.InferenceSession.create(source, { executionProviders: ['cuda', 'cpu'] });
    const results = await session.run({ images: new common.Tensor('float32', images.data, images.getShape()) });
    const chances = results[session.outputNames[0]];
    assert.ok(chances instanceof common.Tensor);
    assert.deepEqual(chances.dims, [labels.length, 10]);
    const right = [...labels].filter((label, i) => chances.data[10 * i + Number(label)] > 0.5);
    assert.ok(right.length > 0.9 * labels.length);
    await session.release();
  }
});

test('a session tells its ports, and takes its threads', async () => {
  const free = await InferenceSession.create(DIGITS, { intraOpNumThreads: 3 });
  const [batch, ...rest] = free.inputMetadata[0].shape;
  assert.deepEqual([typeof batch, free.inputMetadata[0].type, rest], ['string', 'float32', [1, 8, 8]]);
  assert.equal(await (await hostFor(3)).flag('threads'), '3');
  assert.ok((await hostFor(3)).memoryUse().bytes > 0);
  const fixed = await InferenceSession.create(DIGITS, { freeDimensionOverrides: { [batch]: 2 } });
  assert.deepEqual(fixed.inputMetadata[0].shape, [2, 1, 8, 8]);
});

test('an output that the app brings is filled, if it has the right shape', async () => {
  const session = await InferenceSession.create(DIGITS);
  const [name] = session.outputNames;
  const mine = new Tensor('float32', new Float32Array(10), [1, 10]);
  assert.equal((await session.run(blank(), { [name]: mine }))[name], mine);
  assert.ok(Math.abs(mine.data.reduce((a, b) => a + b) - 1) < 1e-5);
  const wrong = new Tensor('float32', new Float32Array(10), [10]);
  await assert.rejects(session.run(blank(), { [name]: wrong }), /is float32\[1,10\], but .* is float32\[10\]/);
  await assert.rejects(session.run(blank(), { terminate: true }), { code: 'CANCELLED' });
});

test('a profile is written, and what is missing is refused', async () => {
  const session = await InferenceSession.create(DIGITS, {
    enableProfiling: true,
    profileFilePrefix: join(folder, 'p'),
  });
  await session.run(blank());
  session.endProfiling();
  const file = readdirSync(folder).find((name) => name.startsWith('p_'));
  assert.match(readFileSync(join(folder, file), 'utf8'), /"Conv"/);
  await assert.rejects(InferenceSession.create(DIGITS, { optimizedModelFilePath: 'x' }), { code: 'UNSUPPORTED' });
  const externalData = [{ path: 'weights', data: new Uint8Array(4) }];
  await assert.rejects(InferenceSession.create(DIGITS, { externalData }), /external data/);
});

test('it says when another backend has come first', () => {
  const rival = '{ init() {}, createInferenceSessionHandler() {} }';
  const late = `require('onnxruntime-common').registerBackend('cpu', ${rival}, 100); require('tenon/onnxruntime')`;
  const { status, stderr } = spawnSync(process.execPath, ['-e', late], { cwd: inRepo('bindings/node') });
  assert.equal(status, 1);
  assert.match(String(stderr), /too late for Tenon to serve "cpu": import "tenon\/onnxruntime" before/);
});
