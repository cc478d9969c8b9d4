//! The operations on a dependency tree that do not depend on its format. Each keeps the enhanced
//! graph consistent, and leaves the indexes of the tree up to date.

use crate::annotation::attribute::AttributeKind;
use crate::annotation::edge::strip_subtypes;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::edit::attributes::assign_attribute;
use crate::edit::enhanced_graph::{
    has_path_from_root, reconnect_words, redirect_enhanced_arcs, restore_mirror, suspend_mirror,
};
use crate::edit::error::TreeEditError;
use crate::edit::tree_edit::EditMode;
use crate::model::tree::ROOT_RELATION;

/// The relation of a word whose function is not known.
pub(crate) const UNSPECIFIED_RELATION: &str = "dep";

/// Returns the kind of `node`. Fails if it is deleted or unknown.
pub(crate) fn check_node(
    tree: &AnnotationTree<'_>,
    node: NodeId,
) -> Result<NodeKind, TreeEditError> {
    tree.get_position(node).map(|_| tree.get_kind(node)).ok_or(TreeEditError::UnknownNode)
}

/// Returns the index of `node` among the words. Fails unless it is a word.
pub(crate) fn check_word(tree: &AnnotationTree<'_>, node: NodeId) -> Result<usize, TreeEditError> {
    match check_node(tree, node)? {
        NodeKind::Word => Ok(tree.get_tokens(node).start as usize),
        _ => Err(TreeEditError::WrongNodeKind { expected: "a word" }),
    }
}

/// Makes `head` the head of the word `node`, or removes its head for `None`. In
/// [`EditMode::Repairing`], a new root becomes the head of the previous root, and only the root
/// keeps the relation `root`.
pub(crate) fn reattach_word(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    head: Option<NodeId>,
    mode: EditMode,
) -> Result<(), TreeEditError> {
    check_word(tree, node)?;
    if let Some(head) = head.filter(|&head| head != NodeId::SENTENCE) {
        check_word(tree, head)?;
    }
    if head == Some(node) {
        return Err(TreeEditError::Cycle);
    }
    match (mode, head) {
        _ if head == tree.get_parent(node) => return Ok(()),
        (EditMode::Repairing, Some(NodeId::SENTENCE)) => replace_root(tree, node),
        (EditMode::Repairing, Some(head)) => {
            attach_dependent(tree, node, head, UNSPECIFIED_RELATION)
        }
        _ => {
            let was_connected = !tree.has_suspended_mirrors();
            suspend_mirror(tree, node);
            tree.move_child(node, head);
            restore_mirror(tree, node);
            if !(was_connected && has_path_from_root(tree, node)) {
                reconnect_words(tree);
            }
            return Ok(());
        }
    }
    tree.rebuild_indexes();
    reconnect_words(tree);
    Ok(())
}

/// Gives the word `node` `relation`, or removes its relation for `None`.
pub(crate) fn set_relation(tree: &mut AnnotationTree<'_>, node: NodeId, relation: Option<&str>) {
    let was_unlabelled = tree.get_value(node, AttributeKind::Relation).is_none();
    set_arc(tree, node, tree.get_parent(node), relation);
    if was_unlabelled {
        reconnect_words(tree);
    }
}

/// Deletes the word or empty node `node`. In [`EditMode::Repairing`], its head adopts its
/// dependents, or one of them replaces it as the root. Otherwise they lose their head.
pub(crate) fn delete_dependency_node(tree: &mut AnnotationTree<'_>, node: NodeId, mode: EditMode) {
    let dependents = tree.get_children(node).to_vec();
    let mut successor = tree.get_parent(node).filter(|_| mode == EditMode::Repairing);
    if successor == Some(NodeId::SENTENCE) {
        successor = choose_head(tree, &dependents);
        if let Some(root) = successor {
            set_arc(tree, root, Some(NodeId::SENTENCE), get_relation(tree, node).as_deref());
        }
    }
    for dependent in dependents {
        if tree.get_parent(dependent) == Some(node) {
            let head = successor.filter(|&head| head != dependent);
            set_arc(tree, dependent, head, get_relation(tree, dependent).as_deref());
        }
    }
    let enhanced_head =
        tree.iter_enhanced_arcs().find(|arc| arc.target == node).map(|arc| arc.source);
    remove_nodes(tree, &[node]);
    let map_arc = |source, target| match (source == node, target == node) {
        (_, true) => None,
        (true, _) => successor.map(|head| (head, target)),
        _ => Some((source, target)),
    };
    redirect_enhanced_arcs(tree, map_arc, |target| enhanced_head.filter(|&head| head != target));
}

