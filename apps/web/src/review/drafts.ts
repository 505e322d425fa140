// The one home of text that is typed and not yet saved. Each draft is an item of its own in the browser's storage, so
// it outlives the page, and two tabs cannot overwrite each other's list.
import { useSyncExternalStore } from 'react';

export interface Draft {
  text: string;
  /** The segment's version when the writing began. */
  replaces: number;
}

const prefix = 'karum draft ';
const drafts = new Map<string, Draft>();
/** Drafts that the storage refused, being full or switched off. They last as long as the page. */
const unstored = new Set<string>();
const listeners = new Set<() => void>();

const nameOf = (job: string, key: string) => `${prefix}${job} ${key}`;

function load(name: string): void {
  try {
    const { text, replaces } = JSON.parse(localStorage.getItem(name)!) as Partial<Draft>;
    if (typeof text === 'string' && typeof replaces === 'number') drafts.set(name, { text, replaces });
  } catch {
    drafts.delete(name);
  }
}

function storedNames(): string[] {
  try {
    return Object.keys(localStorage).filter((name) => name.startsWith(prefix));
  } catch {
    return [];
  }
}

function announce(): void {
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export const draftOf = (job: string, key: string): Draft | undefined => drafts.get(nameOf(job, key));

export function setDraft(job: string, key: string, draft: Draft | undefined): void {
  const name = nameOf(job, key);
  if (draft) drafts.set(name, draft);
  else drafts.delete(name);
  unstored.delete(name);
  try {
    if (draft) localStorage.setItem(name, JSON.stringify(draft));
    else localStorage.removeItem(name);
  } catch {
    if (draft) unstored.add(name);
  }
  announce();
}

/** The keys of a job's segments that have drafts, in the order of the input. */
export function draftKeys(job: string): string[] {
  const start = nameOf(job, '');
  const keys = [...drafts.keys()].filter((name) => name.startsWith(start)).map((name) => name.slice(start.length));
  return keys.sort(new Intl.Collator('en', { numeric: true }).compare);
}

export const useDraft = (job: string, key: string) => useSyncExternalStore(subscribe, () => draftOf(job, key));
export const useDraftCount = (job: string) => useSyncExternalStore(subscribe, () => draftKeys(job).length);
export const useAreDraftsStored = () => useSyncExternalStore(subscribe, () => unstored.size === 0);

storedNames().forEach(load);
addEventListener('storage', ({ key }) => {
  if (!key?.startsWith(prefix)) return;
  load(key);
  announce();
});
addEventListener('beforeunload', (event) => unstored.size > 0 && event.preventDefault());
