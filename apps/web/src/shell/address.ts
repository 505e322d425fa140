// A view's address is `?query#/path`. With the path in the fragment, the server needs no route for it.
import { navigate, useLocationProperty, useSearch } from 'wouter/use-browser-location';

const currentPath = () => `/${location.hash.replace(/^#?\/?/, '')}`;

function hrefOf(to: string): string {
  const [path, query] = to.split('?');
  return `${location.pathname}${query ? `?${query}` : ''}#${path}`;
}

const go: typeof navigate = (to, options) => navigate(hrefOf(String(to)), options);

/** The router's hook. Its own for fragments carries one view's query into the next, and misses Back between queries. */
export const useAddress = Object.assign((): [string, typeof go] => [useLocationProperty(currentPath), go], {
  hrefs: hrefOf,
  // The router decodes a query before it is parsed, which would make `%41` in a search an A.
  searchHook: () => useSearch().replaceAll('%25', '%2525'),
});
