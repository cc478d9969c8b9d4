/** The entry point of the tree view's webview: renders the host's latest messages in four tabs. */

import type { Position } from "vscode-languageclient";

import type { Status, TreeView } from "../../protocol";
import type { HostMessage, ViewMessage, WebviewMessage } from "../messages";
import { bindKeys, createElement } from "./dom";
import { type EditorPage, TreeEditor } from "./editor/treeEditor";
import { HostClient } from "./hostClient";
import { RedrawScheduler } from "./redrawScheduler";
import { SplitView } from "./splitView";
import { Stepper } from "./stepper";
import { createTrainingPlot } from "./trainingPlot";

declare function acquireVsCodeApi(): { postMessage(message: WebviewMessage): void };

const TABS = ["Trees", "Steps", "Contradictions", "Training"] as const;
type Tab = (typeof TABS)[number];

/** The time after a click in which the tree stays still for the second click of a double click. */
const DOUBLE_CLICK_INTERVAL_MS = 300;

class Page implements EditorPage {
  private readonly redrawScheduler = new RedrawScheduler(DOUBLE_CLICK_INTERVAL_MS);
  private readonly host: HostClient;
  private readonly editor: TreeEditor;
  private readonly splitView: SplitView;
  private readonly stepper = new Stepper(() => {
    this.renderPage();
  });
  private readonly tabButtons = TABS.map((tab) =>
    createElement("button", { role: "tab", id: tab }, tab),
  );
  private readonly notice = createElement("p", { class: "notice", role: "status" });
  private readonly contradictionSelect = createElement("select", {
    "aria-label": "Which contradiction",
  });
  private readonly findingMessage = createElement("p");
  private readonly findingSection = createElement(
    "section",
    { class: "finding" },
    this.contradictionSelect,
    this.findingMessage,
  );
  private readonly errorList = createElement("section", { class: "errors", role: "alert" });
  private readonly footer = createElement("footer", { class: "note" });
  private readonly trainingSection = createElement("section", { class: "training" });
  private readonly tabPanel = createElement("main", { role: "tabpanel" });
  private activeTab: Tab = "Trees";
  private view: TreeView | undefined;
  /** The text displayed while `view` is undefined. */
  private noticeText = "";
  private trainingHistory: Status[] = [];
  /** The latest sentence or notice message as JSON, for change detection. */
  private lastMessageJson = "";
  /** The URI and cursor position of that message as JSON, or "" for a notice. */
  private lastLocationJson = "";

  constructor(private readonly postMessage: (message: WebviewMessage) => void) {
    this.splitView = new SplitView(postMessage);
    this.host = new HostClient(postMessage);
    this.editor = new TreeEditor(this.splitView.canvases[0], this.host, this);
    const { stepper, splitView } = this;
    const tabList = createElement("div", { role: "tablist" }, ...this.tabButtons);
    this.tabPanel.append(
      this.notice,
      this.errorList,
      this.findingSection,
      stepper.element,
      splitView.element,
      this.footer,
      this.trainingSection,
    );
    document.body.append(createElement("nav", {}, tabList, splitView.zoomControls), this.tabPanel);

    for (const [index, button] of this.tabButtons.entries()) {
      button.addEventListener("click", this.createTabHandler(index));
      bindKeys(button, {
        ArrowLeft: this.createTabHandler(index - 1),
        ArrowRight: this.createTabHandler(index + 1),
      });
      bindKeys(document.body, { [index + 1]: this.createTabHandler(index) });
    }
    bindKeys(document.body, {
      ...splitView.keyBindings,
      "=": splitView.keyBindings["+"],
      ...stepper.keyBindings,
    });
    this.contradictionSelect.addEventListener("change", () => {
      this.renderPage();
    });
    window.addEventListener("resize", () => {
      this.renderTraining();
    });
    this.renderPage();
  }

  handleMessage(message: HostMessage): void {
    if (message.kind === "training") {
      this.trainingHistory = message.history;
      this.renderTraining();
    } else if (message.kind === "response") {
      this.host.handleResponse(message);
    } else if (message.kind === "keys") {
      this.editor.setKeyOverrides(message.overrides);
    } else {
      this.redrawScheduler.scheduleRedraw(() => {
        this.showView(message, false);
      });
    }
  }

  showResult(message: ViewMessage): void {
    // A deferred view is older than the result.
    this.redrawScheduler.cancelRedraw();
    this.showView(message, true);
  }

  /** Displays `message`. If it `isResult` of a gesture, the editor keeps its current node. */
  private showView(message: ViewMessage, isResult: boolean): void {
    // Each training status resends the sentence. Rendering it would reset the scroll position.
    const messageJson = JSON.stringify(message);
    if (messageJson === this.lastMessageJson && !isResult) {
      return;
    }
    const isSentence = message.kind === "sentence";
    const locationJson = isSentence
      ? JSON.stringify([message.view.annotated.uri, message.cursor])
      : "";
    const hasCursorMoved = locationJson !== this.lastLocationJson;
    this.lastMessageJson = messageJson;
    this.lastLocationJson = locationJson;
    this.view = isSentence ? message.view : undefined;
    this.noticeText = isSentence ? "" : message.text;
    this.stepper.setView(this.view, hasCursorMoved);
    this.updateContradictionSelect(isSentence && hasCursorMoved ? message.cursor : undefined);
    const cause = isResult ? "gesture" : hasCursorMoved ? "cursor" : "refresh";
    const isSameSentence = this.editor.setView(this.view, cause);
    // A new parse must not scroll away from the node that the user is about to click.
    const revealsCurrentParts = !(isSameSentence && cause === "refresh" && this.editor.isActive);
    this.renderPage(isSameSentence, revealsCurrentParts);
  }

