import type { RequestHandler } from 'express';

const common = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'self'; form-action 'self'";

function policyOf(path: string): string {
  const tool = /^\/(docs|queues)(\/|$)/.exec(path)?.[1];
  // The page shows the queues in a frame.
  const policy = `${common}; frame-ancestors ${tool === 'queues' ? "'self'" : "'none'"}`;
  // Swagger UI and bull-board write styles into their pages. Karum's own page does not.
  return tool ? `${policy}; style-src 'self' 'unsafe-inline'` : policy;
}

export const securityHeaders: RequestHandler = ({ path }, response, next) => {
  response.set({
    'Cache-Control': 'no-store',
    'Content-Security-Policy': policyOf(path),
    'Cross-Origin-Resource-Policy': 'same-origin',
    'X-Content-Type-Options': 'nosniff',
  });
  next();
};
