import { useMutation } from '@tanstack/react-query';
import { ApiError, type Query, send } from './http.js';

/** A browser may still be saving the file for a while after the click. */
const keptMilliseconds = 60_000;

/** The header gives the name twice if it is not ASCII, and then `filename*` is the whole one. */
function fileNameOf({ headers }: Response): string {
  const disposition = headers.get('content-disposition') ?? '';
  const encoded = /; filename\*=UTF-8''([^;"]+)$/i.exec(disposition)?.[1];
  if (encoded) return decodeURIComponent(encoded);
  const [, quoted, bare] = /filename=(?:"((?:\\.|[^"])*)"|([^;]+))/.exec(disposition) ?? [];
  return quoted?.replace(/\\(.)/g, '$1') ?? bare ?? 'download';
}

/** Saves a file of the API once it is whole. A plain link would not say that it failed. */
async function download({ path, query }: { path: string; query?: Query }): Promise<void> {
  const response = await send(path, { query }).catch((error: ApiError) => {
    throw new ApiError(error.status, `Nothing was downloaded. ${error.message}`);
  });
  const file = await response.blob().catch(() => {
    throw new ApiError(0, 'The download broke off, and nothing was saved. Try again.');
  });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: fileNameOf(response) }).click();
  setTimeout(() => URL.revokeObjectURL(href), keptMilliseconds);
}

/** `mutate({ path, query })` downloads. Show `isPending`, and `error` in a `Failure`. */
export const useDownload = () => useMutation({ mutationFn: download });
