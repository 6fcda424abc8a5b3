// All but the typed ops, which are generated, and import this.
import type { ElementType } from './elements';
import { native } from './native';
import { Tensor as TensorClass } from './tensor';

export { element, type Elements, type ElementType, typeNumber } from './elements';
export { type ErrorCode, refuseOptions, TenonError } from './errors';
export { type Config, type Device, Host, type HostEvent, type HostOptions } from './host';
export { Model, type ModelSource, type Port } from './model';
export { Profile } from './profile';
export type { MemoryUse, NodeReport, Timing } from './reports';
export {
  type Attribute,
  type Attributes,
  type EagerOptions,
  type Mode,
  type Operand,
  type Result,
  Scope,
} from './scope';
export { type RunOptions, Session, type SessionOptions } from './session';
export { State, type StateOptions } from './state';
export type { Shape } from './tensor';
export type { Progress, TaskOptions } from './waiting';

export const version: string = native.version;

// A class can't say that one of its constructors fixes its type argument.
export type Tensor<T extends ElementType = ElementType> = TensorClass<T>;
export const Tensor = TensorClass as typeof TensorClass & (new (strings: readonly string[]) => Tensor<'string'>);
