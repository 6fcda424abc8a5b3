// An app of onnxruntime-node's. Usage: node.cjs MODEL INPUT_JSON [kill]. It prints the results of two runs.
const { readdirSync, readFileSync } = require('node:fs');
const { InferenceSession, Tensor } = require('onnxruntime-node');

const [model, input, kills] = process.argv.slice(2);

function killOwnChildren() {
  const childrenOf = (task) => readFileSync(`/proc/self/task/${task}/children`, 'utf8').match(/\d+/g) ?? [];
  for (const child of readdirSync('/proc/self/task').flatMap(childrenOf)) process.kill(Number(child), 'SIGKILL');
}

async function main() {
  const { dims, data } = JSON.parse(readFileSync(input, 'utf8'));
  const session = await InferenceSession.create(model, { enableProfiling: true, profileFilePrefix: 'profile' });
  const feeds = { [session.inputNames[0]]: new Tensor('float32', data, dims) };
  const run = async () => [...(await session.run(feeds))[session.outputNames[0]].data];
  const first = await run();
  if (kills) killOwnChildren();
  const second = await run();
  const refusal = await session.run({ [session.inputNames[0]]: new Tensor('int32', [1], [1]) }).catch((error) => error);
  session.endProfiling();
  const ports = [session.inputMetadata, session.outputMetadata];
  console.log(JSON.stringify({ results: [first, second], ports, isRefused: refusal instanceof Error }));
  await session.release();
}

void main();
