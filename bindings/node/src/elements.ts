// Element types, and the arrays that hold them.
import { describe } from './errors';

/** What holds each type's elements. f16 and bf16 are given as their bits, and a complex number as two reals. */
export interface Elements {
  f32: Float32Array;
  u8: Uint8Array;
  i8: Int8Array;
  u16: Uint16Array;
  i16: Int16Array;
  i32: Int32Array;
  i64: BigInt64Array;
  string: string[];
  boolean: Uint8Array;
  f16: Uint16Array;
  f64: Float64Array;
  u32: Uint32Array;
  u64: BigUint64Array;
  c64: Float32Array;
  c128: Float64Array;
  bf16: Uint16Array;
  f8e4m3fn: Uint8Array;
  f8e4m3fnuz: Uint8Array;
  f8e5m2: Uint8Array;
  f8e5m2fnuz: Uint8Array;
  u4: Uint8Array;
  i4: Uint8Array;
  f4e2m1: Uint8Array;
  f8e8m0: Uint8Array;
  u2: Uint8Array;
  i2: Uint8Array;
}

export type ElementType = keyof Elements;

/** @internal */
export type TypedArray = Exclude<Elements[ElementType], string[]>;

// In the order of their numbers.
const ARRAYS = {
  f32: Float32Array,
  u8: Uint8Array,
  i8: Int8Array,
  u16: Uint16Array,
  i16: Int16Array,
  i32: Int32Array,
  i64: BigInt64Array,
  string: Array,
  boolean: Uint8Array,
  f16: Uint16Array,
  f64: Float64Array,
  u32: Uint32Array,
  u64: BigUint64Array,
  c64: Float32Array,
  c128: Float64Array,
  bf16: Uint16Array,
  f8e4m3fn: Uint8Array,
  f8e4m3fnuz: Uint8Array,
  f8e5m2: Uint8Array,
  f8e5m2fnuz: Uint8Array,
  u4: Uint8Array,
  i4: Uint8Array,
  f4e2m1: Uint8Array,
  f8e8m0: Uint8Array,
  u2: Uint8Array,
  i2: Uint8Array,
} satisfies Record<ElementType, unknown>;

const TYPES = Object.keys(ARRAYS) as ElementType[];
const NUMBERS = new Map(TYPES.map((type, index) => [type, index + 1]));

/** Each type's name, as in `element.f32`. */
export const element = Object.freeze(Object.fromEntries(TYPES.map((type) => [type, type]))) as {
  readonly [T in ElementType]: T;
};

/** Its number in ONNX, as an attribute such as Cast's `to` takes it by name. */
export function typeNumber(type: ElementType): number {
  const number = NUMBERS.get(type);
  if (number === undefined)
    throw new TypeError(`${describe(type)} is no element type; expected one of ${TYPES.join(', ')}`);
  return number;
}

/**
 * The bits above the lowest eight mark a sequence or an optional.
 * @internal
 */
export function typeOf(number: number): ElementType {
  return TYPES[(number & 0xff) - 1] ?? 'u8';
}

/** @internal */
export function arrayOf(type: ElementType, source: number | ArrayBuffer): TypedArray {
  return new (ARRAYS[type] as new (source: number | ArrayBuffer) => TypedArray)(source);
}

/** @internal */
export function lengthOf(type: ElementType, size: number): number {
  return type === 'c64' || type === 'c128' ? 2 * size : size;
}

/**
 * It goes by name, since an array may come from another realm.
 * @internal
 */
export function checkElements(type: ElementType, size: number, data: unknown): void {
  const wanted = ARRAYS[type].name;
  const found = describe(data);
  const isRight =
    type === 'string'
      ? Array.isArray(data)
      : ArrayBuffer.isView(data) && (found === wanted || (type === 'u8' && found === 'Uint8ClampedArray'));
  if (!isRight)
    throw new TypeError(
      `a tensor of ${type} needs ${type === 'string' ? 'an array of strings' : wanted}, got ${found}`,
    );
  const { length } = data as ArrayLike<unknown>;
  if (length !== lengthOf(type, size))
    throw new RangeError(`the shape needs ${lengthOf(type, size)} elements, and the array has ${length}`);
  if (type !== 'string') return;
  for (const each of data as unknown[]) {
    if (typeof each !== 'string') throw new TypeError(`a tensor of string has an element that is ${describe(each)}`);
  }
}