/// Deletes all but the first of `words`, which gets their dependents, and the arcs of their head.
pub(crate) fn merge_dependency_nodes(tree: &mut AnnotationTree<'_>, words: &[NodeId]) {
    let (Some(&first), Some(head)) = (words.first(), choose_head(tree, words)) else { return };
    let parent = tree.get_parent(head).filter(|parent| !words.contains(parent));
    let relation = get_relation(tree, head);
    tree.set_parent(first, parent);
    assign_attribute(tree, first, AttributeKind::Relation, "", relation.as_deref());
    let dependents = words.iter().flat_map(|&word| tree.get_children(word));
    for dependent in dependents.copied().filter(|node| !words.contains(node)).collect::<Vec<_>>() {
        tree.set_parent(dependent, Some(first));
    }
    remove_nodes(tree, &words[1..]);
    let map_node = |node| if words.contains(&node) { first } else { node };
    let map_arc = |source, target| {
        (target == head || !words.contains(&target)).then(|| (map_node(source), map_node(target)))
    };
    redirect_enhanced_arcs(tree, map_arc, |_| Some(first));
}

/// Removes the arcs between the nodes before `position` of the document order and the others, and
/// gives each part a root.
pub(crate) fn separate_dependencies(tree: &mut AnnotationTree<'_>, position: usize) {
    let mut parts = vec![0; tree.id_count()];
    for node in &tree.nodes()[position..] {
        parts[node.index()] = 1;
    }
    let is_crossing = |head: NodeId, node: NodeId| {
        head != NodeId::SENTENCE && parts[head.index()] != parts[node.index()]
    };
    let old_root = tree.get_children(NodeId::SENTENCE).first();
    let root_relation = old_root.and_then(|&root| get_relation(tree, root));
    let plans = [0, 1].map(|part| {
        let is_top = |word: &NodeId| {
            let is_outside = |head| head == NodeId::SENTENCE || is_crossing(head, *word);
            parts[word.index()] == part && tree.get_parent(*word).is_some_and(is_outside)
        };
        let top_words: Vec<_> = tree.words().iter().copied().filter(is_top).collect();
        (choose_head(tree, &top_words), top_words)
    });
    for (root, top_words) in &plans {
        for &word in top_words {
            if tree.get_parent(word) == Some(NodeId::SENTENCE) {
                continue;
            }
            if Some(word) == *root {
                let relation = root_relation.as_deref().unwrap_or(ROOT_RELATION);
                set_arc(tree, word, Some(NodeId::SENTENCE), Some(relation));
            } else {
                set_arc(tree, word, *root, get_relation(tree, word).as_deref());
            }
        }
    }
    tree.rebuild_indexes();
    let map_arc = |source, target| (!is_crossing(source, target)).then_some((source, target));
    redirect_enhanced_arcs(tree, map_arc, |node| plans[parts[node.index()]].0);
}

/// Fails if `tree` has a cycle or a second root that `original`, from which it was edited, lacks.
pub(crate) fn check_dependency_tree(
    original: &AnnotationTree<'_>,
    tree: &AnnotationTree<'_>,
) -> Result<(), TreeEditError> {
    let old_cycle_nodes = collect_cycle_nodes(original);
    if collect_cycle_nodes(tree).iter().any(|node| old_cycle_nodes.binary_search(node).is_err()) {
        return Err(TreeEditError::Cycle);
    }
    let [old_root_count, root_count] =
        [original, tree].map(|tree| tree.get_children(NodeId::SENTENCE).len());
    if root_count > old_root_count.max(1) {
        return Err(TreeEditError::InvalidTree { cause: format!("it has {root_count} roots") });
    }
    Ok(())
}

