// `npm start -- ARGS` is `karum ARGS`; with no arguments it translates the bundled example.
if (process.argv.length === 2) process.argv.push('translate', 'examples/english.txt', '--model', 't5-small-en-de');
else process.chdir(process.env.INIT_CWD ?? '.');
require('../bin/karum.js');
