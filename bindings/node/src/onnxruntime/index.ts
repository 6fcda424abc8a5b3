// Loading this makes Tenon the backend of each CommonJS copy of onnxruntime-common that the app can reach.
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';

import type { registerBackend } from 'onnxruntime-common';

import { TenonError } from '../errors';
import { backend } from './backend';

export { backend, hostFor } from './backend';

interface Common {
  registerBackend: typeof registerBackend;
}

// Tenon chooses the device, so it answers to each name that onnxruntime-node has. Those have a priority of 100.
const NAMES = ['cuda', 'tensorrt', 'dml', 'coreml', 'webgpu', 'qnn', 'cpu', 'tenon'];
const PRIORITY = 1000;

// A package may have a copy of its own.
const DEPENDENTS = [
  [],
  ['onnxruntime-node'],
  ['@huggingface/transformers', 'onnxruntime-node'],
  ['@xenova/transformers', 'onnxruntime-node'],
];

// A name keeps its first backend, in silence. Only a rival of the same priority gets an error, which tells that it is ours.
function isOurs({ registerBackend }: Common, name: string): boolean {
  try {
    registerBackend(name, { ...backend }, PRIORITY);
    return false;
  } catch {
    return true;
  }
}

/** For a further copy of onnxruntime-common. It throws if another backend has come first. */
export function register(common: Common): void {
  for (const name of NAMES) common.registerBackend(name, backend, PRIORITY);
  const taken = NAMES.filter((name) => !isOurs(common, name));
  if (taken.length !== 0)
    throw new TenonError(
      'INVALID',
      `it is too late for Tenon to serve "${taken.join('", "')}": import "tenon/onnxruntime" before onnxruntime-node, ` +
        'and before anything that loads it, such as transformers.js',
    );
}

function resolved(from: string, names: readonly string[]): string[] {
  try {
    return [names.reduce((file, name) => createRequire(file).resolve(name), from)];
  } catch {
    return [];
  }
}

const starts = [__filename, resolve(process.argv[1] ?? '.'), join(process.cwd(), 'index.js')];
const copies = starts.flatMap((from) =>
  DEPENDENTS.flatMap((names) => resolved(from, [...names, 'onnxruntime-common'])),
);
if (copies.length === 0)
  throw new TenonError('NOT_FOUND', 'onnxruntime-common is not installed, so Tenon has nothing to serve');
for (const file of new Set(copies)) register(createRequire(file)(file) as Common);
