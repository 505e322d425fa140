import { Button, Stack, Text, TextInput, Title } from '@mantine/core';
import { useDocumentTitle, useInputState } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { signIn as openSession } from '../api/session.js';

export function SignIn() {
  useDocumentTitle('Sign in · Karum');
  const [token, setToken] = useInputState('');
  const signIn = useMutation({ mutationFn: openSession });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        signIn.mutate(token.trim());
      }}
    >
      <Stack className="card" maw={420} mx="auto" mt={48} p="lg">
        <Title order={1} size="h3">
          Sign in
        </Title>
        <Text c="dimmed" size="sm">
          This server asks for a token. Whoever runs it can give you one.
        </Text>
        <TextInput
          label="Token"
          type="password"
          autoComplete="current-password"
          autoFocus
          value={token}
          onChange={setToken}
          error={signIn.error?.message}
        />
        <Button type="submit" loading={signIn.isPending} disabled={!token.trim()}>
          Sign in
        </Button>
      </Stack>
    </form>
  );
}
