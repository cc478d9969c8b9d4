//! Ranks the labels for a position in a tree: first by the parser, then by frequency in the corpus.
//! Declared and universal labels that the corpus lacks come last.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use treewright_lint::checks::ud::{UNIVERSAL_RELATIONS, UdValidator};
use treewright_syntax::{
    AnnotationTree, AttributeKind, NameKind, NodeId, NodeKind, Tree, TreeEdit, TreeKind,
    UNIVERSAL_TAGS,
};

use crate::completion::candidates::{CandidateRanker, CompletionItem};
use crate::editing::attributes::get_label_kind;
use crate::editing::differences::collect_analysis_nodes;
use crate::editing::sentence::EditableSentence;
use crate::editing::targets::collect_written_arcs;
use crate::editing::tree_edits::find_wrapped_siblings;

/// The maximum number of evenly spaced blocks in which frequencies are counted.
const SAMPLE_SIZE: usize = 300;

/// The position to rank labels for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LabelPosition {
    /// The label of this phrase, the relation of this word, or else its class.
    Label(NodeId),
    /// The class of this word.
    Class(NodeId),
    /// A function tag of this phrase.
    FunctionTag(NodeId),
    /// The label of a new phrase from the first node to the second.
    NewPhrase(NodeId, NodeId),
    /// The label and the text of a new sibling of this node, separated by a space.
    EmptyElement(NodeId),
    /// The relation of a new enhanced arc to this node.
    EnhancedArc(NodeId),
}

/// A candidate for a [`LabelPosition`].
#[derive(Clone, Debug, PartialEq)]
pub struct RankedLabel {
    /// The text.
    pub label: String,
    /// The probability given the rest of the tree, or `None` if the parser gives none.
    pub probability: Option<f32>,
}

/// Returns the labels for `position` in `sentence`, best first.
pub fn rank_labels(sentence: &EditableSentence<'_>, position: LabelPosition) -> Vec<RankedLabel> {
    let tree = sentence.build_tree();
    let (LabelPosition::Label(node)
    | LabelPosition::Class(node)
    | LabelPosition::FunctionTag(node)
    | LabelPosition::NewPhrase(node, _)
    | LabelPosition::EmptyElement(node)
    | LabelPosition::EnhancedArc(node)) = position;
    if tree.get_position(node).is_none() {
        return Vec::new();
    }
    let kind = match position {
        LabelPosition::Label(_) => get_label_kind(&tree, node),
        LabelPosition::Class(_) => tree.class_kind(),
        LabelPosition::FunctionTag(_) => AttributeKind::FunctionTag,
        LabelPosition::NewPhrase(..) => AttributeKind::Label,
        LabelPosition::EmptyElement(_) => AttributeKind::LeafText,
        LabelPosition::EnhancedArc(_) => AttributeKind::Relation,
    };
    let mut labels: Vec<RankedLabel> = predict_labels(sentence, &tree, position, kind)
        .into_iter()
        .flatten()
        .map(|item| RankedLabel { label: item.text, probability: item.probability })
        .collect();
    let corpus_labels = rank_by_frequency(sentence, kind, &describe_context(&tree, node, kind));
    for label in corpus_labels.into_iter().chain(collect_predefined_values(sentence, &tree, kind)) {
        if labels.iter().all(|ranked| ranked.label != label) {
            labels.push(RankedLabel { label, probability: None });
        }
    }
    labels
}

/// Returns the parser's ranking of the attribute `kind` at `position`, if it predicts that.
fn predict_labels(
    sentence: &EditableSentence<'_>,
    tree: &AnnotationTree<'_>,
    position: LabelPosition,
    kind: AttributeKind,
) -> Option<Vec<CompletionItem>> {
    let corpus = sentence.file_context.corpus;
    let ranker = CandidateRanker::new(corpus, sentence.get_words(), Some(sentence.model?));
    let rank_phrase_labels = |tree: &AnnotationTree<'_>, node| {
        let (_, analysis) = tree.to_analysis();
        let index = collect_analysis_nodes(tree, &analysis).iter().position(|&id| id == node)?;
        let Tree::Phrases(phrases) = analysis else { return None };
        ranker.rank_phrase_labels(phrases, index, "")
    };
    match position {
        LabelPosition::NewPhrase(first, last) if tree.kind() == TreeKind::Phrases => {
            let [first, last] = find_wrapped_siblings(tree, first, last).ok()?;
            let mut editor = sentence.create_editor();
            editor.apply_edit(&TreeEdit::Wrap { first, last, label: "X".into() }).ok()?;
            rank_phrase_labels(editor.tree(), NodeId::from_index(tree.id_count()))
        }
        LabelPosition::Label(node) | LabelPosition::Class(node) => {
            let word_index = tree.get_tokens(node).start as usize;
            match (tree.get_kind(node), kind) {
                (NodeKind::Word, AttributeKind::Relation) => {
                    ranker.rank_relations(&collect_written_arcs(tree), word_index)
                }
                (NodeKind::Word, _) => ranker.rank_classes(word_index),
                _ => rank_phrase_labels(tree, node),
            }
        }
        _ => None,
    }
}

