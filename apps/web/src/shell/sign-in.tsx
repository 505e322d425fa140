import { Button, Stack, Text, TextInput, Title } from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { call, hasStatus } from '../api/http.js';
import { queries } from '../api/queries.js';

const wrongToken = "That is not this server's token.";

async function openSession(token: string): Promise<void> {
  // No header can hold other characters, and no token has them.
  if (/[^ -~]/.test(token)) throw new Error(wrongToken);
  await call('session', { method: 'POST', token }).catch((error: unknown) => {
    throw hasStatus(error, 401) ? new Error(wrongToken) : error;
  });
  await call('server').catch((error: unknown) => {
    throw hasStatus(error, 401) ? new Error('The token is right, but this browser refuses cookies here.') : error;
  });
  await queries.invalidateQueries();
}

export function SignIn() {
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
