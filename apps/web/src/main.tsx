import '@mantine/core/styles.css';
import './shell/theme.css';
import { MantineProvider } from '@mantine/core';
import { QueryClientProvider } from '@tanstack/react-query';
import { createRoot } from 'react-dom/client';
import { Router } from 'wouter';
import { watchConnection } from './api/connection.js';
import { queries } from './api/queries.js';
import { useAddress } from './shell/address.js';
import { App } from './shell/app.js';

watchConnection();

// The Content-Security-Policy allows no <style> element, so the theme is in theme.css and Mantine writes none.
createRoot(document.getElementById('root')!).render(
  <MantineProvider defaultColorScheme="auto" withCssVariables={false} withGlobalClasses={false}>
    <QueryClientProvider client={queries}>
      <Router hook={useAddress}>
        <App />
      </Router>
    </QueryClientProvider>
  </MantineProvider>,
);
