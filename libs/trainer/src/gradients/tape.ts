// Reverse-mode differentiation. The forward pass is built as any graph is, and the backward pass is appended to it.
import { type Attribute, Graph, type Value } from '#onnx';
import { rules } from './rules.js';

/** Passes the gradient of a value on to the values that it was made from. */
export type Backward = (gradient: Value) => void;

/** The input that holds a parameter's gradient so far, and the output that has this run's added to it. */
export const gradientNames = (parameter: string) => ({ before: `before:${parameter}`, after: `after:${parameter}` });

export class Tape extends Graph {
  /** The shape of each parameter that the forward pass has used. */
  readonly parameters = new Map<string, number[]>();
  /** For a table, the row that gets no gradient from being looked up. */
  readonly paddingRows = new Map<string, number>();
  private readonly steps = new Map<Value, Backward>();
  private readonly gradients = new Map<Value, Value>();
  private isRecording = true;

  /** An input whose gradient is wanted. */
  parameter(name: string, shape: number[]): Value {
    if (!this.parameters.has(name)) {
      this.parameters.set(name, shape);
      this.gradients.set(this.input(name, 'float32', shape), this.input(gradientNames(name).before, 'float32', shape));
    }
    return name as Value;
  }

  /** Whether a value depends on a parameter. No gradient is worked out for one that does not. */
  isTracked(value: Value | undefined): value is Value {
    return value !== undefined && (this.parameters.has(value) || this.steps.has(value));
  }

  override multi(
    count: number,
    type: string,
    inputs: (Value | undefined)[],
    attributes: Record<string, Attribute> = {},
  ) {
    const outputs = super.multi(count, type, inputs, attributes);
    if (this.isRecording && type !== 'Shape' && inputs.some((input) => this.isTracked(input))) {
      const [node, rule] = [this.nodes.at(-1)!, rules[type]];
      if (!rule) throw new Error(`The operator ${type} has no gradient.`);
      this.steps.set(outputs[0], (gradient) => rule(this, node, gradient));
    }
    return outputs;
  }

  /** Builds a run of operators whose gradient is simpler, or quicker, than that of each in turn. */
  fused(inputs: (Value | undefined)[], build: () => [output: Value, backward: Backward]): Value {
    this.isRecording = false;
    const [output, backward] = build();
    this.isRecording = true;
    if (inputs.some((input) => this.isTracked(input))) this.steps.set(output, backward);
    return output;
  }

  /** For an operator that can add to the gradient so far, which spares a pass over it. */
  accumulate(value: Value | undefined, addTo: (sum?: Value) => Value): void {
    if (this.isTracked(value)) this.gradients.set(value, addTo(this.gradients.get(value)));
  }

  add(value: Value | undefined, gradient: () => Value): void {
    this.accumulate(value, (sum) => (sum ? this.op('Add', [sum, gradient()]) : gradient()));
  }

  /** Appends the backward pass from a value and its gradient, and makes each parameter's gradient an output. */
  backward(value: Value, gradient: () => Value): void {
    this.isRecording = false;
    this.add(value, gradient);
    for (const [output, step] of [...this.steps].reverse()) {
      const own = this.gradients.get(output);
      if (own) step(own);
    }
    for (const name of this.parameters.keys())
      this.output(gradientNames(name).after, 'float32', this.gradients.get(name as Value)!);
  }
}
