//! Verifies that an edited tree can be written, and that its text reads back as it.

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;
use crate::brackets::annotation_tree::build_bracket_tree;
use crate::brackets::chunk_reader::read_bracket_chunk;
use crate::brackets::context::BracketContext;
use crate::brackets::edit::derivation::{get_label, get_leaf_text};
use crate::edit::error::TreeEditError;
use crate::error::syntax_error::SyntaxError;
use crate::text::quoting::quote_excerpt;

/// Fails if `tree` has several roots or a childless phrase.
pub(super) fn check_structure(tree: &AnnotationTree<'_>) -> Result<(), TreeEditError> {
    if tree
        .nodes()
        .iter()
        .any(|&node| tree.get_kind(node) == NodeKind::Sentence && tree.get_children(node).len() > 1)
    {
        return Err(TreeEditError::InvalidTree {
            cause: "no brackets enclose all of its nodes".into(),
        });
    }
    let is_childless = |&&node: &&NodeId| {
        matches!(tree.get_kind(node), NodeKind::Phrase | NodeKind::Grouping)
            && tree.get_children(node).is_empty()
    };
    match tree.nodes().iter().find(is_childless) {
        Some(&node) => Err(build_node_error(tree, node, "has no children")),
        None => Ok(()),
    }
}

/// Fails if `text` has a syntax error, unless `old_text` has one too.
pub(super) fn check_syntax(
    context: &BracketContext,
    old_text: &str,
    text: &str,
) -> Result<(), TreeEditError> {
    read_valid_blocks(context, old_text, text).map(drop)
}

/// Returns the text of each block of `text`. Fails as [`check_syntax`] does.
fn read_valid_blocks(
    context: &BracketContext,
    old_text: &str,
    text: &str,
) -> Result<Vec<String>, TreeEditError> {
    let (block_texts, error) = read_blocks(context, text);
    match error {
        Some(error) if read_blocks(context, old_text).1.is_none() => {
            Err(TreeEditError::InvalidTree { cause: error.message.trim_end_matches('.').into() })
        }
        _ => Ok(block_texts),
    }
}

/// Fails unless the blocks of `text` read as the sentences of `tree`.
pub(super) fn check_reads_back(
    context: &BracketContext,
    tree: &AnnotationTree<'_>,
    text: &str,
) -> Result<(), TreeEditError> {
    let block_texts = read_valid_blocks(context, tree.text(), text)?;
    let read_trees: Vec<_> =
        block_texts.iter().map(|text| build_bracket_tree(context, text)).collect();
    let mut read_nodes = read_trees
        .iter()
        .flat_map(|read_tree| read_tree.nodes().iter().map(move |&node| (read_tree, node)));
    let differs = |&&node: &&NodeId| {
        read_nodes.next().is_none_or(|(read_tree, read_node)| {
            let has_other_value =
                |kind| tree.get_value(node, kind) != read_tree.get_value(read_node, kind);
            tree.get_kind(node) != read_tree.get_kind(read_node)
                || tree.get_children(node).len() != read_tree.get_children(read_node).len()
                || [AttributeKind::Label, AttributeKind::LeafText, AttributeKind::Form]
                    .into_iter()
                    .any(has_other_value)
        })
    };
    match tree.nodes().iter().find(differs) {
        Some(&node) => Err(build_node_error(tree, node, "would be read differently")),
        None => Ok(()),
    }
}

/// Returns the text of each block of `text`, and the first syntax error.
fn read_blocks(context: &BracketContext, mut text: &str) -> (Vec<String>, Option<SyntaxError>) {
    let mut block_texts = Vec::new();
    let mut first_error = None;
    while !text.is_empty() {
        let length = read_bracket_chunk(context, text, false, &mut |block_text, result| {
            block_texts.push(block_text.to_owned());
            first_error = first_error.take().or(result.err().into_iter().flatten().next());
        });
        text = &text[length..];
    }
    (block_texts, first_error)
}

fn build_node_error(tree: &AnnotationTree<'_>, node: NodeId, predicate: &str) -> TreeEditError {
    let content = [get_label(tree, node), get_leaf_text(tree, node)].join(" ");
    TreeEditError::InvalidTree {
        cause: format!("{} {predicate}", quote_excerpt(&format!("({})", content.trim_end()))),
    }
}
