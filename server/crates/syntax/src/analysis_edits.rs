//! Computes the edits that give a tree a parser's analysis, and keep all its other annotation.

use std::borrow::Cow;

use rustc_hash::FxHashSet;
use treewright_base::{Symbol, normalize_text};

use crate::annotation::attribute::{AttributeKey, AttributeKind};
use crate::annotation::node::NodeId;
use crate::annotation::tree::AnnotationTree;
use crate::brackets::phrase_edits::compute_phrase_edits;
use crate::brackets::writer::serialize_class;
use crate::conllu::writer::serialize_column;
use crate::edit::error::TreeEditError;
use crate::edit::tree_edit::{ChildPosition, TreeEdit};
use crate::model::sentence::Word;
use crate::model::structure::Structure;
use crate::model::tree::{Dependency, ROOT_RELATION, Tree};
use crate::model::word_morphology::Morphology;

/// The part of a sentence's annotation that a parser predicts.
#[derive(Clone, Copy, Debug)]
pub struct Analysis<'a> {
    /// The words of the sentence, with their classes and senses.
    pub words: &'a [Word],
    /// The actions, phrases or arcs, whichever the sentence's format stores.
    pub structure: &'a Structure,
    /// The corpus's DEPREL for a root, which replaces the parser's `root` unless the word's row has
    /// a root relation already. With `None`, every relation is written as it is given.
    pub root_relation: Option<Symbol>,
}

/// Returns the edits that give `tree` `analysis`, for an editor in
/// [`EditMode::Verbatim`](crate::EditMode::Verbatim).
///
/// An empty element or a metadata node stays in its phrase, if that phrase still extends to it.
/// Fails if a phrase with an index or a note would be removed, or if the tree would be too deep.
pub fn compute_analysis_edits(
    tree: &AnnotationTree<'_>,
    analysis: Analysis<'_>,
) -> Result<Vec<TreeEdit>, TreeEditError> {
    if tree.words().len() != analysis.words.len() {
        return Err(TreeEditError::UnknownNode);
    }
    let mut edits = Vec::new();
    for (&node, word) in
        tree.words().iter().zip(analysis.words).filter(|_| tree.can_store_classes())
    {
        let class = word.class.map(|class| match analysis.structure {
            Structure::Actions(_) => Cow::from(class.as_str()),
            Structure::Tree(Tree::Phrases(_)) => serialize_class(word),
            Structure::Tree(Tree::Dependencies(_)) => serialize_column(Some(class)),
        });
        edits.extend(compute_value_edit(tree, node, tree.class_kind(), class.as_deref()));
        if let Structure::Actions(_) = analysis.structure {
            let sense = word.sense.map(Symbol::as_str);
            edits.extend(compute_value_edit(tree, node, AttributeKind::Sense, sense));
        }
    }
    match analysis.structure {
        Structure::Actions(actions) => {
            edits.push(TreeEdit::SetActions { actions: actions.clone() });
        }
        Structure::Tree(Tree::Phrases(phrases)) => {
            edits.extend(compute_phrase_edits(tree, phrases)?);
        }
        Structure::Tree(Tree::Dependencies(arcs)) => {
            edits.extend(compute_arc_edits(tree, arcs, analysis.root_relation));
        }
    }
    Ok(edits)
}

/// Returns the edits that give each word of `tree` the values of its entry in `morphology`, for the
/// columns in which that word has no value.
pub fn compute_morphology_edits(
    tree: &AnnotationTree<'_>,
    morphology: &[Morphology],
) -> Vec<TreeEdit> {
    let mut edits = Vec::new();
    for (&node, &entry) in tree.words().iter().zip(morphology) {
        let values =
            [(AttributeKind::Lemma, entry.lemma), (tree.secondary_tag_kind(), entry.secondary_tag)];
        let values =
            values.into_iter().filter_map(|(kind, value)| Some((kind, "", value?.as_str())));
        let features =
            entry.iter_features().map(|(name, value)| (AttributeKind::Feature, name, value));
        let missing =
            values.chain(features).filter(|&(kind, ..)| tree.get_value(node, kind).is_none());
        edits.extend(missing.map(|(kind, name, value)| TreeEdit::SetAttribute {
            node,
            key: AttributeKey::new(kind, name),
            value: value.into(),
        }));
    }
    edits
}

/// Returns the edit that sets the attribute `kind` of `node` to `value`, or removes it for `None`.
/// A value that differs only in its Unicode normal form needs no edit, and so keeps its bytes.
pub fn compute_value_edit(
    tree: &AnnotationTree<'_>,
    node: NodeId,
    kind: AttributeKind,
    value: Option<&str>,
) -> Option<TreeEdit> {
    let is_changed = tree.get_value(node, kind).map(normalize_text) != value.map(normalize_text);
    is_changed.then(|| match value {
        Some(value) => TreeEdit::SetAttribute { node, key: kind.into(), value: value.into() },
        None => TreeEdit::RemoveAttribute { node, key: kind.into() },
    })
}

