//! Describes the added, removed, relabelled and resized phrases of a tree, and its moved traces.

use treewright_base::Symbol;
use treewright_syntax::{AnnotationTree, AttributeKind, NodeId, NodeKind, Phrase, match_phrases};

use crate::messages::format_text;
use crate::sentence_edit::change::{
    AnnotationChange, ChangeKind, contains_node, format_empty_element, quote_node,
};

/// Lists the differences between the brackets of `old` and those of `new`, its edited version.
pub(super) fn list_phrase_changes(
    old: &AnnotationTree<'_>,
    new: &AnnotationTree<'_>,
) -> Vec<AnnotationChange> {
    let old_nodes = match_brackets(old, new);
    let mut changes = Vec::new();
    let mut is_kept = vec![false; old.id_count()];
    for node in iter_brackets(new) {
        if let Some(old_node) = old_nodes[node.index()] {
            is_kept[old_node.index()] = true;
            changes.extend(describe_kept_phrase(old, old_node, new, node));
            changes.extend(describe_nesting(old, new, node, &old_nodes));
        } else {
            let (kind, location) = (ChangeKind::new("new", "phrase"), describe_extent(new, node));
            changes.push(AnnotationChange::new(kind, format_label(new, node), location));
        }
    }
    for node in iter_brackets(old).filter(|node| !is_kept[node.index()]) {
        let (kind, location) = (ChangeKind::new("removed", "phrase"), describe_extent(old, node));
        let summary = format!("no {}", format_label(old, node));
        changes.push(AnnotationChange::new(kind, summary, location));
    }
    changes.extend(iter_traces(old).filter_map(|trace| describe_moved_trace(old, new, trace)));
    changes
}

/// Returns whether each trace of `old` is still inside its phrase in `new`, the edited tree.
pub(super) fn keeps_traces_in_phrases(old: &AnnotationTree<'_>, new: &AnnotationTree<'_>) -> bool {
    iter_traces(old).all(|trace| {
        find_enclosing_phrase(old, trace)
            .is_none_or(|phrase| new.iter_ancestors(trace).any(|ancestor| ancestor == phrase))
    })
}

/// Returns, for each bracket of `new`, its node in `old`. That is the node with its ID, or else a
/// similar deleted one, since new actions replace every phrase.
fn match_brackets(old: &AnnotationTree<'_>, new: &AnnotationTree<'_>) -> Vec<Option<NodeId>> {
    let is_shared = |node: NodeId| {
        [old, new].iter().all(|tree| contains_node(tree, node) && is_described_bracket(tree, node))
    };
    let mut old_nodes = vec![None; new.id_count()];
    for node in iter_brackets(new).filter(|&node| is_shared(node)) {
        old_nodes[node.index()] = Some(node);
    }
    let collect_unshared = |tree: &AnnotationTree<'_>| -> (Vec<NodeId>, Vec<Phrase>) {
        let is_unshared =
            |&node: &NodeId| tree.get_kind(node) == NodeKind::Phrase && !is_shared(node);
        let read_phrase = |node| {
            let label = Symbol::new(&format_label(tree, node));
            (node, Phrase { label, tags: Symbol::BLANK, words: tree.get_tokens(node) })
        };
        iter_brackets(tree).filter(is_unshared).map(read_phrase).unzip()
    };
    let [(deleted, old_phrases), (created, new_phrases)] = [old, new].map(collect_unshared);
    for (node, index) in created.into_iter().zip(match_phrases(&old_phrases, &new_phrases)) {
        old_nodes[node.index()] = index.map(|index| deleted[index]);
    }
    old_nodes
}

fn iter_brackets(tree: &AnnotationTree<'_>) -> impl Iterator<Item = NodeId> {
    tree.nodes().iter().copied().filter(|&node| is_described_bracket(tree, node))
}

fn iter_traces(tree: &AnnotationTree<'_>) -> impl Iterator<Item = NodeId> {
    tree.nodes().iter().copied().filter(|&node| tree.get_kind(node) == NodeKind::EmptyElement)
}

/// Returns the innermost phrase that contains `node` and at least one word.
fn find_enclosing_phrase(tree: &AnnotationTree<'_>, node: NodeId) -> Option<NodeId> {
    tree.iter_ancestors(node).find(|&ancestor| {
        tree.get_kind(ancestor) == NodeKind::Phrase
            && !tree.get_tokens(ancestor).is_empty()
            && is_described_bracket(tree, ancestor)
    })
}

