import { builtInRecipes, type Recipe, recipeNames, recipeSchema } from '#schemas';

/** A job fits the utility and its tokens to its own languages and files, so they do not tell one recipe from another. */
const keyOf = (recipe: Recipe) => JSON.stringify({ ...recipe, utility: undefined, tokenize: undefined });

const names = new Map(recipeNames.map((name) => [keyOf(recipeSchema.parse(builtInRecipes[name])), name]));

/** A job stores its recipe whole, without the name that it was asked for by. */
export const recipeNameOf = (recipe: Recipe): string | undefined => names.get(keyOf(recipe));
