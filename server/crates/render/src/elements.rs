//! Selects and numbers the elements of an annotation tree that a drawing shows.

use treewright_base::TextRange;
use treewright_syntax::{
    AnnotationTree, AttributeKind, Edge, NodeId, NodeKind, TreeKind, collect_coindex_edges,
};

use crate::drawing::Focus;

/// The elements of a drawing, indexed like [`Focus`] and the attributes of the SVG.
#[derive(Clone, Debug)]
pub struct Elements {
    /// The words.
    pub words: Vec<Element>,
    /// The nodes of the parser's [`Tree`](treewright_syntax::Tree), at their indices in it, and
    /// then the elements that the parser does not read.
    pub nodes: Vec<Element>,
}

/// A drawn node or edge.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Element {
    /// What the element represents.
    pub kind: ElementKind,
    /// The node, or the target of the edge.
    pub id: NodeId,
    /// The nearest drawn ancestor of the node, or the source of the edge. It is
    /// [`NodeId::SENTENCE`] at the top of the tree, and `None` without a head.
    pub parent: Option<NodeId>,
    /// The form, phrase label, relation or index.
    pub label: String,
    /// The source text, or `None` if there is none.
    pub range: Option<TextRange>,
}

/// What an [`Element`] represents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ElementKind {
    /// A word.
    Word,
    /// A phrase, which may contain only empty elements.
    Phrase,
    /// The basic arc to a word. It is not drawn if the word has no head.
    Arc,
    /// A trace or other empty leaf, an empty node, or a phrase without children.
    EmptyElement,
    /// A multiword token.
    MultiwordToken,
    /// An enhanced arc that differs from the basic arc to its target in head or relation.
    EnhancedArc,
    /// The link from an antecedent to another node with its index.
    CoindexLink,
}

impl Elements {
    /// Collects the elements of `tree`.
    pub fn new(tree: &AnnotationTree<'_>) -> Self {
        let kinds = classify_nodes(tree);
        let mut elements = Self { words: Vec::new(), nodes: Vec::new() };
        let mut unparsed_nodes = Vec::new();
        let mut parents = vec![None; tree.id_count()];
        for &id in tree.nodes() {
            // In a phrase tree a parent precedes its children, so its entry is already set.
            let parent = tree.get_parent(id).and_then(|parent| match kinds[parent.index()] {
                None if parent != NodeId::SENTENCE => parents[parent.index()],
                _ => Some(parent),
            });
            parents[id.index()] = parent;
            let Some(kind) = kinds[id.index()] else { continue };
            let element = create_node_element(tree, kind, id, parent);
            match kind {
                ElementKind::Word => elements.words.push(element),
                ElementKind::Phrase if !tree.get_tokens(id).is_empty() => {
                    elements.nodes.push(element);
                }
                _ => unparsed_nodes.push(element),
            }
        }
        if tree.kind() == TreeKind::Dependencies {
            elements.nodes = tree.words().iter().map(|&id| create_arc_element(tree, id)).collect();
        }
        elements.nodes.append(&mut unparsed_nodes);

        let differs_from_basic_arc = |arc: &Edge<'_>| {
            let basic_arc = tree.get_basic_arc(arc.target);
            basic_arc.is_none_or(|basic| (basic.source, basic.label) != (arc.source, arc.label))
        };
        let enhanced_arcs = tree.iter_enhanced_arcs().filter(differs_from_basic_arc);
        let links = (enhanced_arcs.map(|arc| (ElementKind::EnhancedArc, arc))).chain(
            collect_coindex_edges(tree).into_iter().map(|edge| (ElementKind::CoindexLink, edge)),
        );
        elements.nodes.extend(links.map(|(kind, edge)| Element {
            kind,
            id: edge.target,
            parent: Some(edge.source),
            label: edge.label.into(),
            range: edge.range,
        }));
        elements
    }

    /// Returns the element at `focus`, if it exists.
    pub fn get(&self, focus: Focus) -> Option<&Element> {
        match focus {
            Focus::Word(index) => self.words.get(index),
            Focus::Node(index) => self.nodes.get(index),
        }
    }

    /// Returns the element that represents the node `id`, or `None` if it is not drawn.
    pub fn find_focus(&self, id: NodeId) -> Option<Focus> {
        let find_index = |elements: &[Element]| elements.iter().position(|item| item.id == id);
        let word_focus = find_index(&self.words).map(Focus::Word);
        word_focus.or_else(|| find_index(&self.nodes).map(Focus::Node))
    }
}

