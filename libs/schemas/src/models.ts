import { z } from 'zod';

export const servedModelSchema = z.object({
  name: z.string(),
  preset: z.string().optional(),
  prefix: z.string().optional(),
  segmentBytes: z.int().optional(),
  workers: z.int().optional().describe('Absent while the queue cannot be reached'),
  from: z.string().optional().describe('The language that it reads, unless a job names another'),
  to: z.string().optional().describe('The language that it writes, unless a job names another'),
  languages: z.array(z.string()).optional().describe("A multilingual model's own codes, if its tokenizer is at hand"),
  parameters: z.int().optional().describe('Absent if its manifest does not say and its config.json is not at hand'),
  licence: z.string().optional().describe("From its manifest. A trained model has its base model's"),
  origin: z.enum(['hub', 'folder', 's3', 'training']),
  repository: z.string().optional().describe('Its Hugging Face id'),
  training: z
    .object({
      job: z.string(),
      name: z.string(),
      base: z.string().optional().describe('The model that it went on from. Absent for a new model'),
      score: z.number().optional(),
    })
    .optional(),
});

export const modelListSchema = z.object({ models: z.array(servedModelSchema) });

export type ServedModel = z.output<typeof servedModelSchema>;
export type ModelList = z.output<typeof modelListSchema>;
