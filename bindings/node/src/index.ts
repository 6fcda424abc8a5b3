export * from './core';
export { functions, Ops } from './generated/ops';
