#!/usr/bin/env node
// The engine runs a batch on each of up to 8 of libuv's threads. This file is CommonJS because loading an ES module
// starts those threads, and their number is then fixed.
process.env.UV_THREADPOOL_SIZE ??= '12';
void import('../dist/apps/cli/src/main.js');
