// Tensors as onnxruntime-common has them, and as Tenon does.
import type { Tensor as OrtTensor } from 'onnxruntime-common';

import { arrayOf, type ElementType } from '../elements';
import { Tensor } from '../tensor';

const TYPES = {
  float32: 'f32',
  float64: 'f64',
  float16: 'f16',
  int8: 'i8',
  int16: 'i16',
  int32: 'i32',
  int64: 'i64',
  uint8: 'u8',
  uint16: 'u16',
  uint32: 'u32',
  uint64: 'u64',
  int4: 'i4',
  uint4: 'u4',
  bool: 'boolean',
  string: 'string',
} as const satisfies Record<OrtTensor.Type, ElementType>;

const NAMES = new Map(Object.entries(TYPES).map(([name, type]) => [type as ElementType, name as OrtTensor.Type]));

/** What a session needs of a result, to make its own tensor of it. */
export type Result = Pick<OrtTensor, 'type' | 'dims'> & { data: unknown };

export function nameOf(type: ElementType): OrtTensor.Type {
  const name = NAMES.get(type);
  if (name === undefined) throw new TypeError(`onnxruntime-common has no tensors of ${type}`);
  return name;
}

/** It shares the elements, but for those of 4 bits, which Tenon doesn't pack. */
export function tensorOf({ type: name, dims, data, size }: OrtTensor): Tensor {
  const type: ElementType = TYPES[name];
  if (Array.isArray(data)) return new Tensor('string', dims, data);
  if (type === 'i4' || type === 'u4') {
    const nibbles = Uint8Array.from({ length: size }, (_, i) => (Number(data[i >> 1]) >> (4 * (i & 1))) & 15);
    return new Tensor(type, dims, nibbles);
  }
  // A Float16Array, where the engine has those.
  if (type === 'f16') return new Tensor(type, dims, new Uint16Array(data.buffer, data.byteOffset, data.length));
  return new Tensor(type, dims, data);
}

export function resultOf(tensor: Tensor): Result {
  const type = tensor.getElementType();
  const result = { type: nameOf(type), dims: tensor.getShape(), data: tensor.data };
  if (type !== 'i4' && type !== 'u4') return result;
  const nibbles = tensor.data as Uint8Array;
  const pair = (i: number): number => ((nibbles[2 * i] ?? 0) & 15) | ((nibbles[2 * i + 1] ?? 0) << 4);
  const packed = arrayOf(type === 'i4' ? 'i8' : 'u8', Math.ceil(nibbles.length / 2)) as Int8Array | Uint8Array;
  return { ...result, data: packed.map((_, i) => pair(i)) };
}

/** For an output that the app brought a tensor for. */
export function copyInto(target: OrtTensor, { type, dims, data }: Result, name: string): OrtTensor {
  const [found, wanted] = [`${type}[${dims.join()}]`, `${target.type}[${target.dims.join()}]`];
  if (found !== wanted)
    throw new TypeError(`output "${name}": the result is ${found}, but the tensor given for it is ${wanted}`);
  const bytesOf = (view: ArrayBufferView): Uint8Array => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  if (Array.isArray(target.data)) Object.assign(target.data, data);
  else bytesOf(target.data).set(bytesOf(data as ArrayBufferView));
  return target;
}
