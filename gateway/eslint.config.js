import { fileURLToPath } from 'node:url';

import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript';
import typescript from 'typescript-eslint';

import { typeErrors } from './type-errors.js';

// ESLint runs in the directory above, to reach the benchmark too.
export default defineConfig(
  { ignores: ['gateway/dist', 'gateway/playground'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node }, rules: { eqeqeq: 'error', 'prefer-const': 'error' } },
  {
    files: ['gateway/src/**/*.ts'],
    extends: [typescript.configs.strictTypeChecked, typeErrors(ts)],
    languageOptions: {
      parserOptions: { project: './tsconfig.json', tsconfigRootDir: fileURLToPath(new URL('.', import.meta.url)) },
    },
    rules: {
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
    },
  },
);
