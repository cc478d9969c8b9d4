//! A tree as SVG, together with the source range and identity of each of its elements.

use treewright_base::{FileId, TextRange, TokenRange};
use treewright_render::{Drawing, Element, ElementKind, Elements, Extent, Focus};
use treewright_syntax::NodeId;

use crate::element_details::describe_element;
use crate::steps::StepView;

/// A sentence with more words is not parsed and only partly drawn, because the view is recomputed
/// at each keystroke.
pub(crate) const MAX_WORDS: usize = 300;

/// A tree as SVG, with the source range of each element.
#[derive(Clone, Debug, PartialEq)]
pub struct RenderedTree {
    /// The origin of the tree.
    pub heading: String,
    /// Further information, which may be empty.
    pub note: String,
    /// The file that the ranges of `words` and `nodes` refer to.
    pub file: FileId,
    /// The SVG document.
    pub svg: String,
    /// One element for each `data-word` of `svg`. It is empty if the sentence is only partly drawn.
    pub words: Vec<TreeElement>,
    /// One element for each `data-node` of `svg`. It is empty if the sentence is only partly drawn.
    pub nodes: Vec<TreeElement>,
    /// The element at the cursor, or the one that a contradiction is about.
    pub focus: Option<Focus>,
    /// The steps that build the tree.
    pub steps: Vec<StepView>,
    /// The index of the step at the cursor, or of the step that completes `focus`.
    pub selected_step: Option<usize>,
}

/// A drawn node or edge of a [`RenderedTree`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TreeElement {
    /// What the element represents.
    pub kind: ElementKind,
    /// The node in the drawn tree, or the target of the edge.
    pub id: NodeId,
    /// The nearest drawn ancestor of the node, or the source of the edge.
    pub parent: Option<NodeId>,
    /// The lemma, XPOS, features, gloss and antecedent of the node, which may be empty.
    pub details: String,
    /// The source text.
    pub range: TextRange,
    /// The words that it covers. An arc covers its dependent.
    pub words: TokenRange,
    /// The index of the step that shifts the word or completes the node.
    pub step: Option<usize>,
}

impl RenderedTree {
    /// Renders `drawing` without steps. `get_range` returns the range of an element in `file`.
    /// Unless the tree exceeds [`MAX_WORDS`], `focus` is not drawn, so that the SVG does not change
    /// as the cursor moves.
    pub(crate) fn new(
        file: FileId,
        heading: String,
        drawing: Drawing<'_>,
        focus: Option<Focus>,
        get_range: impl Fn(&Element) -> TextRange,
    ) -> Self {
        let tree = drawing.tree;
        let mut rendered = Self {
            heading,
            note: String::new(),
            file,
            svg: String::new(),
            words: Vec::new(),
            nodes: Vec::new(),
            focus,
            steps: Vec::new(),
            selected_step: None,
        };
        if tree.words().len() > MAX_WORDS {
            rendered.note = format!("Of more than {MAX_WORDS} words, only a part is drawn.");
            rendered.svg = Drawing { focus, ..drawing }.render_svg(Extent::Hover);
            return rendered;
        }
        let elements = Elements::new(tree);
        let convert_element = |element: &Element| TreeElement {
            kind: element.kind,
            id: element.id,
            parent: element.parent,
            details: describe_element(tree, &elements, element),
            range: get_range(element),
            words: tree.get_tokens(element.id),
            step: None,
        };
        rendered.svg = drawing.render_svg(Extent::Whole);
        rendered.words = elements.words.iter().map(convert_element).collect();
        rendered.nodes = elements.nodes.iter().map(convert_element).collect();
        rendered
    }
}
