export * from './api.js';
export { builtInRecipes, defaultRecipe } from './built-in-recipes.js';
export { type Draw, engineVersion, type GenerateRequest, type Generator, type Outcome } from './generator.js';
export { type Job, type JobModel, jobSchema, type Settings } from './job.js';
export * from './options.js';
export { type Recipe, type RecipeInput, recipeSchema } from './recipe.js';
export {
  type Candidate,
  candidateSchema,
  type Flag,
  flagNames,
  type ResultRow,
  rowSchema,
  type Segment,
  segmentSchema,
  type Verdict,
  verdictSchema,
} from './records.js';
export * from './review.js';
export { type JobStatus, type Report, reportSchema, type TranslationDetails } from './status.js';
export { type JobFile, jobIdSchema, type Upload } from '#jobs';
export * from './training.js';
