//! The tree of an editable sentence as plain data, from which a client builds operations.

use treewright_base::TokenRange;
use treewright_diff::TreeDifference;
use treewright_parser::Parse;
use treewright_render::{Element, ElementKind, Elements};
use treewright_syntax::{AttributeKind, Format, NodeId, TreeKind};

use crate::editing::attributes::{get_label_kind, list_attributes};
use crate::editing::differences::{
    ParserDifference, collect_analysis_nodes, collect_parser_differences,
};
use crate::editing::sentence::EditableSentence;

/// The tree that operations refer to.
#[derive(Clone, Debug, PartialEq)]
pub struct EditableTree {
    /// The result of [`EditableSentence::get_offset`].
    pub offset: usize,
    /// The result of [`EditableSentence::compute_fingerprint`].
    pub fingerprint: u64,
    /// Whether the tree is the parser's proposal for an unfinished sentence.
    pub is_proposal: bool,
    /// The format of the file.
    pub format: Format,
    /// Whether the tree has phrases or dependencies.
    pub kind: TreeKind,
    /// The drawn nodes, in document order.
    pub nodes: Vec<EditableNode>,
    /// The parser's differing choices, sorted by node.
    pub differences: Vec<ParserDifference>,
}

/// A word, phrase, empty element or multiword token.
#[derive(Clone, Debug, PartialEq)]
pub struct EditableNode {
    /// The node's ID.
    pub id: NodeId,
    /// What the node represents.
    pub kind: ElementKind,
    /// The head, or the nearest drawn ancestor.
    pub parent: Option<NodeId>,
    /// The words that it covers.
    pub words: TokenRange,
    /// The ID column of a CoNLL-U row, or else the number of a word. Otherwise it is empty.
    pub number: String,
    /// The text of a leaf or a token. It is empty for a phrase.
    pub text: String,
    /// The phrase label, the relation, or in a phrase structure tree the class of a word.
    pub label: String,
    /// The name and value of each attribute that can be set.
    pub attributes: Vec<(String, String)>,
    /// The head and relation of each enhanced arc to the node.
    pub enhanced_arcs: Vec<(NodeId, String)>,
    /// The parser's confidence in the phrase or arc, or `None` if its tree lacks that.
    pub confidence: Option<f32>,
}

/// Returns the tree of `sentence`, compared with `parse`, which must be complete.
pub(crate) fn build_editable_tree(
    sentence: &EditableSentence<'_>,
    parse: Option<&Parse>,
) -> EditableTree {
    let tree = sentence.build_tree();
    let format = sentence.document.format();
    let mut confidences = vec![None; tree.id_count()];
    let mut differences = Vec::new();
    if let Some(parse) = parse {
        let (_, analysis) = tree.to_analysis();
        for (index, node) in collect_analysis_nodes(&tree, &analysis).into_iter().enumerate() {
            confidences[node.index()] =
                TreeDifference::find_counterpart(&analysis, &parse.tree, index)
                    .and_then(|parsed_index| parse.confidence.nodes.get(parsed_index).copied());
        }
        differences = collect_parser_differences(&tree, &analysis, parse);
    }
    let convert_element = |Element { kind, id, parent, label: text, .. }| {
        let words = tree.get_tokens(id);
        let word_number = (kind == ElementKind::Word).then(|| words.end.to_string());
        let row_id = tree.get_value(id, AttributeKind::RowId).map(String::from);
        let label = tree.get_value(id, get_label_kind(&tree, id));
        EditableNode {
            id,
            kind,
            parent,
            words,
            number: row_id.or(word_number).unwrap_or_default(),
            text: if kind == ElementKind::Phrase { String::new() } else { text },
            label: label.unwrap_or_default().into(),
            attributes: list_attributes(&tree, id, format),
            enhanced_arcs: (tree.iter_enhanced_arcs().filter(|arc| arc.target == id))
                .map(|arc| (arc.source, arc.label.into()))
                .collect(),
            confidence: confidences[id.index()],
        }
    };
    let is_edge = |kind| {
        matches!(kind, ElementKind::Arc | ElementKind::EnhancedArc | ElementKind::CoindexLink)
    };
    let Elements { words, nodes } = Elements::new(&tree);
    let elements = words.into_iter().chain(nodes).filter(|element| !is_edge(element.kind));
    let mut nodes: Vec<EditableNode> = elements.map(convert_element).collect();
    nodes.sort_by_key(|node| node.id);
    EditableTree {
        offset: sentence.get_offset(),
        fingerprint: sentence.compute_fingerprint(),
        is_proposal: sentence.is_proposal(),
        format,
        kind: tree.kind(),
        nodes,
        differences,
    }
}
