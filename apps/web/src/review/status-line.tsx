import { Anchor, Group, Kbd } from '@mantine/core';
import { countOf, Notice } from '../shell/parts.js';
import { useAreDraftsStored, useDraftCount } from './drafts.js';

export function StatusLine({ job, matching, showDrafts }: { job: string; matching: number; showDrafts: () => void }) {
  const drafts = useDraftCount(job);
  const areStored = useAreDraftsStored();
  return (
    <>
      {!areStored && (
        <Notice tone="warn">This browser cannot store your drafts. Save them before you close the page.</Notice>
      )}
      <Group fz="sm" c="dimmed">
        <span role="status">{countOf(matching, 'segment')}</span>
        {drafts > 0 && (
          <Anchor component="button" fz="sm" underline="always" onClick={showDrafts}>
            {countOf(drafts, 'unsaved draft')}
          </Anchor>
        )}
        <span className="keys shortcuts">
          <Kbd size="xs">J</Kbd> <Kbd size="xs">K</Kbd> move · <Kbd size="xs">Enter</Kbd> open · <Kbd size="xs">/</Kbd>{' '}
          search
        </span>
      </Group>
    </>
  );
}
