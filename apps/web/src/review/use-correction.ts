import { useMutation } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { CorrectedRow, ListedSegment } from '#schemas';
import { call, hasStatus, jobPath } from '../api/http.js';
import { queries } from '../api/queries.js';
import { draftOf, setDraft, useDraft } from './drafts.js';

export const segmentPath = (job: string, { position, segment }: ListedSegment) =>
  `${jobPath(job)}/rows/${position}/segments/${segment}`;

interface Write {
  /** With none, the correction is withdrawn. */
  translation?: string;
  /** Asked when the write's turn comes, since the writer's own earlier save may have raised the version. */
  replaces(this: void): number;
}

/** The segment with the writer's own save, until the listing has caught up with it. */
function withSaved(listed: ListedSegment, saved?: CorrectedRow): ListedSegment {
  if (!saved || saved.version <= listed.version) return listed;
  const cleared = { corrected: undefined, machine: undefined, error: undefined };
  const marks = { id: listed.marks.id, source: [], translation: [] };
  return { ...listed, ...cleared, ...saved.segments[listed.segment], version: saved.version, marks };
}

/** A segment's draft and its saves. No text leaves the drafts before the server has it. */
export function useCorrection(job: string, listed: ListedSegment) {
  const { key } = listed;
  const [saved, setSaved] = useState<CorrectedRow>();
  const segment = withSaved(listed, saved);
  const { version } = segment;
  const draft = useDraft(job, key);

  const { mutate, reset, error, isPending } = useMutation({
    scope: { id: `${job} ${key}` },
    async mutationFn({ translation, ...write }: Write) {
      const replaces = write.replaces();
      const row = await call<CorrectedRow>(
        `${segmentPath(job, listed)}/correction`,
        translation === undefined
          ? { method: 'DELETE', query: { replaces } }
          : { method: 'PUT', json: { translation, replaces } },
      );
      setSaved(row);
      // What was typed meanwhile stays a draft, of the new version.
      const now = draftOf(job, key);
      if (now?.text === translation) setDraft(job, key, undefined);
      else if (now?.replaces === replaces) setDraft(job, key, { ...now, replaces: row.version });
    },
    onSettled: () => void queries.invalidateQueries({ queryKey: ['changes', job] }),
  });

  const isOutdated = !isPending && draft !== undefined && draft.replaces < version;
  // A save may have arrived though its answer did not, as when the page was closed.
  const isSavedAlready = isOutdated && segment.corrected && draft.text.trim() === segment.translation;
  useEffect(() => {
    if (isSavedAlready) setDraft(job, key, undefined);
  }, [isSavedAlready, job, key]);

  const text = draft?.text ?? segment.translation;
  const hasConflict = isOutdated && !isSavedAlready;
  const canSave = text.trim() !== '' && (draft !== undefined || !segment.corrected) && !hasConflict;

  function save(replaces = draft?.replaces ?? version): void {
    setDraft(job, key, { text, replaces });
    mutate({ translation: text, replaces: () => draftOf(job, key)?.replaces ?? replaces });
  }

  return {
    segment,
    draft,
    text,
    hasConflict,
    canSave,
    isSaving: isPending,
    /** A refusal is told by showing both texts, once the other has come. */
    error: hasConflict && hasStatus(error, 409) ? null : error,
    type: (typed: string) => {
      const isUntouched = typed === segment.translation && !isPending;
      setDraft(job, key, isUntouched ? undefined : { text: typed, replaces: draft?.replaces ?? version });
    },
    save: () => save(),
    /** Replaces the other person's text, which the writer has now seen. */
    saveAnyway: () => save(version),
    /** Saves a candidate or an earlier version, or withdraws the correction. A draft is left as it is. */
    put: (translation?: string) => {
      if (!draft && translation !== undefined) setDraft(job, key, { text: translation, replaces: version });
      mutate({ translation, replaces: () => version });
    },
    discard: () => {
      setDraft(job, key, undefined);
      reset();
    },
  };
}

export type Correction = ReturnType<typeof useCorrection>;
