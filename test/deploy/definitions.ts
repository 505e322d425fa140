// Minimal definitions of KEDA's and the Prometheus Operator's kinds, with only the fields that the manifests use.
// They catch a misspelt or mistyped field, and not a change in those projects.
import { z } from 'zod';

const [text, count] = [z.string(), z.int()];
const texts = z.record(text, text);
const object = (shape) => z.object(shape).partial();

const specs = {
  'ScaledObject keda.sh v1alpha1': object({
    scaleTargetRef: object({ name: text }),
    minReplicaCount: count,
    maxReplicaCount: count,
    pollingInterval: count,
    cooldownPeriod: count,
    advanced: object({
      scalingModifiers: object({ formula: text, target: text, activationTarget: text, metricType: text }),
    }),
    triggers: z.array(object({ name: text, type: text, metadata: texts })),
  }),
  'PodMonitor monitoring.coreos.com v1': object({
    selector: object({
      matchLabels: texts,
      matchExpressions: z.array(object({ key: text, operator: text, values: z.array(text) })),
    }),
    podMetricsEndpoints: z.array(
      object({ port: text, path: text, authorization: object({ credentials: object({ name: text, key: text }) }) }),
    ),
  }),
  'PrometheusRule monitoring.coreos.com v1': object({
    groups: z.array(
      object({
        name: text,
        rules: z.array(object({ alert: text, expr: text, for: text, labels: texts, annotations: texts })),
      }),
    ),
  }),
};

export const definitions = Object.entries(specs).map(([name, spec]) => {
  const [kind, group, version] = name.split(' ');
  const plural = `${kind.toLowerCase()}s`;
  const openAPIV3Schema = z.toJSONSchema(z.object({ spec }), { target: 'openapi-3.0', io: 'input' });
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name: version, served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  };
});
