// Preloaded into a process and its workers, to keep in WATCH_FOLDER what ONNX Runtime is asked to do: the profile of
// each WebGPU session, and the model of each CUDA session, which then runs on the CPU provider in CUDA's place.
const { randomUUID } = require('node:crypto');
const { writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { InferenceSession } = require('onnxruntime-node');

const create = InferenceSession.create.bind(InferenceSession);

InferenceSession.create = async (model, options) => {
  const path = join(process.env.WATCH_FOLDER, randomUUID());
  if (options.executionProviders[0] === 'cuda') {
    writeFileSync(`${path}.onnx`, model);
    return create(model, { ...options, executionProviders: ['cpu'] });
  }
  const session = await create(model, { ...options, enableProfiling: true, profileFilePrefix: path });
  const run = session.run.bind(session);
  let runs = 0;
  // One run shows where every operator is placed.
  session.run = (feeds) => run(feeds).finally(() => runs++ === 0 && session.endProfiling());
  return session;
};