/// Returns the edits that replace the attributes of `kind` on `node` with `entries`, each a name and
/// a value. A name may be repeated.
pub fn compute_entry_edits(
    tree: &AnnotationTree<'_>,
    node: NodeId,
    kind: AttributeKind,
    entries: &[(&str, &str)],
) -> Vec<TreeEdit> {
    let old_names = tree.iter_attributes(node).filter(|old| old.kind == kind).map(|old| old.name);
    let old_names: Vec<&str> = old_names.collect();
    let mut visited_names = FxHashSet::default();
    let new_names = entries.iter().map(|&(name, _)| name);
    let removed_names =
        old_names.iter().copied().filter(|&old| new_names.clone().all(|new| new != old));
    let build_edit = |name: &str| {
        let key = AttributeKey::new(kind, name);
        let named_entries = entries.iter().filter(|&&(other, _)| other == name);
        let mut values: Vec<String> = named_entries.map(|&(_, value)| value.into()).collect();
        match (values.len(), old_names.iter().filter(|&&old| old == name).count()) {
            (0, 1) => TreeEdit::RemoveAttribute { node, key },
            (1, 0 | 1) => TreeEdit::SetAttribute { node, key, value: values.remove(0) },
            _ => TreeEdit::SetAttributeValues { node, key, values },
        }
    };
    removed_names
        .chain(new_names.clone())
        .filter(|&name| visited_names.insert(name))
        .map(build_edit)
        .collect()
}

/// Returns the edits that give the words of `tree` `arcs`. No intermediate tree has a cycle.
fn compute_arc_edits(
    tree: &AnnotationTree<'_>,
    arcs: &[Option<Dependency>],
    root_relation: Option<Symbol>,
) -> Vec<TreeEdit> {
    let words = tree.words();
    let get_arc = |index: usize| arcs.get(index).copied().flatten();
    let mut attachments = Vec::new();
    for index in sort_heads_first(words.len(), |index| Some(get_arc(index)?.head? as usize)) {
        let (node, Some(arc)) = (words[index], get_arc(index)) else { continue };
        let parent = arc.head.map_or(NodeId::SENTENCE, |head| words[head as usize]);
        if tree.get_parent(node) != Some(parent) {
            let position = ChildPosition::WordOrder;
            attachments.push(TreeEdit::Reattach { node, parent, position });
        }
        let is_parser_root = arc.head.is_none() && arc.relation.as_str() == ROOT_RELATION;
        let relation = match root_relation.filter(|_| is_parser_root) {
            Some(relation) if has_root_relation(tree, node, relation) => continue,
            relation => serialize_column(relation.or(Some(arc.relation))),
        };
        attachments.extend(compute_value_edit(
            tree,
            node,
            AttributeKind::Relation,
            Some(&relation),
        ));
    }
    let has_relation = |node| tree.get_value(node, AttributeKind::Relation).is_some();
    let removed_heads: Vec<NodeId> = (0..words.len())
        .filter(|&index| get_arc(index).is_none() && tree.get_parent(words[index]).is_some())
        .map(|index| words[index])
        .collect();
    // A head without a relation is not an arc, but it could close a cycle with the new heads.
    if attachments.is_empty() && !removed_heads.iter().any(|&node| has_relation(node)) {
        return Vec::new();
    }
    let mut edits = Vec::new();
    for node in removed_heads {
        edits.push(TreeEdit::Detach { node });
        edits.extend(compute_value_edit(tree, node, AttributeKind::Relation, None));
    }
    edits.extend(attachments);
    edits
}

/// Returns whether the relation of `node` suits a root, in a corpus whose roots have `relation`.
fn has_root_relation(tree: &AnnotationTree<'_>, node: NodeId, relation: Symbol) -> bool {
    tree.get_value(node, AttributeKind::Relation).is_some_and(|value| {
        tree.get_parent(node) == Some(NodeId::SENTENCE)
            || value.eq_ignore_ascii_case(ROOT_RELATION)
            || normalize_text(value) == relation.as_str()
    })
}

/// Returns the indices below `word_count`, each after the index that `get_head` returns for it.
fn sort_heads_first(word_count: usize, get_head: impl Fn(usize) -> Option<usize>) -> Vec<usize> {
    let mut is_visited = vec![false; word_count];
    let mut order = Vec::with_capacity(word_count);
    for index in 0..word_count {
        let path_start = order.len();
        let path = std::iter::successors(Some(index), |&index| get_head(index));
        order.extend(path.take_while(|&index| !std::mem::replace(&mut is_visited[index], true)));
        order[path_start..].reverse();
    }
    order
}
