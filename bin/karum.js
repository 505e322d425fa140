#!/usr/bin/env node
// Training's steps run on libuv's threads, and do best with one for each core. This file is CommonJS because loading
// an ES module starts those threads, and their number is then fixed.
process.env.UV_THREADPOOL_SIZE ??= String(Math.min(Math.max(2, require('node:os').availableParallelism()), 12));
require('../dist/apps/cli/src/main.js');
