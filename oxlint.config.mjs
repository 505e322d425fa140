// A lib may import only those on the floors below its own.
const floors = [
  ['karum'],
  ['review', 'training', 'queue', 'service'],
  ['translation', 'engine', 'trainer', 'labels'],
  ['network', 'schemas'],
  ['jobs', 'checkpoint', 'corpus', 'mbr'],
  ['onnx', 'search', 'metrics', 'text', 'store', 'child', 'options'],
];
const computing = ['metrics', 'mbr', 'search', 'text'];

const throughIndex = { regex: '(^|/)(libs/|\\.\\./\\w+/src/)', message: 'Enter a lib through its #name.' };
const noNest = { regex: '^@nestjs/', message: 'Nest stays in apps/ and libs/service.' };
const noFiles = { regex: '^(node:fs|#store$)', message: 'This lib only computes.' };
const noEngine = { regex: '^#(engine|karum)$', message: 'This code is handed a generator and never loads the engine.' };
const restrict = (files, ...patterns) => ({
  files: [files],
  rules: { 'no-restricted-imports': ['error', { patterns }] },
});

export default {
  plugins: ['typescript', 'import', 'unicorn', 'oxc', 'vitest'],
  categories: { correctness: 'error' },
  rules: {
    eqeqeq: 'error',
    'import/no-cycle': 'error',
    'typescript/no-explicit-any': 'error',
    'typescript/no-floating-promises': 'error',
    'typescript/no-misused-promises': 'error',
    'vitest/expect-expect': ['error', { assertFunctionNames: ['expect*'] }],
    'vitest/require-mock-type-parameters': 'off',
  },
  overrides: [
    ...floors.flatMap((libs, floor) => {
      const notBelow = floors.slice(0, floor + 1).flat();
      return libs.map((lib) =>
        restrict(
          `libs/${lib}/**`,
          { regex: `^#(${notBelow.join('|')})$`, message: 'A lib imports only from the floors below it.' },
          throughIndex,
          ...(lib === 'service' ? [] : [noNest]),
          ...(['queue', 'review'].includes(lib) ? [noEngine] : []),
          ...(computing.includes(lib) ? [noFiles] : []),
        ),
      );
    }),
    // A test may drive its lib through those above it.
    restrict('libs/**/*.test.ts', throughIndex),
    restrict('apps/**', { ...throughIndex, regex: '(^|/)libs/' }),
    restrict('apps/reducer/**', { ...throughIndex, regex: '(^|/)libs/' }, noEngine),
  ],
};
