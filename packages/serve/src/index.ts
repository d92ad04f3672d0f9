export type { Servable } from './protocol.js';
export { serve } from './serve.js';
export type { ServeOptions, Server } from './serve.js';
