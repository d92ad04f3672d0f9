import ort from 'onnxruntime-node';
import { exclusively } from '../engine/gpu-lock.js';
import { sessionsOn } from './ort-sessions.js';

// Failures come back as errors, and need not be printed too.
ort.env.logLevel = 'fatal';

export const sessions = sessionsOn(ort, exclusively);
export const { openSession, toOrt } = sessions;
export { fromOrt, type Place, type Session } from './ort-sessions.js';
