//! The schema of the `treewright/tree` response, which `docs/tree-protocol.md` documents.

use serde::Serialize;
use tower_lsp::lsp_types::{Range, Url};
use treewright_base::Severity;
use treewright_render::Focus;

use super::editable_tree::EditableTree;
use super::tree_element::{ElementKind, WordRange};

/// The method of the request. Its parameters are `TextDocumentPositionParams`.
pub const TREE_METHOD: &str = "treewright/tree";

/// The trees, derivations and contradictions of one sentence.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TreeView {
    #[cfg_attr(test, ts(type = "Range"))]
    pub range: Range,
    /// The first and last words of the sentence.
    pub title: String,
    pub annotated: Picture,
    /// The parser's tree. If there is none, `annotated.note` gives the reason.
    pub parsed: Option<Picture>,
    /// The tree to edit. There is none for a template grammar or a partly drawn sentence.
    pub editable: Option<EditableTree>,
    pub errors: Vec<SyntaxError>,
    pub contradictions: Vec<Contradiction>,
}

/// A syntax error in the sentence.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "SentenceError"))]
pub struct SyntaxError {
    #[cfg_attr(test, ts(type = "Range"))]
    pub range: Range,
    pub message: String,
}

/// A rendered tree, with the source range of each word and node.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Picture {
    pub heading: String,
    pub note: String,
    /// The file that contains the ranges.
    #[cfg_attr(test, ts(type = "string"))]
    pub uri: Url,
    /// A complete SVG document.
    pub svg: String,
    /// Indexed by the SVG's `data-word` attributes.
    pub words: Vec<Part>,
    /// Indexed by the SVG's `data-node` and `data-edge` attributes.
    pub nodes: Vec<Part>,
    pub focus: Option<PartId>,
    pub steps: Vec<Step>,
    /// The index of the step at the cursor.
    #[serde(rename = "step")]
    pub step_index: Option<usize>,
}

/// A drawn node or edge.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Part {
    #[cfg_attr(test, ts(inline))]
    pub kind: ElementKind,
    /// The ID of the node in the picture's tree, or of the target of the edge.
    pub id: usize,
    /// The ID of the nearest drawn ancestor, or of the source of the edge. The sentence is 0.
    pub parent: Option<usize>,
    /// The lemma, XPOS, features, gloss and antecedent of the node, which may be empty.
    pub details: String,
    #[cfg_attr(test, ts(type = "Range"))]
    pub range: Range,
    pub words: WordRange,
    /// The index of the step that shifts the word or completes the node.
    #[serde(rename = "step")]
    pub step_index: Option<usize>,
}

/// An index into the `words` or the `nodes` of a picture.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PartId {
    #[cfg_attr(test, ts(inline))]
    kind: PartKind,
    index: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
enum PartKind {
    Word,
    Node,
}

/// One step of a derivation, with the parser state before it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Step {
    pub action: String,
    /// The top item is last.
    pub stack: Items,
    pub input: Items,
    pub choices: Vec<Choice>,
}

/// The items of the stack or the input that are within the window.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Items {
    pub items: Vec<Item>,
    /// The number of items outside the window.
    #[serde(rename = "more")]
    pub omitted_count: usize,
}

/// A word or a completed subtree.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Item {
    pub label: String,
    pub text: String,
    pub words: WordRange,
}

/// A candidate action at a step.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Choice {
    pub action: String,
    /// The network's output, from 0 to 1.
    pub output: Option<f32>,
    /// `output`, formatted for display.
    pub percentage: Option<String>,
    /// The number of times that the corpus has the action at this window.
    pub count: u32,
    /// Whether the derivation applies the action.
    #[serde(rename = "taken")]
    pub is_taken: bool,
}

/// A contradiction finding, with this sentence and the conflicting one.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Contradiction {
    #[cfg_attr(test, ts(type = "Range"))]
    pub range: Range,
    #[cfg_attr(test, ts(inline))]
    pub severity: ContradictionSeverity,
    pub message: String,
    pub sides: [Picture; 2],
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum ContradictionSeverity {
    Error,
    Warning,
    Information,
}

impl From<Focus> for PartId {
    fn from(focus: Focus) -> Self {
        match focus {
            Focus::Word(index) => Self { kind: PartKind::Word, index },
            Focus::Node(index) => Self { kind: PartKind::Node, index },
        }
    }
}

impl From<Severity> for ContradictionSeverity {
    fn from(severity: Severity) -> Self {
        match severity {
            Severity::Error => Self::Error,
            Severity::Warning => Self::Warning,
            Severity::Information => Self::Information,
        }
    }
}
