// The addon, whose source is in native/.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

import { errorOf } from './errors';
import type { MemoryUse, NodeReport, Timing } from './reports';

declare const brand: unique symbol;
export interface Handle {
  readonly [brand]: true;
}

/** A tensor's type by number, its shape, and its elements or a handle. */
export type Parcel = readonly [number, number[] | undefined, ArrayBuffer | string[] | Handle];
export type Sent = readonly [number, readonly number[], ArrayBufferView | readonly string[]] | Handle;
export type SentAttribute = readonly [name: string, kind: number, value: unknown];

/** The addon adds `cancel`, unless the work has ended already. */
export interface Watch {
  cancel?: () => void;
  onProgress?: ((activity: number, done: number, total: number) => void) | undefined;
}
type Watched = Watch | undefined;

export interface RawPort {
  name: string;
  type: number;
  shape: number[] | undefined;
  dimNames: string[];
}
export interface RawModel {
  inputs: RawPort[];
  optionalInputs: RawPort[];
  outputs: RawPort[];
  opset: number;
  producer: string;
  description: string;
  metadata: [string, string][];
}
interface RawDevice {
  backend: string;
  id: string;
  status: number;
  priority: number;
  reason: string;
  rules: string[];
  facts: [string, string][];
}
interface RawEvent {
  kind: number;
  backend: string;
  deviceId: string;
  message: string;
}

interface Addon {
  readonly version: string;
  setErrorMaker(make: (status: number, message: string) => Error): void;
  dispose(handle: Handle): void;

  allocate(type: number, shape: readonly number[]): Handle;
  write(tensor: Handle, offset: number, bytes: Uint8Array): void;
  read(tensor: Handle, offset: number, bytes: Uint8Array): void;
  device(tensor: Handle): string;
  download(watch: Watched, tensor: Handle): Promise<Parcel>;
  loadTensor(watch: Watched, path: string): Promise<Parcel>;
  saveTensor(watch: Watched, tensor: Sent | undefined, path: string): Promise<void>;

  createHost(watch: Watched, config: object, log: (level: number, text: string) => void): Promise<Handle>;
  rescan(watch: Watched, host: Handle, config: object | undefined): Promise<void>;
  devices(watch: Watched, host: Handle, timeoutMs: number): Promise<RawDevice[]>;
  explainDevices(watch: Watched, host: Handle): Promise<string>;
  flag(watch: Watched, host: Handle, key: string): Promise<string>;
  useBackend(watch: Watched, host: Handle, backend: string | undefined): Promise<void>;
  nextEvent(host: Handle): RawEvent | undefined;
  memoryUse(host: Handle, place: string | undefined): MemoryUse;
  resetPeaks(host: Handle): void;
  upload(watch: Watched, host: Handle, tensor: Sent | undefined, backend: string | undefined): Promise<Parcel>;

  loadModel(watch: Watched, source: string | Sent | undefined): Promise<Handle>;
  describeModel(model: Handle): RawModel;
  createSession(watch: Watched, host: Handle, model: Handle, options: object): Promise<Handle>;
  run(
    watch: Watched,
    session: Handle,
    names: string[],
    inputs: (Sent | undefined)[],
    profile: Handle | undefined,
    kept: readonly string[] | undefined,
    wanted: readonly string[] | undefined,
    state: Handle | undefined,
  ): Promise<Parcel[]>;
  nodes(watch: Watched, session: Handle): Promise<NodeReport[]>;
  explainNodes(watch: Watched, session: Handle): Promise<string>;
  moveSession(watch: Watched, session: Handle, backend: string | undefined): Promise<void>;
  settle(watch: Watched, session: Handle): Promise<void>;
  trim(watch: Watched, session: Handle): Promise<void>;

  createState(session: Handle, outputs: string[], inputs: string[], capacity: number): Handle;
  carries(state: Handle): [output: string, input: string][];
  stateLength(state: Handle): number;
  truncateState(watch: Watched, state: Handle, length: number): Promise<void>;
  readState(watch: Watched, state: Handle, name: string): Promise<[Parcel]>;

  eagerScope(host: Handle, options: object): Handle;
  graphScope(outer?: Handle): Handle;
  within(scope: Handle, name: string): Handle;
  after(scope: Handle, tensors: Sent[]): Handle;
  apply(
    watch: Watched,
    scope: Handle,
    op: string,
    inputs: (Sent | undefined)[],
    attributes: SentAttribute[],
    count: number,
    profile: Handle | undefined,
    isKept: boolean,
  ): Promise<Parcel[]>;
  record(scope: Handle, op: string, inputs: (Sent | undefined)[], attributes: SentAttribute[], count: number): Parcel[];
  addInput(scope: Handle, name: string, type: number, shape: readonly number[] | undefined): Parcel;
  build(watch: Watched, scope: Handle, outputs: [string, Sent][]): Promise<Handle>;

  createProfile(): Handle;
  timings(profile: Handle): Timing[];
  trace(profile: Handle): string;
}

const load = createRequire(__filename);
const platform = `${process.platform}-${process.arch}`;

// Nothing can be run from inside an asar, so Electron's packagers put native files in a folder beside it.
const addonOf = (manifest: string): string =>
  join(dirname(manifest), 'runtime', platform, 'tenon.node').replace(/\.asar(?=[\\/])/, '.asar.unpacked');

/** A build from source has its own addon. A release gets it from the one optional dependency that suits the machine. */
function findAddon(): string {
  const own = addonOf(join(__dirname, '..', 'package.json'));
  if (existsSync(own)) return own;
  try {
    return addonOf(load.resolve(`@tenon/${platform}/package.json`));
  } catch (cause) {
    const cure = 'Install tenon on this machine with its optional dependencies, or build it from source';
    throw new Error(`Tenon's native files are in @tenon/${platform}, which isn't installed. ${cure}.`, { cause });
  }
}

export const native = load(findAddon()) as Addon;
native.setErrorMaker(errorOf);
