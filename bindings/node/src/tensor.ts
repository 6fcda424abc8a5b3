import {
  arrayOf,
  checkElements,
  type Elements,
  type ElementType,
  lengthOf,
  type TypedArray,
  typeNumber,
  typeOf,
} from './elements';
import { describe, TenonError } from './errors';
import { type Handle, native, type Parcel, type Sent } from './native';
import { pause, type TaskOptions, watched } from './waiting';

export type Shape = readonly number[] | Int32Array | Uint32Array;

// More than this is copied piece by piece, between other work.
const PIECE_BYTES = 256 << 10;
const ADOPTED = Symbol('adopted');

function checkedShape(shape: unknown): number[] {
  if (!Array.isArray(shape) && !['Int32Array', 'Uint32Array'].includes(describe(shape)))
    throw new TypeError(`a shape must be an array of numbers, got ${describe(shape)}`);
  return Array.from(shape as ArrayLike<unknown>, (size) => {
    if (typeof size !== 'number') throw new TypeError(`a dimension must be a number, got ${describe(size)}`);
    if (!Number.isSafeInteger(size) || size < 0)
      throw new RangeError(`a dimension must be a whole number from 0 up, got ${size}`);
    return size;
  });
}

function refuseArguments(method: string, given: unknown[]): void {
  if (given.length !== 0) throw new TypeError(`${method}() takes no arguments, got ${given.length}`);
}

async function inPieces(
  array: TypedArray,
  copy: (offset: number, piece: Uint8Array) => void,
  signal?: AbortSignal,
): Promise<void> {
  const total = array.byteLength;
  for (let offset = 0; offset < total; offset += PIECE_BYTES) {
    signal?.throwIfAborted();
    if (array.byteLength !== total) throw new TenonError('INVALID', "a tensor's buffer has been detached or resized");
    copy(offset, new Uint8Array(array.buffer, array.byteOffset + offset, Math.min(PIECE_BYTES, total - offset)));
    await pause();
  }
}

/** Dense, row-major elements. They are in an ordinary array, unless the tensor was kept on a device or is in a graph. */
export class Tensor<T extends ElementType = ElementType> {
  readonly #type: T;
  readonly #shape: readonly number[] | undefined;
  #data: TypedArray | string[] | undefined;
  #handle: Handle | undefined;

