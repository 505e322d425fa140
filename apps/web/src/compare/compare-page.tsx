import type { ServerInfo } from '#schemas';

export function ComparePage(_: { server: ServerInfo }) {
  return null;
}
