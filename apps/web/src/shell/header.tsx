import { Box, Button, Container, Group, Text, useComputedColorScheme, useMantineColorScheme } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Link, useLocation } from 'wouter';
import type { ServerInfo } from '#schemas';
import { signOut } from '../api/session.js';
import icon from './icon.svg';
import { Failure } from './parts.js';

export function Header({ server }: { server?: ServerInfo }) {
  const [location] = useLocation();
  // By default Mantine writes a <style> element to hold transitions back.
  const { setColorScheme } = useMantineColorScheme({ keepTransitions: true });
  const other = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  const leave = useMutation({ mutationFn: signOut });
  const link = (href: string, label: string) => (
    <Link href={href} aria-current={location === href ? 'page' : undefined}>
      {label}
    </Link>
  );
  return (
    <header className="top">
      <Container size="xl" py="sm">
        <Group gap="md">
          <Group gap="xs" mr="xs">
            <img src={icon} alt="" width={24} height={24} />
            <Text fw={650} size="lg">
              Karum
            </Text>
          </Group>
          {server && (
            <Group component="nav" gap="md" aria-label="Views">
              {link('/', 'Jobs')}
              {link('/new', 'New job')}
              {link('/train', 'Train')}
              {link('/models', 'Models')}
              {server.hasQueues && link('/queues', 'Queues')}
              <a href="docs">API</a>
            </Group>
          )}
          <Group gap="xs" ml="auto">
            <Button variant="default" size="xs" onClick={() => setColorScheme(other)}>
              {other === 'dark' ? 'Dark' : 'Light'} theme
            </Button>
            {server?.hasToken && (
              <Button variant="default" size="xs" loading={leave.isPending} onClick={() => leave.mutate()}>
                Sign out
              </Button>
            )}
          </Group>
        </Group>
        {server && leave.error && (
          <Box mt="sm">
            <Failure error={leave.error} />
          </Box>
        )}
      </Container>
    </header>
  );
}
