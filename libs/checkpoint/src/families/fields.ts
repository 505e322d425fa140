import { z } from 'zod';

export const size = z.int().positive();
export const token = z.int().min(0);
export const endToken = z.union([token, z.tuple([token]).transform(([only]) => only)]);

// oxfmt-ignore
const activations = {
  relu: 'relu', gelu: 'gelu', gelu_new: 'gelu-tanh', gelu_pytorch_tanh: 'gelu-tanh', silu: 'silu', swish: 'silu',
} as const;
const names = Object.keys(activations) as (keyof typeof activations)[];

export const activation = z
  .enum(names, { error: ({ input }) => `the activation ${String(input)} is not supported. Use ${names.join(', ')}` })
  .transform((name) => activations[name]);
