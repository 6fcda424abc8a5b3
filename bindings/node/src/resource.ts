import { TenonError } from './errors';
import { type Handle, native } from './native';

declare global {
  interface SymbolConstructor {
    readonly dispose: unique symbol;
  }
}

/** It is freed when it is disposed or collected. Work in progress, and what was made from it, go on. */
export abstract class Resource {
  #handle: Handle | undefined;

  /** @internal */
  protected constructor(handle: Handle) {
    this.#handle = handle;
  }

  /** @internal */
  get handle(): Handle {
    if (this.#handle === undefined)
      throw new TenonError('INVALID', `the ${this.constructor.name.toLowerCase()} has been disposed`);
    return this.#handle;
  }

  get isDisposed(): boolean {
    return this.#handle === undefined;
  }

  dispose(): void {
    if (this.#handle !== undefined) native.dispose(this.#handle);
    this.#handle = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
