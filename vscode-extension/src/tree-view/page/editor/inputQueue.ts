/** Serializes user input, so that each input is interpreted after the previous one has taken effect. */

/** A key press. `text` is the character that it types, or empty. */
export interface KeyInput {
  kind: "key";
  name: string;
  text: string;
}

/** A pointer action on the node `id` of the tree with `fingerprint`. */
export interface PointerInput {
  kind: "pointer";
  fingerprint: string;
  id: number | null;
  /** The command that runs on the node. Without it, the input is a plain click. */
  command?: string;
  /** The node that it is dropped on. */
  targetId?: number;
  /** The index among the picture's `nodes` of the clicked arc or phrase. */
  nodeIndex?: number;
  /** The attribute in the clicked table cell. */
  attribute?: string;
  point?: { x: number; y: number };
}

export type Input = KeyInput | PointerInput;

/** Ends a gesture without an error message. */
export class CancellationError extends Error {}

export class InputQueue {
  private inputs: Input[] = [];
  private reader: { resolve(input: Input): void; reject(error: Error): void } | undefined;
  private isProcessing = false;

  /** `handleInput` may call `readInput`. If it rejects, the pending inputs are discarded. */
  constructor(
    private readonly handleInput: (input: Input) => Promise<void>,
    private readonly onSettled: (error?: unknown) => void,
  ) {}

  /** Whether an input is being handled. */
  get isBusy(): boolean {
    return this.isProcessing;
  }

  pushInput(input: Input): void {
    const { reader } = this;
    this.reader = undefined;
    if (reader) {
      reader.resolve(input);
    } else {
      this.inputs.push(input);
      void this.processInputs();
    }
  }

  /** Removes and returns the next input, if one is pending. */
  takePendingInput(): Input | undefined {
    return this.inputs.shift();
  }

  /** Returns the next input, waiting for it if none is pending. */
  async readInput(): Promise<Input> {
    return (
      this.takePendingInput() ??
      new Promise((resolve, reject) => (this.reader = { resolve, reject }))
    );
  }

  /** Discards the pending inputs, and rejects a waiting `readInput`. */
  cancelInputs(): void {
    this.inputs = [];
    this.reader?.reject(new CancellationError());
    this.reader = undefined;
  }

  private async processInputs(): Promise<void> {
    if (this.isProcessing) {
      return;
    }
    this.isProcessing = true;
    let lastError: unknown;
    for (let input = this.takePendingInput(); input; input = this.takePendingInput()) {
      lastError = undefined;
      try {
        await this.handleInput(input);
      } catch (error) {
        lastError = error;
        // The later inputs assumed that this one would succeed.
        if (!(error instanceof CancellationError)) {
          this.inputs = [];
        }
      }
    }
    this.isProcessing = false;
    this.onSettled(lastError);
  }
}
