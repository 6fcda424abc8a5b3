import { type ElementType, typeNumber } from './elements';
import { describe, refuseOptions } from './errors';
import type { Host } from './host';
import { Model } from './model';
import { type Handle, native, type SentAttribute } from './native';
import type { Profile } from './profile';
import { Resource } from './resource';
import { checkedOptions, type SessionOptions } from './session';
import { Tensor } from './tensor';
import { watched } from './waiting';

export type Mode = 'eager' | 'graph';

/** An eager op gives a promise, and an op in a graph its result at once. */
export type Result<M extends Mode, T> = { eager: Promise<T>; graph: T }[M];

/** An eager op takes promises too, so that calls can nest. */
export type Operand<T extends ElementType = ElementType> = Tensor<T> | Promise<Tensor<T>>;

export type Attribute =
  number | bigint | boolean | string | readonly (number | bigint)[] | readonly string[] | Tensor | Model;
export type Attributes = Readonly<Record<string, Attribute | undefined>>;

export interface EagerOptions {
  signal?: AbortSignal | undefined;
  profile?: Profile | undefined;
  /** Results stay where they were computed, until their `download`. */
  keepOnDevice?: boolean | undefined;
}

// As tenon_attribute_kind.
const KINDS = { int: 1, ints: 2, float: 3, floats: 4, text: 5, tensor: 6, graph: 100, texts: 101 };

const isWhole = (value: unknown): boolean => typeof value === 'bigint' || Number.isSafeInteger(value);

function attributeOf(name: string, value: unknown): SentAttribute {
  if (isWhole(value)) return [name, KINDS.int, value];
  if (typeof value === 'boolean') return [name, KINDS.int, Number(value)];
  if (typeof value === 'number') return [name, KINDS.float, value];
  if (typeof value === 'string') return [name, KINDS.text, value];
  if (value instanceof Tensor) return [name, KINDS.tensor, Tensor.sent(value)];
  if (value instanceof Model) return [name, KINDS.graph, value.handle];
  if (Array.isArray(value)) {
    if (value.every(isWhole)) return [name, KINDS.ints, value];
    if (value.every((each) => typeof each === 'number')) return [name, KINDS.floats, value];
    if (value.every((each) => typeof each === 'string')) return [name, KINDS.texts, value];
  }
  throw new TypeError(`attribute "${name}" can't be ${describe(value)}`);
}

function checkedAttributes(attributes: Attributes, count: number): SentAttribute[] {
  if (!Number.isInteger(count) || count < 1 || count > 2 ** 20)
    throw new RangeError(`an op can't have ${describe(count)} outputs`);
  return Object.entries(attributes).flatMap(([name, value]) => (value === undefined ? [] : [attributeOf(name, value)]));
}

/** Where ops go: it either runs each one at once, or records them as a graph. */
export class Scope<M extends Mode = Mode> extends Resource {
  readonly #options: EagerOptions;

  private constructor(
    handle: Handle,
    readonly mode: M,
    readonly host: Host | undefined,
    options: EagerOptions,
  ) {
    super(handle);
    this.#options = options;
  }

  static eager(
    host: Host,
    { signal, profile, keepOnDevice, ...rest }: SessionOptions & EagerOptions = {},
  ): Scope<'eager'> {
    const options = checkedOptions(host, rest);
    return new Scope(native.eagerScope(host.handle, options), 'eager', host, { signal, profile, keepOnDevice });
  }

  /** With `outer`, it is a body for one of that scope's If, Loop, Scan or SequenceMap. */
  static graph(outer?: Scope): Scope<'graph'> {
    return new Scope(native.graphScope(outer?.handle), 'graph', undefined, {});
  }

  /** A view whose nodes are called "name/...". In a graph, a name that is taken gains a number. */
  within(name: string): Scope<M> {
    return new Scope(native.within(this.handle, name), this.mode, this.host, this.#options);
  }

  /** A view whose ops come after those that make `tensors`, which then run even if nothing reads them. */
  after(...tensors: Tensor[]): Scope<M> {
    const sent = this.mode === 'graph' ? tensors.map((tensor) => Tensor.sent(tensor)) : [];
    return new Scope(native.after(this.handle, sent), this.mode, this.host, this.#options);
  }

  /** A view of an eager scope with some options changed. */
  with(this: Scope<'eager'>, options: EagerOptions): Scope<'eager'> {
    const { signal, profile, keepOnDevice, ...others } = { ...this.#options, ...options };
    refuseOptions('a scope', others);
    return new Scope(native.after(this.handle, []), this.mode, this.host, { signal, profile, keepOnDevice });
  }

  /** A dimension may be -1. With no shape, it is of any rank. */
  input<T extends ElementType>(this: Scope<'graph'>, name: string, type: T, shape?: readonly number[]): Tensor<T> {
    if (shape?.every(isWhole) === false)
      throw new RangeError(`input "${name}" has a dimension that is no whole number`);
    return Tensor.adopted(native.addInput(this.handle, name, typeNumber(type), shape)).as(type);
  }

  /** A model of all the graph's inputs, and these outputs. */
  async build(this: Scope<'graph'>, outputs: Readonly<Record<string, Tensor>>): Promise<Model> {
    return new Model(
      await native.build(
        undefined,
        this.handle,
        Object.entries(outputs).map(([name, tensor]) => [name, Tensor.sent(tensor)]),
      ),
    );
  }

  /** The first `count` outputs of an op, by its name in ONNX. Undefined is an absent input. */
  apply(
    op: string,
    inputs: readonly (Operand | undefined)[],
    attributes: Attributes = {},
    count = 1,
  ): Result<M, Tensor[]> {
    return this.applyThen(op, inputs, attributes, count, (results) => results);
  }

  /** For generated code. */
  applyThen<R>(
    op: string,
    inputs: readonly (Operand | undefined)[],
    attributes: Attributes,
    count: number,
    arrange: (results: Tensor[]) => R,
  ): Result<M, R> {
    if (this.mode === 'eager') return this.#run(op, inputs, attributes, count).then(arrange) as Result<M, R>;
    const sent = inputs.map((input) => (input === undefined ? undefined : Tensor.sent(input)));
    const parcels = native.record(this.handle, op, sent, checkedAttributes(attributes, count), count);
    return arrange(parcels.map((parcel) => Tensor.adopted(parcel))) as Result<M, R>;
  }

  async #run(
    op: string,
    inputs: readonly (Operand | undefined)[],
    attributes: Attributes,
    count: number,
  ): Promise<Tensor[]> {
    const { signal, profile, keepOnDevice = false } = this.#options;
    const isReady = inputs.every((input) => input === undefined || input instanceof Tensor);
    const tensors = isReady ? inputs : await Promise.all(inputs.map(async (input) => input));
    const parcels = await Tensor.sending(tensors, signal, (sent) =>
      watched({ signal }, (watch) =>
        native.apply(
          watch,
          this.handle,
          op,
          sent,
          checkedAttributes(attributes, count),
          count,
          profile?.handle,
          keepOnDevice,
        ),
      ),
    );
    return Tensor.received(parcels, () => keepOnDevice);
  }
}
