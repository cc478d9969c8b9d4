//! Builds the annotation tree of a bracketed block.

use treewright_base::TextRange;

use crate::annotation::attribute::AttributeKind;
use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::{AnnotationTree, TreeKind};
use crate::brackets::attributes::{push_label_attributes, push_leaf_attributes};
use crate::brackets::context::BracketContext;
use crate::brackets::metadata::has_header_field;
use crate::brackets::node_info::derive_node_kind;
use crate::brackets::node_parser::parse_block_tree;
use crate::brackets::nodes::split_class;
use crate::brackets::outline::{OutlineNode, iter_outline_nodes};
use crate::text::slice::TextSlice;

/// Returns the tree of the block `text`, recovered from any unbalanced brackets.
pub(super) fn build_bracket_tree<'a>(
    context: &BracketContext,
    text: &'a str,
) -> AnnotationTree<'a> {
    let mut tree = AnnotationTree::new(text, TreeKind::Phrases, AttributeKind::Class);
    let syntax = parse_block_tree(text, context.metadata_labels);
    let get_slice =
        |range: TextRange| TextSlice { text: syntax.get_text(range), start: range.start as usize };
    for (index, OutlineNode { parent, label, leaf_text, .. }) in
        iter_outline_nodes(&syntax).enumerate()
    {
        let kind = derive_node_kind(context, label, leaf_text, tree.get_kind(parent), || {
            has_header_field(&syntax, index)
        });
        tree.push_node(kind, Some(parent), Some(syntax.nodes[index].range));
    }
    tree.rebuild_indexes();
    let leaves =
        tree.words().iter().map(|word| syntax.get_text(syntax.nodes[word.index() - 1].word));
    let has_lemmas = context.dialect.detect_tree_lemmas(leaves);
    tree.set_has_lemma_leaves(has_lemmas);
    for (node, source) in (1..).map(NodeId::from_index).zip(&syntax.nodes) {
        let has_index =
            tree.get_kind(node) == NodeKind::Word && !split_class(&syntax, source).1.is_empty();
        push_label_attributes(&mut tree, node, get_slice(source.label), has_index);
        if source.is_leaf() {
            push_leaf_attributes(&mut tree, node, get_slice(source.word), has_lemmas);
        }
    }
    tree
}
