// The overlays as kustomize renders them, and what a kubelet would make of their containers.
import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { devNull } from 'node:os';
import { fileURLToPath } from 'node:url';
import { parseAllDocuments } from 'yaml';
import { findOrInstall } from '../support/servers.js';

const folder = fileURLToPath(new URL('../../k8s/overlays/', import.meta.url));
export const overlays = readdirSync(folder);

/** It never sees the kubeconfig of whoever runs the tests. */
export function kubectl(args: string[], input?: string): string {
  const env = { ...process.env, KUBECONFIG: devNull };
  return execFileSync(findOrInstall('kubectl')!, args, { input, env, encoding: 'utf8', stdio: 'pipe' });
}

export function render(overlay: string) {
  const objects = parseAllDocuments(kubectl(['kustomize', folder + overlay])).map((document) => document.toJS());
  const all = (kind) => objects.filter((object) => object.kind === kind);
  // A generated name ends in a hash.
  const one = (kind, name) => all(kind).find(({ metadata }) => metadata.name.startsWith(name));
  return { objects, all, one, pod: (service) => one('Deployment', `karum-${service}`).spec.template };
}

/** A container's variables and arguments. As in a pod, `$(NAME)` sees only the variables that came before it. */
export function resolveContainer({ envFrom, env = [], args }, manifests, secrets) {
  const variables = {};
  const expand = (text) => text.replace(/\$\((\w+)\)/g, (whole, name) => variables[name] ?? whole);
  for (const { configMapRef, secretRef } of envFrom) {
    Object.assign(variables, secretRef ? secrets[secretRef.name] : manifests.one('ConfigMap', configMapRef.name).data);
  }
  for (const { name, value, valueFrom } of env) {
    variables[name] = valueFrom ? secrets[valueFrom.secretKeyRef.name][valueFrom.secretKeyRef.key] : expand(value);
  }
  return { variables, args: args.map(expand) };
}

export function selects({ matchLabels = {}, matchExpressions = [] }, labels): boolean {
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every(({ key, values }) => values.includes(labels[key]))
  );
}