/// Returns the kind of the element for each node ID, or `None` if the node is not drawn.
fn classify_nodes(tree: &AnnotationTree<'_>) -> Vec<Option<ElementKind>> {
    let mut kinds = vec![None; tree.id_count()];
    let mut has_drawn_descendant = vec![false; tree.id_count()];
    for &id in tree.nodes().iter().rev() {
        let kind = match tree.get_kind(id) {
            NodeKind::Word => Some(ElementKind::Word),
            NodeKind::EmptyElement => Some(ElementKind::EmptyElement),
            NodeKind::MultiwordToken => Some(ElementKind::MultiwordToken),
            NodeKind::Phrase if !has_drawn_descendant[id.index()] => {
                Some(ElementKind::EmptyElement)
            }
            NodeKind::Phrase if tree.get_tokens(id).is_empty() => Some(ElementKind::Phrase),
            _ => tree.to_phrase(id).map(|_| ElementKind::Phrase),
        };
        kinds[id.index()] = kind;
        if let Some(parent) = tree.get_parent(id) {
            has_drawn_descendant[parent.index()] |=
                kind.is_some() || has_drawn_descendant[id.index()];
        }
    }
    kinds
}

fn create_node_element(
    tree: &AnnotationTree<'_>,
    kind: ElementKind,
    id: NodeId,
    parent: Option<NodeId>,
) -> Element {
    let form = tree.find_attribute(id, AttributeKind::Form, "");
    let form_text = form.map_or("", |form| form.value);
    let label = match (kind, tree.get_value(id, AttributeKind::RowId)) {
        (ElementKind::Phrase, _) => match tree.get_value(id, AttributeKind::Label) {
            Some(label) => label.into(),
            None => tree.to_phrase(id).map(|phrase| phrase.label.to_string()).unwrap_or_default(),
        },
        (ElementKind::EmptyElement, Some(row_id)) => {
            format!("[{}]", if form_text == "_" { row_id } else { form_text })
        }
        (ElementKind::EmptyElement, None) => {
            tree.get_value(id, AttributeKind::LeafText).unwrap_or("∅").into()
        }
        _ => form_text.into(),
    };
    let form_range = form.filter(|_| kind == ElementKind::Word).and_then(|form| form.range);
    Element { kind, id, parent, label, range: form_range.or(tree.get_range(id)) }
}

fn create_arc_element(tree: &AnnotationTree<'_>, word: NodeId) -> Element {
    let range = [AttributeKind::Head, AttributeKind::Relation]
        .into_iter()
        .filter_map(|kind| tree.find_attribute(word, kind, "")?.range)
        .reduce(TextRange::cover);
    let label = tree.get_value(word, AttributeKind::Relation).unwrap_or("_").into();
    Element { kind: ElementKind::Arc, id: word, parent: tree.get_parent(word), label, range }
}

/// Returns the MISC entry `Gloss` of `leaf`.
pub(crate) fn find_gloss<'t>(tree: &'t AnnotationTree<'_>, leaf: NodeId) -> Option<&'t str> {
    Some(tree.find_attribute(leaf, AttributeKind::Misc, "Gloss")?.value)
}

/// Returns the class of `leaf` with its index, the label of an empty leaf, or an empty string.
pub(crate) fn format_leaf_class(tree: &AnnotationTree<'_>, leaf: NodeId) -> String {
    match tree.get_value(leaf, tree.class_kind()) {
        Some(class) => format!("{class}{}", format_indices(tree, leaf)),
        None if tree.get_kind(leaf) == NodeKind::Word => String::new(),
        None => tree.get_value(leaf, AttributeKind::Label).unwrap_or_default().into(),
    }
}

fn format_indices(tree: &AnnotationTree<'_>, node: NodeId) -> String {
    tree.iter_attributes(node)
        .flat_map(|attribute| match attribute.kind {
            AttributeKind::Index => ["-", attribute.value],
            AttributeKind::GapIndex => ["=", attribute.value],
            _ => ["", ""],
        })
        .collect()
}