  /** With no `data` it is filled with zeros. A typed array is shared, not copied. */
  constructor(type: T, shape: Shape, data?: NoInfer<Elements[T] | (T extends 'u8' ? Uint8ClampedArray : never)>);
  /** @internal */
  constructor(mark: typeof ADOPTED, type: T, shape: readonly number[] | undefined);
  constructor(...given: unknown[]) {
    if (given[0] === ADOPTED) {
      this.#type = given[1] as T;
      this.#shape = given[2] as number[] | undefined;
      return;
    }
    const isList = given.length === 1 && Array.isArray(given[0]);
    if (!isList && given.length !== 2 && given.length !== 3)
      throw new TypeError(
        `new Tensor takes an array of strings, or a type, a shape and perhaps data; got ${given.length} arguments`,
      );
    const [type, shape, data] = isList ? ['string', [(given[0] as unknown[]).length], given[0]] : given;
    this.#type = type as T;
    typeNumber(this.#type);
    this.#shape = checkedShape(shape);
    const size = this.getSize();
    if (data !== undefined) checkElements(this.#type, size, data);
    if (type === 'string') this.#data = data === undefined ? new Array<string>(size).fill('') : [...(data as string[])];
    else this.#data = (data as TypedArray | undefined) ?? arrayOf(this.#type, lengthOf(this.#type, size));
  }

  /** Reads a NumPy .npy file or an ONNX TensorProto. */
  static async load(path: string): Promise<Tensor> {
    return Tensor.fetched(await native.loadTensor(undefined, path));
  }

  /** The elements themselves. Setting it copies into them. */
  get data(): Elements[T] {
    if (this.#data !== undefined) return this.#data as Elements[T];
    this.#liveHandle();
    throw new TenonError('INVALID', 'the tensor has no elements here; if it was kept on a device, await download()');
  }

  set data(data: Elements[T]) {
    const own: TypedArray | string[] = this.data;
    checkElements(this.#type, this.getSize(), data);
    if (Array.isArray(own)) this.#data = [...(data as string[])];
    else own.set(data as never);
  }

  getData(): Elements[T];
  getData(...given: unknown[]): Elements[T] {
    refuseArguments('getData', given);
    return this.data;
  }

  /** In a graph, a dimension that isn't known is -1, and a rank that isn't known is an error. */
  getShape(): number[];
  getShape(...given: unknown[]): number[] {
    refuseArguments('getShape', given);
    if (this.#shape === undefined) throw new TenonError('INVALID', "the tensor's rank isn't known");
    return [...this.#shape];
  }

  getElementType(): T;
  getElementType(...given: unknown[]): T {
    refuseArguments('getElementType', given);
    return this.#type;
  }

  /** The number of elements, or -1 if it isn't known. */
  getSize(): number;
  getSize(...given: unknown[]): number {
    refuseArguments('getSize', given);
    return this.#shape?.reduce((size, each) => (size < 0 || each < 0 ? -1 : size * each), 1) ?? -1;
  }

  /** Checks the type, and tells the compiler. */
  as<U extends ElementType>(type: U): Tensor<U> {
    const wanted: ElementType = type;
    if (wanted !== this.#type) throw new TypeError(`expected a tensor of ${type}, got ${this.#type}`);
    return this as unknown as Tensor<U>;
  }

  /** "NAME:ID" of the device that it is on, or "". */
  get device(): string {
    return this.#data !== undefined ? '' : native.device(this.#liveHandle());
  }

  /** A tensor with the same elements in an array, which is this one if it has them. */
  async download(options: TaskOptions = {}): Promise<Tensor<T>> {
    if (this.#data !== undefined) return this;
    return (await Tensor.fetched(await watched(options, (watch) => native.download(watch, this.#liveHandle())))).as(
      this.#type,
    );
  }

  /** `path` ends in .npy or .pb. */
  save(path: string): Promise<void> {
    return Tensor.sending([this], undefined, ([sent]) => native.saveTensor(undefined, sent, path));
  }

  /** Lets go of the elements now, and not when the tensor is collected. */
  dispose(): void {
    if (this.#handle !== undefined) native.dispose(this.#handle);
    this.#handle = this.#data = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #liveHandle(): Handle {
    if (this.#handle === undefined) throw new TenonError('INVALID', 'the tensor has been disposed');
    return this.#handle;
  }

  /** @internal */
  static sent(tensor: unknown): Sent {
    if (!(tensor instanceof Tensor)) throw new TypeError(`expected a Tensor, got ${describe(tensor)}`);
    const { type, data } = { type: tensor.#type as ElementType, data: tensor.#data };
    if (data === undefined) return tensor.#liveHandle();
    if (Array.isArray(data)) checkElements(type, tensor.getSize(), data);
    else if (data.length !== lengthOf(type, tensor.getSize()))
      throw new TenonError('INVALID', "a tensor's buffer has been detached or resized");
    return [typeNumber(type), tensor.#shape ?? [], data];
  }

  /**
   * Calls `use` with the tensors in the addon's form: at once, unless one is large.
   * @internal
   */
  static async sending<R>(
    tensors: readonly unknown[],
    signal: AbortSignal | undefined,
    use: (sent: (Sent | undefined)[]) => Promise<R>,
  ): Promise<R> {
    const sent = tensors.map((tensor) => (tensor === undefined ? undefined : Tensor.sent(tensor)));
    const copies: Handle[] = [];
    try {
      for (const [index, each] of sent.entries()) {
        if (!Array.isArray(each)) continue;
        const [type, shape, data] = each as unknown as [number, number[], TypedArray | string[]];
        if (Array.isArray(data) || data.byteLength <= PIECE_BYTES) continue;
        const copy = native.allocate(type, shape);
        copies.push((sent[index] = copy));
        await inPieces(
          data,
          (offset, piece) => {
            native.write(copy, offset, piece);
          },
          signal,
        );
      }
      return await use(sent);
    } finally {
      for (const copy of copies) native.dispose(copy);
    }
  }

  /** @internal */
  static adopted([number, shape, contents]: Parcel): Tensor {
    const tensor = new Tensor(ADOPTED, typeOf(number), shape);
    if (Array.isArray(contents)) tensor.#data = contents;
    else if ('byteLength' in contents) tensor.#data = arrayOf(tensor.#type, contents);
    else tensor.#handle = contents;
    return tensor;
  }

  /**
   * As `adopted`, but a large tensor's elements are copied out.
   * @internal
   */
  static fetched(parcel: Parcel): Tensor | Promise<Tensor> {
    const tensor = Tensor.adopted(parcel);
    const handle = tensor.#handle;
    if (handle === undefined || parcel[0] !== typeNumber(tensor.#type)) return tensor;
    const data = arrayOf(tensor.#type, lengthOf(tensor.#type, tensor.getSize()));
    return inPieces(data, (offset, piece) => {
      native.read(handle, offset, piece);
    }).then(() => {
      tensor.dispose();
      tensor.#data = data;
      return tensor;
    });
  }

  /**
   * The results of a run. A series of small runs would otherwise never leave the loop's turn.
   * @internal
   */
  static async received(parcels: Parcel[], isKept: (index: number) => boolean): Promise<Tensor[]> {
    const tensors: Tensor[] = [];
    for (const parcel of parcels) {
      const tensor = isKept(tensors.length) ? Tensor.adopted(parcel) : Tensor.fetched(parcel);
      tensors.push(tensor instanceof Tensor ? tensor : await tensor);
    }
    await pause();
    return tensors;
  }
}
