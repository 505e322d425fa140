// Where the server keeps its models and jobs is the operator's business.
import { basename, isAbsolute } from 'node:path';
import { allModelsOf, type AnyStatus, type Settings } from '#schemas';
import type { PinnedModel } from '#checkpoint';
import { cacheFolder, isS3 } from '#store';
// Not through the lib's index, which would load Nest in every helper.
import { maskSecrets } from '#service/secrets';

const isPlace = (id: string) => isAbsolute(id) || isS3(id);
/** A job that the command line put in the same store names its model and files by their paths. */
const lastPart = (name: string) => (isPlace(name) ? basename(name) : name);

/** `places` may be S3 addresses or hold spaces, which the pattern of a path would miss. */
export function redact(message: string, places: (string | undefined)[]): string {
  return [...places, cacheFolder()]
    .filter((place) => place !== undefined && isPlace(place) && place.length > 1)
    .reduce<string>((rest, place) => rest.replaceAll(place!, '…'), maskSecrets(message))
    .replace(/\b(https?|rediss?):\/\/\S+/g, '…')
    .replace(/(?<=^|[\s'"(=]|file:\/\/)(\/[^\s/'"]+)+(?=\/)/g, '…');
}

function shownModel({ name, id, adapter, ...pinned }: PinnedModel): PinnedModel {
  return {
    name: lastPart(name),
    id: isPlace(id) ? lastPart(name) : id,
    ...pinned,
    adapter: adapter && { ...adapter, id: isPlace(adapter.id) ? 'adapter' : adapter.id },
  };
}

const shownFile = <F extends { name: string }>(file: F): F => ({ ...file, name: basename(file.name) });

export const placesOf = (status: AnyStatus, store: string) => [
  store,
  ...('training' in status
    ? []
    : allModelsOf(status.settings).flatMap(({ pinned }) => [pinned.adapter?.id, pinned.id])),
];

export function redactStatus(status: AnyStatus, store: string): AnyStatus {
  if ('training' in status) {
    const data = status.training.data.map((files) => files.map(shownFile));
    return { ...status, error: status.error && redact(status.error, [store]), training: { ...status.training, data } };
  }
  const { error, generated, report } = status;
  const { models, reverseModel } = status.settings;
  const places = placesOf(status, store);
  const settings: Settings = {
    ...status.settings,
    models: models.map((model) => ({ ...model, pinned: shownModel(model.pinned) })),
    reverseModel: reverseModel && { ...reverseModel, pinned: shownModel(reverseModel.pinned) },
  };
  return {
    ...status,
    error: error && redact(error, places),
    generated: generated.map((count) => ({ ...count, model: lastPart(count.model) })),
    settings,
    report: report && {
      ...report,
      settings,
      input: shownFile(report.input),
      memory: report.memory && shownFile(report.memory),
      glossary: report.glossary && shownFile(report.glossary),
      failures: report.failures.map((failure) => ({ ...failure, error: redact(failure.error, places) })),
    },
  };
}