/// Returns the values of `kind` in a sample of the corpus: first those that are frequent in
/// `context`, a result of [`describe_context`].
fn rank_by_frequency(
    sentence: &EditableSentence<'_>,
    kind: AttributeKind,
    context: &str,
) -> Vec<String> {
    let documents = || sentence.file_context.corpus.files().map(|file| &file.document);
    let block_count: usize = documents().map(|document| document.blocks().len()).sum();
    let blocks = documents()
        .flat_map(|document| document.blocks().iter().map(move |block| (document, block)))
        .step_by(block_count.div_ceil(SAMPLE_SIZE).max(1));
    let mut counts: FxHashMap<String, (usize, usize)> = FxHashMap::default();
    for (document, block) in blocks {
        let tree = document.build_annotation_tree(block);
        for &node in tree.nodes() {
            for value in collect_values(&tree, node, kind) {
                let (context_count, total_count) = counts.entry(value).or_default();
                *context_count += usize::from(describe_context(&tree, node, kind) == context);
                *total_count += 1;
            }
        }
    }
    let mut ranking: Vec<_> =
        counts.into_iter().map(|(text, count)| (Reverse(count), text)).collect();
    ranking.sort_unstable();
    ranking.into_iter().map(|(_, text)| text).collect()
}

/// Returns the values of `kind` that `[labels]` declares, and then those of Universal Dependencies
/// in a UD corpus.
fn collect_predefined_values(
    sentence: &EditableSentence<'_>,
    tree: &AnnotationTree<'_>,
    kind: AttributeKind,
) -> Vec<String> {
    let name_kind = match kind {
        AttributeKind::Label => NameKind::Label,
        AttributeKind::FunctionTag => NameKind::Tag,
        AttributeKind::Relation => NameKind::Relation,
        _ if kind == tree.class_kind() => NameKind::Class,
        _ => return Vec::new(),
    };
    let context = sentence.file_context;
    let declared_set = context.corpus.settings().labels.find_set(name_kind);
    let mut values = declared_set.map_or(Vec::new(), |(_, names)| names.to_vec());
    if context.lints.get().is_some_and(UdValidator::is_ud_corpus) {
        match kind {
            AttributeKind::Upos => values.extend(UNIVERSAL_TAGS.map(String::from)),
            AttributeKind::Relation => values.extend(UNIVERSAL_RELATIONS.map(String::from)),
            _ => {}
        }
    }
    values
}

/// Returns the values of `kind` on `node`, without indices.
fn collect_values(tree: &AnnotationTree<'_>, node: NodeId, kind: AttributeKind) -> Vec<String> {
    match (kind, tree.get_kind(node)) {
        (AttributeKind::Label, NodeKind::Phrase) => vec![format_bare_label(tree, node)],
        (AttributeKind::LeafText, NodeKind::EmptyElement) => {
            let has_category = tree.get_value(node, AttributeKind::Category).is_some();
            let is_only_child = |&parent: &NodeId| tree.get_children(parent).len() == 1;
            let wrapper = tree.get_parent(node).filter(|_| !has_category).filter(is_only_child);
            let form = tree.get_value(node, AttributeKind::Form).unwrap_or_default();
            vec![format!("{} {form}", format_bare_label(tree, wrapper.unwrap_or(node)))]
        }
        (AttributeKind::Label | AttributeKind::LeafText, _) | (_, NodeKind::Metadata) => Vec::new(),
        _ => {
            let arcs = tree.iter_enhanced_arcs().take_while(|_| kind == AttributeKind::Relation);
            let attributes = tree.iter_attributes(node).filter(|attribute| attribute.kind == kind);
            let enhanced_labels = arcs.filter(|arc| arc.target == node).map(|arc| arc.label);
            let values = attributes.map(|attribute| attribute.value).chain(enhanced_labels);
            values.filter(|&value| value != "_").map(String::from).collect()
        }
    }
}

/// Returns the property of `node` that predicts its attribute `kind` best.
fn describe_context(tree: &AnnotationTree<'_>, node: NodeId, kind: AttributeKind) -> String {
    let get_text = |kind| tree.get_value(node, kind).unwrap_or_default().to_owned();
    match kind {
        AttributeKind::Label | AttributeKind::LeafText => {
            tree.get_parent(node).map(|parent| format_bare_label(tree, parent)).unwrap_or_default()
        }
        AttributeKind::FunctionTag => get_text(AttributeKind::Category),
        AttributeKind::Relation => get_text(tree.class_kind()),
        _ => get_text(AttributeKind::Form),
    }
}

/// Returns the label of `node` with its function tags, but without indices.
fn format_bare_label(tree: &AnnotationTree<'_>, node: NodeId) -> String {
    let parts = tree.iter_attributes(node).filter(|attribute| {
        matches!(attribute.kind, AttributeKind::Category | AttributeKind::FunctionTag)
    });
    match parts.map(|attribute| attribute.value).collect::<Vec<_>>().as_slice() {
        [] => tree.get_value(node, AttributeKind::Label).unwrap_or_default().into(),
        parts => parts.join("-"),
    }
}
