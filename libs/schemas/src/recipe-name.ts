import { builtInRecipes } from './built-in-recipes.js';
import { recipeNames } from './options.js';
import { type Recipe, recipeSchema } from './recipe.js';

/** A job fits the utility and its tokens to its own languages and files, so they do not tell one recipe from another. */
const keyOf = (recipe: Recipe) => JSON.stringify({ ...recipe, utility: undefined, tokenize: undefined });

const names = new Map(recipeNames.map((name) => [keyOf(recipeSchema.parse(builtInRecipes[name])), name]));

/** A job stores its recipe whole, without the name that it was asked for by. */
export const recipeNameOf = (recipe: Recipe): (typeof recipeNames)[number] | undefined => names.get(keyOf(recipe));
