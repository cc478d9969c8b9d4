"""A small LSP client that notes when each of the server's messages arrives."""

import contextlib
import json
import os
import queue
import re
import subprocess
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any
from urllib.parse import unquote

from processes import BenchmarkError

Json = dict[str, Any]

TIMEOUT_SECONDS = 1800
CAPABILITIES = {
    "experimental": {"statusNotification": True},
    "workspace": {
        "inlayHint": {"refreshSupport": True},
        "workspaceEdit": {"documentChanges": True},
    },
    "textDocument": {
        "publishDiagnostics": {"versionSupport": True, "relatedInformation": True},
        "hover": {"contentFormat": ["markdown"]},
        "documentSymbol": {"hierarchicalDocumentSymbolSupport": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    },
}


@dataclass(frozen=True)
class TimedMessage:
    """A result or a notification's parameters, and the time at which its last byte was read."""

    time: float
    body: Any


class Client:
    """A connection to one server. Incoming messages are handled only during a blocking call."""

    def __init__(self, server: subprocess.Popen[bytes]) -> None:
        assert server.stdin and server.stdout
        self.started = time.perf_counter()
        self.statuses: list[TimedMessage] = []
        self.diagnostics: dict[str, TimedMessage] = {}
        self.search_progress: list[TimedMessage] = []
        self.hint_refreshes = 0
        self._process = Path("/proc") / str(server.pid)
        self._input = server.stdin
        self._message_queue: queue.SimpleQueue[tuple[float, bytes] | None] = queue.SimpleQueue()
        self._responses: dict[int, TimedMessage] = {}
        self._last_id = 0
        threading.Thread(target=self._read_messages, args=[server.stdout], daemon=True).start()

    @property
    def is_training(self) -> bool:
        return bool(self.statuses) and self.statuses[-1].body["state"] == "training"

    @property
    def peak_megabytes(self) -> float:
        return int(re.findall(r"VmHWM:\s*(\d+)", (self._process / "status").read_text())[0]) / 1024

    @property
    def cpu_seconds(self) -> float:
        return self._read_cpu_ticks() / os.sysconf("SC_CLK_TCK")

    @property
    def written_megabytes(self) -> float:
        """The size of all writes to storage so far."""
        counters = (self._process / "io").read_text()
        return int(re.findall(r"^write_bytes: (\d+)", counters, re.MULTILINE)[0]) / 2**20

    @property
    def thread_count(self) -> int:
        return len(list((self._process / "task").iterdir()))

    def shut_down(self) -> None:
        """Sends `shutdown`, after which the cache is written and the process still exists."""
        self.send_request("shutdown", {})

    def send_notification(self, method: str, parameters: Json) -> None:
        self._send_message({"method": method, "params": parameters})

    def send_request(self, method: str, parameters: Json) -> TimedMessage:
        self._last_id += 1
        self._send_message({"id": self._last_id, "method": method, "params": parameters})
        while self._last_id not in self._responses:
            self.receive_message(f"an answer to {method}")
        response = self._responses.pop(self._last_id)
        if "error" in response.body:
            raise BenchmarkError(f"{method} failed: {response.body['error']['message']}")
        return TimedMessage(response.time, response.body["result"])

    def receive_message(self, description: str) -> None:
        """Handles the next message. `description` names the expected one in a timeout error."""
        if not self._handle_next(time.perf_counter() + TIMEOUT_SECONDS):
            raise BenchmarkError(f"Timed out after {TIMEOUT_SECONDS} s waiting for {description}.")

    def handle_messages_for(self, seconds: float) -> None:
        deadline = time.perf_counter() + seconds
        while self._handle_next(deadline):
            pass

    def wait_until_idle(self) -> None:
        """Blocks until the server stops using CPU time; training continues after `ready`."""
        before = -2
        while (ticks := self._read_cpu_ticks()) > before + 1:
            before = ticks
            self.handle_messages_for(1)

    def _read_cpu_ticks(self) -> int:
        user, system = (self._process / "stat").read_text().rpartition(")")[2].split()[11:13]
        return int(user) + int(system)

    def _send_message(self, message: Json) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._input.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._input.flush()

    def _read_messages(self, output: IO[bytes]) -> None:
        """Queues undecoded messages from `output`, so that timestamps exclude JSON decoding."""
        length = 0
        for header in output:
            if header.lower().startswith(b"content-length:"):
                length = int(header.partition(b":")[2])
            elif not header.strip():
                body = output.read(length)
                self._message_queue.put((time.perf_counter(), body))
        self._message_queue.put(None)

    def _handle_next(self, deadline: float) -> bool:
        try:
            received = self._message_queue.get(timeout=max(0, deadline - time.perf_counter()))
        except queue.Empty:
            return False
        if received is None:
            raise BenchmarkError("The server ended.")
        timestamp, message = received[0], json.loads(received[1])
        match message:
            case {"method": "treewright/status", "params": status}:
                self.statuses.append(TimedMessage(timestamp, status))
            case {"method": "textDocument/publishDiagnostics", "params": published}:
                self.diagnostics[unquote(published["uri"])] = TimedMessage(timestamp, published)
            case {"method": "treewright/searchProgress", "params": progress}:
                self.search_progress.append(TimedMessage(timestamp, progress))
            case {"method": method, "id": message_id}:
                self.hint_refreshes += method == "workspace/inlayHint/refresh"
                self._send_message({"id": message_id, "result": None})
            case {"id": message_id}:
                self._responses[message_id] = TimedMessage(timestamp, message)
        return True


class Document:
    """An open file of bracketed trees."""

    def __init__(self, client: Client, path: Path) -> None:
        text = path.read_text(encoding="utf-8")
        self.client, self.path, self.lines = client, path, text.split("\n")
        self.identifier = {"uri": path.as_uri()}
        self.version = 1
        opened = {**self.identifier, "languageId": "penn", "version": self.version, "text": text}
        client.send_notification("textDocument/didOpen", {"textDocument": opened})

    @property
    def diagnostics(self) -> TimedMessage | None:
        """The diagnostics of the current version, or None until they are published."""
        published = self.client.diagnostics.get(unquote(self.identifier["uri"]))
        return published if published and published.body.get("version") == self.version else None

    def get_position(self, line: int, column: int) -> Json:
        return {"line": line, "character": len(self.lines[line][:column].encode("utf-16-le")) // 2}

    def get_line_range(self, line: int, count: int) -> Json:
        last = min(line + count, len(self.lines)) - 1
        return {
            "start": self.get_position(line, 0),
            "end": self.get_position(last, len(self.lines[last])),
        }

    def send_request(self, method: str, parameters: Json) -> TimedMessage:
        params = {"textDocument": self.identifier, **parameters}
        return self.client.send_request(f"textDocument/{method}", params)

    def replace(self, line: int, start: int, end: int, text: str) -> float:
        """Replaces `start:end` of `line` with `text`; returns the seconds until diagnostics."""
        edit_range = {"start": self.get_position(line, start), "end": self.get_position(line, end)}
        old = self.lines[line]
        self.lines[line : line + 1] = (old[:start] + text + old[end:]).split("\n")
        self.version += 1
        change = {
            "textDocument": {**self.identifier, "version": self.version},
            "contentChanges": [{"range": edit_range, "text": text}],
        }
        sent = time.perf_counter()
        self.client.send_notification("textDocument/didChange", change)
        while not self.diagnostics:
            self.client.receive_message("diagnostics")
        return self.diagnostics.time - sent

    def save(self) -> None:
        self.path.write_text("\n".join(self.lines), encoding="utf-8")
        self.client.send_notification("textDocument/didSave", {"textDocument": self.identifier})


@contextlib.contextmanager
def start_editor_session(
    binary: Path, file: Path, cache: Path, workspace: Path | None = None
) -> Iterator[Document]:
    """Starts `binary`, opens `file`, and waits for the first status.

    `workspace` defaults to the directory of `file`.
    """
    workspace = workspace or file.parent
    environment = {**os.environ, "TREEWRIGHT_CACHE_DIR": str(cache)}
    pipe = subprocess.PIPE
    with subprocess.Popen([binary, "lsp"], stdin=pipe, stdout=pipe, env=environment) as server:
        try:
            client = Client(server)
            start = {
                "processId": os.getpid(),
                "capabilities": CAPABILITIES,
                "workspaceFolders": [{"uri": workspace.as_uri(), "name": "benchmark"}],
            }
            client.send_request("initialize", start)
            client.send_notification("initialized", {})
            document = Document(client, file)
            while not client.statuses:
                client.receive_message("the first status")
            yield document
        finally:
            server.kill()
