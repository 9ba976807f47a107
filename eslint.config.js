import js from '@eslint/js';

const PARSES_MARKUP = ['innerHTML', 'outerHTML', 'insertAdjacentHTML', 'setHTMLUnsafe', 'srcdoc'];

export default [
  js.configs.recommended,
  {
    rules: {
      // tsc knows the browser's globals, and reports any other.
      'no-undef': 'off',
      'no-restricted-properties': [
        'error',
        ...PARSES_MARKUP.map((property) => ({ property, message: 'Logs and names stay text.' })),
      ],
      'no-eval': 'error',
      'no-new-func': 'error',
      'no-shadow': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
      eqeqeq: 'error',
      'max-lines': ['error', 300],
    },
  },
];
