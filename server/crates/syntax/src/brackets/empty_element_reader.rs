//! Reads the empty elements of a tree, and resolves their indices.

use rustc_hash::FxHashMap;
use treewright_base::Symbol;

use crate::brackets::labels::strip_index;
use crate::brackets::leaves::is_trace_form;
use crate::brackets::node_info::{NodeInfo, NodeRole};
use crate::brackets::nodes::NodeTree;
use crate::model::empty_element::{Antecedent, ElementTemplate, EmptyElement, INDEX_MARKER};
use crate::model::sentence::PhraseNode;

/// Returns the empty elements of `tree`. `roots` has the index in `phrases` and the node index of
/// each subtree without words that is the child of a phrase.
pub(super) fn read_empty_elements(
    tree: &NodeTree,
    node_infos: &[NodeInfo],
    phrases: &[PhraseNode],
    mut roots: Vec<(usize, usize)>,
) -> Box<[EmptyElement]> {
    let get_subtree = |root: usize| root..tree.nodes[root].subtree_end;
    roots.retain(|&(_, root)| {
        let mut roles = node_infos[get_subtree(root)].iter().map(|info| info.role);
        roles.clone().any(|role| role == NodeRole::Trace)
            && roles.all(|role| role != NodeRole::Metadata)
    });
    if roots.is_empty() {
        return Box::default();
    }
    roots.sort_unstable();
    // The sentence node precedes the nodes of `tree`.
    let overt =
        (phrases.iter().map(|phrase| phrase.node.index() - 1)).zip((0..).map(Antecedent::Phrase));
    let mut empty: Vec<_> =
        roots.iter().map(|&(_, root)| root).zip((0..).map(Antecedent::Element)).collect();
    // In some corpora, the label of a trace has the index of its antecedent.
    empty.retain(|&(root, _)| {
        !is_trace_form(tree.get_text(tree.nodes[get_subtree(root).end - 1].word))
    });
    empty.sort_unstable_by_key(|&(root, _)| root);
    let mut antecedents = FxHashMap::default();
    for (node, antecedent) in overt.chain(empty) {
        if let (_, Some(index)) = split_index(tree.get_text(tree.nodes[node].label)) {
            antecedents.entry(index).or_insert(antecedent);
        }
    }
    let read_element = |(number, &(parent, root)): (u32, &(usize, usize))| {
        let (template, antecedent) = read_template(tree, root, |index| {
            antecedents.get(index).copied().filter(|&other| other != Antecedent::Element(number))
        });
        let position = node_infos[root].words.start;
        EmptyElement { template, parent: parent as u32, position, antecedent }
    };
    (0..).zip(&roots).map(read_element).collect()
}

/// Returns the template of the subtree at `root`, and the antecedent of its first index for which
/// `find_antecedent` returns one.
fn read_template(
    tree: &NodeTree,
    root: usize,
    find_antecedent: impl Fn(&str) -> Option<Antecedent>,
) -> (ElementTemplate, Option<Antecedent>) {
    let mut text = String::new();
    let mut antecedent = None;
    let mut subtree_ends = Vec::new();
    for (node_index, node) in (root..).zip(&tree.nodes[root..tree.nodes[root].subtree_end]) {
        let parts = [(" (", node.label), (" ", node.word)];
        for &(separator, range) in &parts[..1 + usize::from(node.is_leaf())] {
            let (stem, index) = split_index(tree.get_text(range));
            text.extend([separator, stem]);
            if antecedent.is_none() {
                antecedent = index.and_then(&find_antecedent);
                text.extend(antecedent.map(|_| INDEX_MARKER));
            }
        }
        subtree_ends.push(node.subtree_end);
        while subtree_ends.pop_if(|end| *end == node_index + 1).is_some() {
            text.push(')');
        }
    }
    (ElementTemplate(Symbol::new(&text[1..])), antecedent)
}

/// Returns a label or leaf `text` without its trailing indices, and the one that follows a `-`.
fn split_index(mut text: &str) -> (&str, Option<&str>) {
    let mut index = None;
    loop {
        let (stem, suffix) = text.split_at(strip_index(text).len());
        if suffix.is_empty() {
            return (stem, index);
        }
        index = index.or(suffix.strip_prefix('-'));
        text = stem;
    }
}
