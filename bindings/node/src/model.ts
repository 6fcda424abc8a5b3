import { type ElementType, typeOf } from './elements';
import { describe } from './errors';
import { type Handle, native, type RawPort } from './native';
import { Resource } from './resource';
import { Tensor } from './tensor';
import { type TaskOptions, watched } from './waiting';

/** An input or an output. */
export interface Port {
  name: string;
  type: ElementType;
  /** A dimension that isn't known is -1. Undefined if the rank isn't known. */
  shape: number[] | undefined;
  dimNames: string[];
}

/** A path, or an ONNX file's bytes. */
export type ModelSource = string | Uint8Array | ArrayBuffer;

/** A checked graph, before any device is chosen. */
export class Model extends Resource {
  readonly inputs: readonly Port[];
  /** The inputs that have an initializer. A run may give them too. */
  readonly optionalInputs: readonly Port[];
  readonly outputs: readonly Port[];
  readonly opset: number;
  readonly producer: string;
  readonly description: string;
  readonly metadata: Readonly<Record<string, string>>;

  /** @internal */
  constructor(handle: Handle) {
    super(handle);
    const raw = native.describeModel(handle);
    const portOf = (port: RawPort): Port => ({ ...port, type: typeOf(port.type) });
    this.inputs = raw.inputs.map(portOf);
    this.optionalInputs = raw.optionalInputs.map(portOf);
    this.outputs = raw.outputs.map(portOf);
    this.opset = raw.opset;
    this.producer = raw.producer;
    this.description = raw.description;
    this.metadata = Object.fromEntries(raw.metadata);
  }

  /** The file or the bytes are copied. A file mustn't be inside an asar. */
  static async load(source: ModelSource, options: TaskOptions = {}): Promise<Model> {
    if (typeof source === 'string')
      return new Model(await watched(options, (watch) => native.loadModel(watch, source)));
    const bytes = describe(source) === 'ArrayBuffer' ? new Uint8Array(source) : (source as Uint8Array);
    if (describe(bytes) !== 'Uint8Array') throw new TypeError(`a model needs a path or bytes, got ${describe(source)}`);
    const file = new Tensor('u8', [bytes.length], bytes);
    return new Model(
      await Tensor.sending([file], options.signal, ([sent]) =>
        watched(options, (watch) => native.loadModel(watch, sent)),
      ),
    );
  }
}
