/**
 * Builds `treewright.vsix` for this platform, including the server and the tutorial.
 *
 *   --server PATH    bundle the executable at PATH instead of building one
 *   --features LIST  build the executable with these Cargo features, such as `pretrained`
 *   --install        install the package with `code` afterwards
 */

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import * as path from "node:path";
import { parseArgs } from "node:util";

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";

const EXTENSION_DIRECTORY = path.resolve(__dirname, "..");
const PROJECT_DIRECTORY = path.dirname(EXTENSION_DIRECTORY);
const OUTPUT_DIRECTORY = path.join(EXTENSION_DIRECTORY, "dist");
const VSIX_NAME = "treewright.vsix";
const VSIX_PATH = path.join(EXTENSION_DIRECTORY, VSIX_NAME);
const IS_WINDOWS = process.platform === "win32";

async function main(): Promise<void> {
  const { values: options } = parseArgs({
    options: {
      server: { type: "string" },
      features: { type: "string", default: "" },
      install: { type: "boolean" },
    },
  });
  // npm runs scripts in the package directory, and sets INIT_CWD to the caller's directory.
  const serverPath = path.resolve(
    process.env.INIT_CWD ?? ".",
    options.server ?? buildServer(options.features),
  );
  rmSync(OUTPUT_DIRECTORY, { recursive: true, force: true });
  copyAssets(serverPath);
  await bundleSources();
  await createVSIX({
    cwd: EXTENSION_DIRECTORY,
    packagePath: VSIX_PATH,
    target: `${process.platform}-${process.arch}`,
    dependencies: false,
    allowMissingRepository: true,
  });
  if (options.install) {
    installPackage();
  }
}

/** Builds the server with the release profile and `features`, and returns the executable's path. */
function buildServer(features: string): string {
  const cargoOutput = execFileSync(
    "cargo",
    [
      "build",
      "--release",
      "--locked",
      "--bin=treewright",
      `--features=${features}`,
      "--message-format=json-render-diagnostics",
    ],
    {
      cwd: PROJECT_DIRECTORY,
      encoding: "utf8",
      stdio: ["ignore", "pipe", "inherit"],
      maxBuffer: Infinity,
    },
  );
  const executablePath = cargoOutput
    .trim()
    .split("\n")
    .map((line) => (JSON.parse(line) as { executable?: string | null }).executable)
    .findLast(Boolean);
  if (!executablePath) {
    throw new Error("`cargo build` reported no executable.");
  }
  return executablePath;
}

/** Copies the executable at `serverPath`, the tutorial and the license into the extension. */
function copyAssets(serverPath: string): void {
  const executableName = IS_WINDOWS ? "treewright.exe" : "treewright";
  cpSync(serverPath, path.join(OUTPUT_DIRECTORY, executableName), { dereference: true });
  const tutorialDirectory = path.join(PROJECT_DIRECTORY, "corpora/tutorial");
  cpSync(tutorialDirectory, path.join(OUTPUT_DIRECTORY, "tutorial"), { recursive: true });
  cpSync(path.join(PROJECT_DIRECTORY, "LICENSE"), path.join(EXTENSION_DIRECTORY, "LICENSE"));
}

/** Bundles the extension for Node, and each view's page for the browser. */
async function bundleSources(): Promise<void> {
  await build({
    entryPoints: [path.join(EXTENSION_DIRECTORY, "src/extension.ts")],
    outdir: OUTPUT_DIRECTORY,
    bundle: true,
    external: ["vscode"],
    platform: "node",
    target: "node20",
  });
  for (const view of ["search-view", "tree-view", "review"]) {
    const pageDirectory = path.join(EXTENSION_DIRECTORY, "src", view, "page");
    await build({
      entryPoints: ["main.ts", "style.css"].map((fileName) => path.join(pageDirectory, fileName)),
      outdir: path.join(OUTPUT_DIRECTORY, view),
      bundle: true,
    });
  }
}

function installPackage(): void {
  // On Windows `code` is a batch file, which requires a shell.
  const options = { cwd: EXTENSION_DIRECTORY, stdio: "inherit", shell: IS_WINDOWS } as const;
  if (spawnSync("code", ["--install-extension", VSIX_NAME, "--force"], options).status !== 0) {
    throw new Error(
      "The package is ready, but the `code` command is missing or failed. In VS Code, run " +
        `“Extensions: Install from VSIX…” and choose ${VSIX_PATH}`,
    );
  }
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