/// Returns whether `node` is a phrase or an unlabelled pair. The wrapper and a placeholder at the
/// root are not, since they only hold the sentence together.
fn is_described_bracket(tree: &AnnotationTree<'_>, node: NodeId) -> bool {
    match tree.get_kind(node) {
        NodeKind::Grouping => tree.get_parent(node) != Some(NodeId::SENTENCE),
        NodeKind::Phrase => {
            !tree.get_value(node, AttributeKind::Label).is_some_and(Phrase::is_placeholder)
                || tree.get_tokens(node).len() < tree.words().len()
                || tree.iter_ancestors(node).any(|node| tree.get_kind(node) == NodeKind::Phrase)
        }
        _ => false,
    }
}

/// Describes how the phrase `node` of `new` differs in label or extent from `old_node` of `old`.
fn describe_kept_phrase(
    old: &AnnotationTree<'_>,
    old_node: NodeId,
    new: &AnnotationTree<'_>,
    node: NodeId,
) -> Option<AnnotationChange> {
    let versions = [(old, old_node), (new, node)];
    let [old_label, label] = versions.map(|(tree, node)| format_label(tree, node));
    let [old_words, words] = versions.map(|(tree, node)| {
        let words = tree.words()[tree.get_tokens(node).to_range()].iter();
        words.filter(|&&word| contains_node(old, word) && contains_node(new, word))
    });
    if !old_words.clone().eq(words.clone()) {
        let size = if words.count() > old_words.count() { "longer" } else { "shorter" };
        let [old_extent, extent] = versions.map(|(tree, node)| describe_extent(tree, node));
        let detail = format!("{label} {extent} instead of {old_label} {old_extent}");
        let mut summary = format!("a {size} {label}");
        if label != old_label {
            summary += &format!(" instead of {old_label}");
        }
        let kind = ChangeKind::new("resized", "phrase");
        return Some(AnnotationChange::new(kind, summary, String::new()).with_detail(detail));
    }
    let [old_label, label] = if label == old_label {
        // Only the indices or notes can differ.
        versions.map(|(tree, node)| {
            format_text(tree.get_value(node, AttributeKind::Label).unwrap_or(""))
        })
    } else {
        [old_label, label]
    };
    let fills_placeholder = old_label.strip_prefix('_').is_some_and(|tags| label.ends_with(tags));
    let kind = ChangeKind::new(if fills_placeholder { "new" } else { "changed" }, "label");
    (label != old_label).then(|| {
        let summary = format!("{label} instead of {old_label}");
        AnnotationChange::new(kind, summary, describe_extent(new, node))
    })
}

/// Describes the exchange of the phrase `node` with its new parent, if that was inside it.
/// `old_nodes` is the result of [`match_brackets`].
fn describe_nesting(
    old: &AnnotationTree<'_>,
    new: &AnnotationTree<'_>,
    node: NodeId,
    old_nodes: &[Option<NodeId>],
) -> Option<AnnotationChange> {
    let outer = new.iter_ancestors(node).find(|ancestor| old_nodes[ancestor.index()].is_some())?;
    let get_old_position = |node: NodeId| old.get_position(old_nodes[node.index()]?);
    let is_exchanged = new.get_tokens(outer) == new.get_tokens(node)
        && get_old_position(outer) > get_old_position(node);
    is_exchanged.then(|| {
        let summary = format!("{} above {}", format_label(new, outer), format_label(new, node));
        let kind = ChangeKind::new("moved", "phrase");
        AnnotationChange::new(kind, summary, describe_extent(new, node))
    })
}

/// Describes the move of `trace` to another phrase, if it is moved.
fn describe_moved_trace(
    old: &AnnotationTree<'_>,
    new: &AnnotationTree<'_>,
    trace: NodeId,
) -> Option<AnnotationChange> {
    let old_phrase = find_enclosing_phrase(old, trace).filter(|_| contains_node(new, trace))?;
    let phrase = find_enclosing_phrase(new, trace).filter(|&phrase| phrase != old_phrase)?;
    let phrases =
        format!("in {} instead of {}", format_label(new, phrase), format_label(old, old_phrase));
    let kind = ChangeKind::new("moved", "trace");
    let change = AnnotationChange::new(kind, format!("a trace {phrases}"), String::new());
    Some(change.with_detail(format!("{} {phrases}", format_empty_element(old, trace))))
}

/// Returns the category and the function tags of `node`.
fn format_label(tree: &AnnotationTree<'_>, node: NodeId) -> String {
    if tree.get_kind(node) == NodeKind::Grouping {
        return "unlabelled brackets".into();
    }
    let parts = tree
        .iter_attributes(node)
        .filter(|part| matches!(part.kind, AttributeKind::Category | AttributeKind::FunctionTag));
    parts.map(|part| format_text(part.value)).collect::<Vec<_>>().join("-")
}

fn describe_extent(tree: &AnnotationTree<'_>, node: NodeId) -> String {
    format!("over {}", quote_node(tree, node))
}
