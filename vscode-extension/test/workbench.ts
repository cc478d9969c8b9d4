/** Starts a real VS Code (code-server, in Chromium) with the packaged extension installed. */

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { homedir, tmpdir } from "node:os";
import * as path from "node:path";

import { chromium } from "playwright-core";

import { EditorDriver } from "./editorDriver";
import { waitUntil } from "./polling";

const EXTENSION_DIRECTORY = path.resolve(__dirname, "..");
const CODE_SERVER_PREFIX =
  process.env.CODE_SERVER_PREFIX ?? path.join(homedir(), ".cache/treewright-ci/editor");

// An interrupted run must call the `exit` listeners, which terminate code-server.
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.once(signal, () => process.exit(1));
}

export const CORPORA_DIRECTORY = path.join(EXTENSION_DIRECTORY, "../corpora");

export interface Fixture {
  /** A directory to copy into the workspace. */
  corpusDirectory?: string;
  /** Additional file contents by relative path. A file that starts with `#!` is executable. */
  files?: Record<string, string>;
  /** The relative path of the file to open at startup. */
  initialFile: string;
  /** Overrides of the user settings. */
  settings?: Record<string, unknown>;
  /** Whether to delete the server executable from the installed extension. */
  withoutServer?: boolean;
  /** Whether to open the workspace in Restricted Mode. */
  isUntrusted?: boolean;
}

/** Calls `runTest` on a new VS Code instance set up from `fixture`, then deletes the instance. */
export async function runWithEditor(
  fixture: Fixture,
  runTest: (editor: EditorDriver) => Promise<void>,
): Promise<void> {
  const homeDirectory = fs.mkdtempSync(path.join(tmpdir(), "treewright-"));
  writeUserSettings(homeDirectory, fixture);
  const workspaceDirectory = createWorkspace(homeDirectory, fixture);
  const address = `127.0.0.1:${await findFreePort()}`;
  fs.writeFileSync(path.join(homeDirectory, "config.yaml"), `bind-addr: ${address}\nauth: none\n`);
  const stopCodeServer = startCodeServer(homeDirectory, fixture);
  try {
    await waitUntil(() => fetch(`http://${address}/healthz`));
    const browser = await chromium.launch({
      executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim(),
      args: ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    try {
      const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
      page.setDefaultTimeout(90_000);
      const fileUri = `vscode-remote://${address}${path.join(workspaceDirectory, fixture.initialFile)}`;
      const query = new URLSearchParams({
        folder: workspaceDirectory,
        payload: JSON.stringify([["openFile", fileUri]]),
      });
      await page.goto(`http://${address}/?${query.toString()}`);
      const editor = new EditorDriver(page, workspaceDirectory);
      await editor.waitForFocus(path.basename(fixture.initialFile));
      await runTest(editor).catch(async (error: unknown) => {
        await editor.takeScreenshot(`failure-${path.basename(fixture.initialFile)}`);
        throw error;
      });
    } finally {
      await browser.close();
    }
  } finally {
    await stopCodeServer();
    fs.rmSync(homeDirectory, { recursive: true, maxRetries: 5 });
  }
}

function writeUserSettings(homeDirectory: string, fixture: Fixture): void {
  const settings = {
    "chat.disableAIFeatures": true,
    "editor.minimap.enabled": false,
    "files.autoSave": "off",
    "security.workspace.trust.startupPrompt": "never",
    "workbench.colorTheme": "Dark Modern",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
    ...fixture.settings,
  };
  createFile(path.join(homeDirectory, "data/User/settings.json"), JSON.stringify(settings));
}

/** Creates the workspace of `fixture` in `homeDirectory`, and returns its path. */
function createWorkspace(homeDirectory: string, fixture: Fixture): string {
  const workspaceName = path.basename(fixture.corpusDirectory ?? "corpus");
  const workspaceDirectory = path.join(homeDirectory, workspaceName);
  createFile(path.join(workspaceDirectory, ".vscode/settings.json"), "{}");
  if (fixture.corpusDirectory !== undefined) {
    fs.cpSync(fixture.corpusDirectory, workspaceDirectory, { recursive: true });
  }
  for (const [relativePath, content] of Object.entries(fixture.files ?? {})) {
    createFile(path.join(workspaceDirectory, relativePath), content);
  }
  return workspaceDirectory;
}

/** Writes `content` to `filePath`, creating its parent directories. */
function createFile(filePath: string, content: string): void {
  fs.mkdirSync(path.dirname(filePath), { recursive: true });
  fs.writeFileSync(filePath, content, { mode: content.startsWith("#!") ? 0o755 : 0o644 });
}

/** Installs the extension, starts code-server, and returns a function that stops it. */
function startCodeServer(homeDirectory: string, fixture: Fixture): () => Promise<void> {
  // The `code-server` wrapper script would use the first Node on the PATH.
  const nodePath = path.join(CODE_SERVER_PREFIX, "bin/node");
  const extensionsDirectory = path.join(homeDirectory, "extensions");
  const baseArgs = [
    path.join(CODE_SERVER_PREFIX, "share/code-server/out/node/entry.js"),
    `--config=${path.join(homeDirectory, "config.yaml")}`,
    `--user-data-dir=${path.join(homeDirectory, "data")}`,
    `--extensions-dir=${extensionsDirectory}`,
  ];
  const env = { HOME: homeDirectory, PATH: "/usr/bin:/bin", EXTENSIONS_GALLERY: "{}" };
  const vsixPath = path.join(EXTENSION_DIRECTORY, "treewright.vsix");
  execFileSync(nodePath, [...baseArgs, "--install-extension", vsixPath], { env });
  if (fixture.withoutServer) {
    const installedName = fs
      .readdirSync(extensionsDirectory)
      .find((name) => name.startsWith("treewright"));
    fs.rmSync(path.join(extensionsDirectory, installedName ?? "", "dist/treewright"));
  }
  const disabledFeatures = ["telemetry", "update-check", "proxy"];
  if (!fixture.isUntrusted) {
    disabledFeatures.push("workspace-trust");
  }
  const flags = [
    ...disabledFeatures.map((feature) => `--disable-${feature}`),
    "--ignore-last-opened",
  ];
  const server = spawn(nodePath, [...baseArgs, ...flags], { env, detached: true, stdio: "ignore" });
  const exitPromise = once(server, "exit");
  const killProcessGroup = (): void => {
    if (server.pid !== undefined && server.exitCode === null) {
      process.kill(-server.pid, "SIGKILL");
    }
  };
  process.once("exit", killProcessGroup);
  return async () => {
    process.off("exit", killProcessGroup);
    killProcessGroup();
    await exitPromise;
  };
}

async function findFreePort(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  await once(listener.close(), "close");
  return port;
}
