import type { ServerInfo } from '#schemas';

export function ModelsPage(_: { server: ServerInfo }) {
  return null;
}
