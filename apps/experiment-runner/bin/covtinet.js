#!/usr/bin/env node
import { enableCompileCache } from 'node:module';

// Compiling is a third of the start, here and in each thread and process, which take the folder from the environment.
const { directory } = enableCompileCache();
if (directory) process.env.NODE_COMPILE_CACHE ??= directory;
await import('../dist/main.js');
