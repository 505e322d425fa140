import type { RequestHandler } from 'express';

const policy =
  "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'";
/** Swagger UI and bull-board write styles into their pages. Karum's own page does not. */
const styledPaths = /^\/(docs|queues)(\/|$)/;

export const securityHeaders: RequestHandler = ({ path }, response, next) => {
  response.set({
    'Cache-Control': 'no-store',
    'Content-Security-Policy': styledPaths.test(path) ? `${policy}; style-src 'self' 'unsafe-inline'` : policy,
    'Cross-Origin-Resource-Policy': 'same-origin',
    'X-Content-Type-Options': 'nosniff',
  });
  next();
};
