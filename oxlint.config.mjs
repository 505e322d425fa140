// Each lib may import only those after it.
const libs = 'karum queue pipeline labels engine model job search mbr metrics text corpus child store errors'.split(
  ' ',
);

const throughIndex = { regex: '(^|/)(libs/|\\.\\./\\w+/src/)', message: 'Enter a lib through its #name.' };
const noNest = { regex: '^@nestjs/', message: 'Nest stays in apps/ and libs/queue.' };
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
    ...libs.map((lib, i) =>
      restrict(
        `libs/${lib}/**`,
        { regex: `^#(${libs.slice(0, i + 1).join('|')})$`, message: 'Imports run down the list of libs.' },
        throughIndex,
        ...(lib === 'queue' ? [] : [noNest]),
        ...(lib === 'queue' || lib === 'pipeline' ? [noEngine] : []),
      ),
    ),
    restrict('apps/**', { ...throughIndex, regex: '(^|/)libs/' }),
    restrict('apps/reducer/**', { ...throughIndex, regex: '(^|/)libs/' }, noEngine),
  ],
};
