import { checkConnection, lock } from './connection.js';
import { call, hasStatus } from './http.js';

const wrongToken = "That is not this server's token.";
const patienceMilliseconds = 5000;

/** Tells this server's other tabs of a sign-out. Servers behind one proxy differ only in their paths. */
const signOuts = new BroadcastChannel(`karum sign-out ${location.pathname}`);
signOuts.addEventListener('message', lock);

export async function signIn(token: string): Promise<void> {
  // No header can hold other characters, and no token has them.
  if (/[^ -~]/.test(token)) throw new Error(wrongToken);
  await call('session', { method: 'POST', token }).catch((error: unknown) => {
    throw hasStatus(error, 401) ? new Error(wrongToken) : error;
  });
  const { fault } = await checkConnection();
  if (hasStatus(fault, 401)) throw new Error('The token is right, but this browser refuses cookies here.');
}

export async function signOut(): Promise<void> {
  const signal = AbortSignal.timeout(patienceMilliseconds);
  await call('session', { method: 'DELETE', signal }).catch((error: Error) => {
    if (!hasStatus(error, 401)) throw new Error(`Signing out failed, so you are still signed in. ${error.message}`);
  });
  signOuts.postMessage(null);
  lock();
}
