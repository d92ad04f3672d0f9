import { serveRequests } from '@covtinet/core/node';
import type { Value } from '../tensor.js';
import type { ReplicaData } from './replicas.js';
import { fromOrt, openSession, toOrt, type Session } from './session.js';

let opened: Promise<Session> | undefined;

serveRequests(async (inputs: Value[], { place, ...emitted }: ReplicaData): Promise<Value[]> => {
  // The binding takes no array in shared memory.
  opened ??= openSession({ ...emitted, model: emitted.model.slice() }, place);
  return (await (await opened).run(inputs.map(toOrt))).map(fromOrt);
});
