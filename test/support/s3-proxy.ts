// Stands on loopback before a real S3 server, to count requests and to refuse some as a bucket's policy would.
import { once } from 'node:events';
import { createServer, type IncomingMessage, request } from 'node:http';
import type { AddressInfo } from 'node:net';

const refusal = '<Error><Code>AccessDenied</Code><Message>Access Denied.</Message></Error>';

export class S3Proxy {
  requests: string[] = [];
  refuses: (method: string, url: string) => boolean = () => false;
  /** The variables that point Karum at the proxy. */
  env: Record<string, string> = {};
  private readonly server = createServer((incoming: IncomingMessage, response) => {
    const { method = '', url = '', headers } = incoming;
    this.requests.push(`${method} ${url}`);
    if (this.refuses(method, url)) return void incoming.resume().on('end', () => response.writeHead(403).end(refusal));
    // The Host header passes unchanged, since it is signed.
    const passed = request(this.target + url, { method, headers }, (answer) => {
      answer.on('error', () => response.destroy()).pipe(response.writeHead(answer.statusCode!, answer.headers));
    });
    incoming.on('error', () => passed.destroy()).pipe(passed.on('error', () => response.destroy()));
  });

  private constructor(private readonly target: string) {}

  static async before(s3: { env: Record<string, string> }): Promise<S3Proxy> {
    const proxy = new S3Proxy(s3.env.AWS_ENDPOINT_URL);
    await once(proxy.server.listen(0, '127.0.0.1'), 'listening');
    const url = `http://127.0.0.1:${(proxy.server.address() as AddressInfo).port}`;
    proxy.env = { ...s3.env, AWS_ENDPOINT_URL: url, AWS_ENDPOINT_URL_S3: url };
    return proxy;
  }

  /** The requests that are made during `work`. */
  async during(work: () => Promise<unknown>): Promise<string[]> {
    this.requests = [];
    await work();
    return this.requests;
  }

  close(): void {
    this.server.close().closeAllConnections();
  }
}
