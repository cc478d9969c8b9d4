"""Measures the latency of each request about a document, and the server's memory."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from client import Document, Json
from context import BenchmarkContext
from editor import open_corpus, sample_lines, wait_for_audit, wait_for_model
from report import Latencies, Row
from treebanks import find_leaves

SCREEN_LINES = 50
# A slow request gets fewer samples, so that the others are still taken while training runs.
SECONDS_PER_METHOD = 3
REWRITE: Json = {"language": "tsurgeon", "script": "NP < SYM=symbol\n\nrelabel symbol NN"}

ParameterBuilder = Callable[[Document, int], Json]


def measure_requests(context: BenchmarkContext) -> Iterator[Row]:
    for treebank, is_large in (context.small_craft, False), (context.all_craft, True):
        size = f"{len(treebank.sentences):,} sentences"
        with open_corpus(context, treebank, treebank.largest_file) as document:
            wait_for_model(document)
            for method, build_parameters in REQUESTS.items():
                yield measure_request(document, method, build_parameters, size)
            if is_large:
                wait_for_audit(document)
                document.client.wait_until_idle()
                peak = document.client.peak_megabytes
                label = f"Server memory after these, training and the audit, {size}"
                yield Row(label, target="at most 700 MB", met=peak <= 700, megabytes=peak)
            # A rewrite checks a second copy of the corpus, so its memory is reported separately.
            row = measure_request(document, "treewright/rewrite", lambda *_: REWRITE, size)
            yield replace(row, megabytes=document.client.peak_megabytes)


def measure_request(
    document: Document, method: str, build_parameters: ParameterBuilder, size: str
) -> Row:
    client, label = document.client, f"`{method}`, {size}"
    latencies, nonempty_count = Latencies(), 0
    deadline = time.perf_counter() + SECONDS_PER_METHOD
    for line in sample_lines(document):
        params = {"textDocument": document.identifier, **build_parameters(document, line)}
        client.handle_messages_for(0)
        sent = time.perf_counter()
        response = client.send_request(method, params)
        latencies.add(response.time - sent, client.is_training)
        nonempty_count += bool(response.body)
        if time.perf_counter() > deadline:
            break
    row = Row(label, str(latencies), accuracy=f"{nonempty_count} answers not empty")
    if method in ("textDocument/hover", "textDocument/inlayHint"):
        return replace(row, target="under about 20 ms", met=latencies.median <= 0.02)
    return row


def build_class_position(document: Document, line: int) -> Json:
    words = find_leaves(document.lines[line])
    return {"position": document.get_position(line, words[len(words) // 2].start(1))}


def build_finding_range(document: Document, line: int) -> Json:
    """Returns code action parameters for one diagnostic, or for `line` if there are none."""
    findings = document.diagnostics.body["diagnostics"] if document.diagnostics else []
    chosen = [findings[line % len(findings)]] if findings else []
    diagnostic_range = chosen[0]["range"] if chosen else document.get_line_range(line, 1)
    return {"range": diagnostic_range, "context": {"diagnostics": chosen}}


def extend_class_position(extra: Json) -> ParameterBuilder:
    return lambda document, line: {**build_class_position(document, line), **extra}


def build_node(document: Document, line: int) -> Json:
    return {
        "textDocument": {**document.identifier, "version": document.version},
        "node": build_class_position(document, line)["position"],
    }


def build_tree_edit(document: Document, line: int) -> Json:
    parameters = build_node(document, line)
    node = parameters.pop("node")
    operation = {"kind": "setAttribute", "node": node, "name": "class", "value": "NEW"}
    return {**parameters, "operation": operation}


# The parameters of each method, for a cursor on some line.
REQUESTS: dict[str, ParameterBuilder] = {
    "textDocument/hover": build_class_position,
    "textDocument/inlayHint": lambda document, line: {
        "range": document.get_line_range(line, SCREEN_LINES)
    },
    "textDocument/completion": build_class_position,
    "textDocument/signatureHelp": build_class_position,
    "textDocument/codeAction": build_finding_range,
    "textDocument/definition": build_class_position,
    "textDocument/documentHighlight": build_class_position,
    "textDocument/documentSymbol": lambda *_: {},
    "textDocument/foldingRange": lambda *_: {},
    "textDocument/selectionRange": lambda document, line: {
        "positions": [build_class_position(document, line)["position"]]
    },
    "textDocument/formatting": lambda *_: {"options": {"tabSize": 2, "insertSpaces": True}},
    "textDocument/references": extend_class_position({"context": {"includeDeclaration": True}}),
    "textDocument/rename": extend_class_position({"newName": "RENAMED"}),
    "workspace/symbol": lambda *_: {"query": "protein"},
    "treewright/tree": build_class_position,
    "treewright/edit": build_tree_edit,
    "treewright/targets": build_node,
    "treewright/labels": lambda document, line: {"field": "class", **build_node(document, line)},
    "treewright/nextUnfinished": build_class_position,
    "treewright/similarQuery": lambda document, line: {
        **document.identifier,
        "range": document.get_line_range(line, 1),
    },
}
