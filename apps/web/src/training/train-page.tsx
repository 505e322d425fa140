import type { ServerInfo } from '#schemas';

export function TrainPage(_: { server: ServerInfo }) {
  return null;
}
