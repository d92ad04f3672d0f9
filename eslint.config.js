import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import globals from 'globals';
import ts from 'typescript-eslint';

/** A package may import from its own layer and from those before it. */
const LAYERS = ['base', 'data', 'engines', 'models', 'analysis', 'front-door', 'study', 'app'];

const depConstraints = LAYERS.map((layer, index) => ({
  sourceTag: `layer:${layer}`,
  onlyDependOnLibsWithTags: LAYERS.slice(0, index + 1)
    // Analysis works on any vectors or classifier, so it may not know a concrete model.
    .filter((other) => !(layer === 'analysis' && other === 'models'))
    .map((other) => `layer:${other}`),
}));

export default ts.config(
  { ignores: ['**/dist', '.nx', 'out'] },
  js.configs.recommended,
  ts.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['{packages,apps}/*/src/**/*.ts'],
    ignores: ['**/*.spec.ts'],
    plugins: { '@nx': nx },
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@nx/enforce-module-boundaries': [
        'error',
        {
          depConstraints,
          banTransitiveDependencies: true,
          checkDynamicDependenciesExceptions: ['@covtinet/.*'],
        },
      ],
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
    },
  },
  {
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector:
            "ExpressionStatement > CallExpression[callee.object.name='fc'][callee.property.name='assert']",
          message: 'Await it, or the test ends before the property is checked.',
        },
      ],
    },
  },
  // What `using` holds may be wanted only for its disposal.
  { rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreUsingDeclarations: true }] } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  // AssemblyScript has 64-bit integers.
  { files: ['packages/*/assembly/**/*.ts'], rules: { 'no-loss-of-precision': 'off' } },
  { files: ['packages/*/src/**/*.ts'], rules: { 'no-console': 'error' } },
);
