// Serves llama_cpp.py. Each line that it reads has a length to cut back to, tokens to add, and how many to decode then.
import { createInterface } from 'node:readline';

import { getLlama } from 'node-llama-cpp';

const [modelPath, threads, contextSize] = process.argv.slice(2);
const llama = await getLlama({ gpu: false, build: 'never', maxThreads: Number(threads), logLevel: 'error' });
const model = await llama.loadModel({ modelPath });
const context = await model.createContext({ contextSize: Number(contextSize), threads: Number(threads) });
const sequence = context.getSequence();

for await (const line of createInterface({ input: process.stdin })) {
  const { length, prompt, count } = JSON.parse(line);
  await sequence.eraseContextTokenRanges([{ start: length, end: sequence.nextTokenIndex }]);
  const [tokens, seconds] = [[], []];
  let last = performance.now();
  for await (const token of sequence.evaluate(prompt, { temperature: 0, yieldEogToken: true })) {
    seconds.push((performance.now() - last) / 1000);
    last = performance.now();
    if (tokens.push(token) > count) break;
  }
  console.log(JSON.stringify({ tokens, seconds }));
}
