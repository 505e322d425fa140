#!/usr/bin/env node
// Training's steps run on libuv's threads, and do best with one for each core. This file is CommonJS because loading
// an ES module starts those threads, and their number is then fixed.
process.env.UV_THREADPOOL_SIZE ??= String(Math.min(Math.max(2, require('node:os').availableParallelism()), 12));
const main = '../dist/apps/cli/src/main.js';
// `require` is the quicker, where this Node can load an ES module with it.
if (process.features.require_module) require(main);
else void import(main);