/// Gives `node` the basic arc with `head` and `relation`. The indexes of `tree` become stale.
pub(crate) fn set_arc(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    head: Option<NodeId>,
    relation: Option<&str>,
) {
    if (head, relation) != (tree.get_parent(node), tree.get_value(node, AttributeKind::Relation)) {
        suspend_mirror(tree, node);
        tree.set_parent(node, head);
        assign_attribute(tree, node, AttributeKind::Relation, "", relation);
        restore_mirror(tree, node);
    }
}

/// Makes `head` the head of `node`, whose relation becomes `replacement` if it is `root`. The
/// indexes of `tree` become stale.
pub(crate) fn attach_dependent(
    tree: &mut AnnotationTree<'_>,
    node: NodeId,
    head: NodeId,
    replacement: &str,
) {
    let relation = get_relation(tree, node);
    let is_root = tree.get_parent(node) == Some(NodeId::SENTENCE);
    let relation = relation
        .as_deref()
        .map(|old| if is_root && is_root_relation(old) { replacement } else { old });
    set_arc(tree, node, Some(head), relation);
}

/// Deletes `nodes`, without changing any arc.
pub(crate) fn remove_nodes(tree: &mut AnnotationTree<'_>, nodes: &[NodeId]) {
    tree.order_mut().retain(|node| !nodes.contains(node));
    tree.suspended_mirrors_mut().retain(|node, _| !nodes.contains(node));
    tree.rebuild_indexes();
}

/// Makes `node` the root, and the head of each previous root.
fn replace_root(tree: &mut AnnotationTree<'_>, node: NodeId) {
    let old_roots = tree.get_children(NodeId::SENTENCE).to_vec();
    let relation = get_relation(tree, node);
    let root_relation = match old_roots.first().and_then(|&root| get_relation(tree, root)) {
        Some(old) if is_root_relation(&old) => Some(old),
        // In some annotation schemes the root has an ordinary relation.
        Some(_) => relation.clone(),
        None => relation.clone().filter(|old| is_root_relation(old)).or(Some(ROOT_RELATION.into())),
    };
    for root in old_roots {
        // A head and its dependent that swap roles keep the relation between them.
        let is_swap = tree.get_parent(node) == Some(root);
        let inherited = relation.as_deref().filter(|old| is_swap && !is_root_relation(old));
        attach_dependent(tree, root, node, inherited.unwrap_or(UNSPECIFIED_RELATION));
    }
    set_arc(tree, node, Some(NodeId::SENTENCE), root_relation.as_deref());
}

/// Returns the first of `candidates` that is nearest to the root, preferring one that is not
/// punctuation, and then one with more dependents.
pub(crate) fn choose_head(tree: &AnnotationTree<'_>, candidates: &[NodeId]) -> Option<NodeId> {
    candidates.iter().copied().min_by_key(|&node| {
        let is_punctuation = tree.get_value(node, AttributeKind::Relation) == Some("punct");
        let is_dominated = tree.iter_ancestors(node).any(|ancestor| candidates.contains(&ancestor));
        let dependent_count = std::cmp::Reverse(tree.get_children(node).len());
        (is_dominated, is_punctuation, tree.iter_ancestors(node).count(), dependent_count)
    })
}

/// Returns the nodes that are their own ancestors, sorted.
fn collect_cycle_nodes(tree: &AnnotationTree<'_>) -> Vec<NodeId> {
    let mut search_origins = vec![None; tree.id_count()];
    let mut cycle_nodes = Vec::new();
    for &start in tree.words() {
        let mut next = Some(start);
        while let Some(node) = next.filter(|node| search_origins[node.index()].is_none()) {
            search_origins[node.index()] = Some(start);
            next = tree.get_parent(node);
        }
        if let Some(node) = next.filter(|node| search_origins[node.index()] == Some(start)) {
            cycle_nodes.push(node);
            cycle_nodes.extend(tree.iter_ancestors(node).take_while(|&ancestor| ancestor != node));
        }
    }
    cycle_nodes.sort_unstable();
    cycle_nodes
}

fn get_relation(tree: &AnnotationTree<'_>, node: NodeId) -> Option<String> {
    tree.get_value(node, AttributeKind::Relation).map(String::from)
}

fn is_root_relation(relation: &str) -> bool {
    strip_subtypes(relation).eq_ignore_ascii_case(ROOT_RELATION)
}