  /** Returns an event handler that activates the tab at `index`, which wraps around. */
  private createTabHandler(index: number): () => void {
    return () => {
      this.activeTab = TABS.at(index % TABS.length) ?? "Trees";
      this.tabButtons.at(index % TABS.length)?.focus();
      this.renderPage();
    };
  }

  /**
   * Lists the view's contradictions, and selects the first that does not end before `cursor`.
   * Without `cursor` the selected index is retained. The last contradiction is the fallback.
   */
  private updateContradictionSelect(cursor: Position | undefined): void {
    const select = this.contradictionSelect;
    const contradictions = this.view?.contradictions ?? [];
    const count = contradictions.length;
    const selectedIndex = cursor
      ? contradictions.findIndex(({ range }) => comparePositions(range.end, cursor) >= 0)
      : select.selectedIndex;
    // The list may be open.
    if (select.length !== count) {
      select.replaceChildren(
        ...contradictions.map((_, index) =>
          createElement("option", {}, `${index + 1} of ${count}`),
        ),
      );
    }
    select.selectedIndex = contradictions[selectedIndex] ? selectedIndex : count - 1;
    select.hidden = count < 2;
    const badge = count > 0 ? [" ", createElement("span", { class: "badge" }, String(count))] : [];
    this.tabButtons[TABS.indexOf("Contradictions")]?.replaceChildren("Contradictions", ...badge);
  }

  renderPage(keepsScroll = false, revealsCurrentParts = true): void {
    const { activeTab, view, splitView, stepper, editor } = this;
    const { sentence, showsParserTree } = editor.view;
    editor.isActive = activeTab === "Trees" && sentence !== undefined;
    const showsSecondTree = !sentence || (showsParserTree && !sentence.tree.isProposal);
    for (const button of this.tabButtons) {
      button.ariaSelected = String(button.id === activeTab);
      button.tabIndex = button.id === activeTab ? 0 : -1;
    }
    this.tabPanel.ariaLabel = `${activeTab} ${view?.title ?? ""}`;

    const contradiction = view?.contradictions[this.contradictionSelect.selectedIndex];
    const pictures = {
      Trees: [view?.annotated, (showsSecondTree && view?.parsed) || undefined],
      Steps: [stepper.picture],
      Contradictions: contradiction?.sides ?? [],
      Training: [],
    }[activeTab];
    const isEmpty = !pictures[0];
    this.notice.hidden = !isEmpty || activeTab === "Training";
    this.notice.textContent = view
      ? "No contradiction is marked in this sentence."
      : this.noticeText;
    this.findingSection.hidden = isEmpty || activeTab !== "Contradictions";
    this.findingSection.dataset.severity = contradiction?.severity;
    this.findingMessage.textContent = contradiction?.message ?? "";
    stepper.element.hidden = isEmpty || activeTab !== "Steps";
    splitView.element.hidden = isEmpty;
    splitView.zoomControls.hidden = isEmpty;
    splitView.element.classList.toggle("same-sentence", activeTab === "Trees");
    for (const [index, canvas] of splitView.canvases.entries()) {
      const isEditable = editor.isActive && canvas === editor.view.canvas;
      const isAnnotation = isEditable
        ? !sentence?.tree.isProposal
        : pictures[index] === view?.annotated;
      canvas.sourceLocation =
        view && isAnnotation ? { uri: view.annotated.uri, range: view.range } : undefined;
      if (isEditable) {
        editor.view.drawTree(keepsScroll);
      } else {
        canvas.showPicture(pictures[index], pictures[index] === view?.parsed);
      }
    }
    const notes = new Set(pictures.map((picture) => picture?.note).filter(Boolean));
    this.footer.textContent = [...notes].join(" ");
    this.footer.hidden = notes.size === 0 || editor.isActive;
    if (activeTab === "Steps") {
      stepper.renderStep();
      splitView.canvases[0].showStep(stepper.stepIndex);
    }
    this.renderErrors();
    this.renderTraining();
    splitView.updateLayout();
    if (revealsCurrentParts) {
      splitView.revealCurrentParts();
    }
  }

  /** Lists the sentence's syntax errors, each as a button that selects its text. */
  private renderErrors(): void {
    const view = this.activeTab === "Trees" ? this.view : undefined;
    const buttons = view?.errors.map(({ range, message }) => {
      const button = createElement("button", { title: "Select the text" }, message);
      button.addEventListener("click", () => {
        this.postMessage({ kind: "select", location: { uri: view.annotated.uri, range } });
      });
      return button;
    });
    this.errorList.replaceChildren(...(buttons ?? []));
    this.errorList.hidden = !buttons?.length;
  }

  private renderTraining(): void {
    const section = this.trainingSection;
    section.hidden = this.activeTab !== "Training";
    if (this.activeTab === "Training") {
      const width = section.clientWidth - 2 * parseFloat(getComputedStyle(section).paddingLeft);
      section.replaceChildren(...createTrainingPlot(this.trainingHistory, width));
    }
  }
}

/** Returns a negative number if `left` precedes `right`, 0 if they are equal, else a positive one. */
function comparePositions(left: Position, right: Position): number {
  return left.line - right.line || left.character - right.character;
}

const vscodeApi = acquireVsCodeApi();
const page = new Page((message) => {
  vscodeApi.postMessage(message);
});
window.addEventListener("message", ({ data }: MessageEvent<HostMessage>) => {
  page.handleMessage(data);
});
vscodeApi.postMessage({ kind: "loaded" });
