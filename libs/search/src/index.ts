export { builtInRecipes, defaultRecipe } from './built-in.js';
export { type Recipe, type RecipeInput, recipeLimits, recipeSchema, widthOf } from './recipe.js';
