import { Stack, Title } from '@mantine/core';
import type { ReactNode } from 'react';

export function Card({ title, gap = 'xs', children }: { title: string; gap?: 'xs' | 'sm'; children: ReactNode }) {
  return (
    <Stack className="card" component="section" gap={gap}>
      <Title order={2} size="h5">
        {title}
      </Title>
      {children}
    </Stack>
  );
}
