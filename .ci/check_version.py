"""Fails unless the program, the extension and the optional tag argument have one version."""

import json
import sys
import tomllib
from pathlib import Path

PROJECT_DIRECTORY = Path(__file__).resolve().parent.parent


def main() -> None:
    """Exits with a message that lists the versions, if they differ."""
    cargo_manifest = tomllib.loads((PROJECT_DIRECTORY / "Cargo.toml").read_text("utf-8"))
    extension_manifest = json.loads(
        (PROJECT_DIRECTORY / "vscode-extension/package.json").read_text("utf-8")
    )
    versions = {
        "Cargo.toml": f"v{cargo_manifest['workspace']['package']['version']}",
        "vscode-extension/package.json": f"v{extension_manifest['version']}",
    }
    if len(sys.argv) > 1:
        versions["the tag"] = sys.argv[1]
    if len(set(versions.values())) > 1:
        details = ", ".join(f"{source} has {version}" for source, version in versions.items())
        sys.exit(f"The versions differ: {details}.")


if __name__ == "__main__":
    main()
