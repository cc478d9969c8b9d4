/** Controls the lifecycle of the language server, and sends requests to it. */

import * as vscode from "vscode";
import {
  DidChangeConfigurationNotification,
  ExecuteCommandRequest,
  LanguageClient,
  type MessageSignature,
  type RequestType,
  State,
  type WorkspaceEdit,
} from "vscode-languageclient/node";

import { experimentalCapabilities } from "./capabilities";
import { findExecutable } from "./executable";
import { documentSelector } from "./languages";
import { createProjectFileSync } from "./projectFiles";
import { type SearchProgress, searchProgressNotification, statusNotification } from "./protocol";
import { reportReloadAsSave } from "./reloads";
import type { StatusStore } from "./statusStore";
import { promptForWaiverReason } from "./waivers";

/** A language client that does not report the requests aborted by a shutdown as failures. */
class TreewrightClient extends LanguageClient {
  override handleFailedRequest<T>(
    type: MessageSignature,
    token: vscode.CancellationToken | undefined,
    error: unknown,
    defaultValue: T,
    showNotification?: boolean,
  ): T {
    return this.isRunning()
      ? super.handleFailedRequest(type, token, error, defaultValue, showNotification)
      : defaultValue;
  }
}

export class Server {
  readonly outputChannel = vscode.window.createOutputChannel("Treewright");
  private readonly stateEmitter = new vscode.EventEmitter<void>();
  readonly onDidChangeState = this.stateEmitter.event;
  private readonly searchProgressEmitter = new vscode.EventEmitter<SearchProgress>();
  readonly onSearchProgress = this.searchProgressEmitter.event;
  /** Whether the server failed to start or has exited. */
  isStopped = false;
  private client: LanguageClient | undefined;
  /** Serializes starts and stops, so that two servers never run concurrently. */
  private lifecycleQueue = Promise.resolve();

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly statusStore: StatusStore,
  ) {
    context.subscriptions.push(this.outputChannel, this.stateEmitter, this.searchProgressEmitter);
  }

  /** Sends `workspace/executeCommand` for `command` with `args`, and returns the result. */
  executeCommand(command: string, ...args: unknown[]): Promise<unknown> {
    return this.sendRequest(ExecuteCommandRequest.type, { command, arguments: args });
  }

  /** Sends a request after any pending start or stop. Rejects if the server is not running. */
  async sendRequest<Params, Result>(
    type: RequestType<Params, Result, void>,
    params: Params,
    token?: vscode.CancellationToken,
  ): Promise<Result> {
    return (await this.waitForClient()).sendRequest(type, params, token);
  }

  /** Converts `edit` for VS Code. Rejects if a document has changed since the server computed it. */
  async convertEdit(edit: WorkspaceEdit): Promise<vscode.WorkspaceEdit> {
    const { protocol2CodeConverter: converter } = await this.waitForClient();
    const convertedEdit = await converter.asWorkspaceEdit(edit);
    const versions = new Map(
      vscode.workspace.textDocuments.map(({ uri, version }) => [uri.toString(), version]),
    );
    for (const change of edit.documentChanges ?? []) {
      if ("textDocument" in change) {
        const { uri, version } = change.textDocument;
        if (version !== null && version !== versions.get(converter.asUri(uri).toString())) {
          throw new Error("A document changed during the request. Run the command again.");
        }
      }
    }
    return convertedEdit;
  }

  /** Forwards changed settings to the server, or restarts it if `event` affects its path. */
  async applyConfigurationChange(event: vscode.ConfigurationChangeEvent): Promise<void> {
    await this.lifecycleQueue;
    if (event.affectsConfiguration("treewright.server.path")) {
      await this.restart();
    } else if (event.affectsConfiguration("treewright") && this.client?.isRunning()) {
      const params = { settings: { treewright: getSettings() } };
      await this.client.sendNotification(DidChangeConfigurationNotification.type, params);
    }
  }

  restart(): Promise<void> {
    this.lifecycleQueue = this.stop()
      .then(() => this.start())
      .catch((error: unknown) => void this.reportStartFailure(error));
    return this.lifecycleQueue;
  }

  stop(): Promise<void> {
    this.lifecycleQueue = this.lifecycleQueue.then(async () => {
      const client = this.client;
      this.client = undefined;
      // `dispose` terminates an unresponsive server, and then rejects.
      await client?.dispose().catch((error: unknown) => {
        this.outputChannel.appendLine(String(error));
      });
    });
    return this.lifecycleQueue;
  }

  private async waitForClient(): Promise<LanguageClient> {
    await this.lifecycleQueue;
    if (!this.client?.isRunning()) {
      throw new Error("Treewright's server is not running. Run “Treewright: Restart Server”.");
    }
    return this.client;
  }

  private async start(): Promise<void> {
    const executable = await findExecutable(this.context);
    this.outputChannel.appendLine(`Starting ${executable.command}`);
    const client: LanguageClient = new TreewrightClient("treewright", "Treewright", executable, {
      documentSelector,
      outputChannel: this.outputChannel,
      initializationOptions: getSettings,
      middleware: {
        didChange: async (event, next) => {
          await next(event);
          void reportReloadAsSave(client, event.document);
        },
        executeCommand: promptForWaiverReason,
        provideInlayHints: async (document, range, token, next) => {
          const hints = await next(document, range, token);
          return hints?.map(padHintLabel);
        },
      },
    });
    client.registerFeature(experimentalCapabilities);
    client.registerFeature(createProjectFileSync(client));
    client.onNotification(statusNotification, (update) => {
      this.statusStore.applyUpdate(update);
    });
    client.onNotification(searchProgressNotification, (progress) => {
      this.searchProgressEmitter.fire(progress);
    });
    client.onDidChangeState(({ newState }) => {
      this.setStopped(newState === State.Stopped);
    });
    this.client = client;
    await client.start();
  }

  private setStopped(isStopped: boolean): void {
    this.isStopped = isStopped;
    if (isStopped) {
      this.statusStore.clear();
    }
    this.stateEmitter.fire();
  }

  private async reportStartFailure(error: unknown): Promise<void> {
    this.setStopped(true);
    const { message, cause } = error instanceof Error ? error : new Error(String(error));
    const logEntry = cause instanceof Error ? `${message}\n${cause.message}` : message;
    this.outputChannel.appendLine(logEntry);
    const selection = await vscode.window.showErrorMessage(message, "Open Settings", "Try Again");
    if (selection === "Open Settings") {
      await vscode.commands.executeCommand("workbench.action.openSettings", "treewright.server");
    } else if (selection === "Try Again") {
      await this.restart();
    }
  }
}

function getSettings(): unknown {
  return vscode.workspace.getConfiguration().get("treewright");
}

/**
 * Prepends a space to the label of `hint` if it requests left padding, and returns `hint`. VS Code
 * pads by a third of a character, which does not separate the hint from the preceding text.
 */
function padHintLabel(hint: vscode.InlayHint): vscode.InlayHint {
  if (hint.paddingLeft && typeof hint.label === "string") {
    hint.label = ` ${hint.label}`;
  }
  return hint;
}
