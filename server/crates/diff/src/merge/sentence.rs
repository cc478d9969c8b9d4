//! Merges two edited versions of one sentence.

use treewright_base::TextEdit;
use treewright_syntax::{
    AnnotationTree, AttributeKey, AttributeKind, NodeId, NodeKind, SPACE_AFTER,
};

use crate::differences::{Difference, Field, collect_differences};
use crate::edit_script::apply_selection;
use crate::edit_script::selection::Selection;
use crate::merge::coindexation::has_new_link;
use crate::sentence_source::SentenceSource;
use crate::tree_alignment::{TreeAlignment, align_trees};

/// The CoNLL-U comment that an editor derives from the tokens.
const TEXT_KEY: &str = "text";

/// Returns the text of the block that has the changes from `base` to `ours` and those from `base`
/// to `theirs`, or `None` if they conflict.
///
/// The changes of each side are applied to the other. They are independent only if both orders give
/// the same tree, so that no change can be lost to another or to its side effects.
pub(super) fn merge_sentence(
    base: SentenceSource<'_>,
    ours: SentenceSource<'_>,
    theirs: SentenceSource<'_>,
) -> Option<String> {
    if [base, ours, theirs].iter().any(|source| !source.block().errors.is_empty()) {
        return None;
    }
    let [base_tree, our_tree, their_tree] = [base, ours, theirs].map(SentenceSource::build_tree);
    let our_edits = transfer_changes(&base_tree, &their_tree, ours)?;
    let their_edits = transfer_changes(&base_tree, &our_tree, theirs)?;
    let our_block = ours.build_edited_block(&our_edits);
    let their_block = theirs.build_edited_block(&their_edits);
    let our_result = ours.document.build_annotation_tree(&our_block);
    let their_result = theirs.document.build_annotation_tree(&their_block);
    let alignment = align_trees(&our_result, &their_result);
    if !collect_differences(&our_result, &their_result, &alignment).is_empty()
        || has_new_link(&our_result, [&our_tree, &their_tree])
    {
        return None;
    }
    // What the trees lack comes from the side that changed it: the comments around a bracketed tree,
    // and otherwise the layout, the order of entries and the normal form.
    let [base_comments, our_comments, their_comments] =
        [base, ours, theirs].map(SentenceSource::collect_outer_comments);
    let uses_their_text = if our_comments == their_comments {
        has_only_tree_changes(base, &base_tree, ours, &our_tree)
    } else if our_comments == base_comments || their_comments == base_comments {
        our_comments == base_comments
    } else {
        return None;
    };
    Some(if uses_their_text { their_block } else { our_block }.text.into())
}

/// Returns whether the text of `side` results from applying the changes of its tree to `base`.
fn has_only_tree_changes(
    base: SentenceSource<'_>,
    base_tree: &AnnotationTree<'_>,
    side: SentenceSource<'_>,
    side_tree: &AnnotationTree<'_>,
) -> bool {
    transfer_changes(base_tree, side_tree, base).is_some_and(|edits| {
        base.build_edited_block(&edits).text.lines().eq(side.block().text.lines())
    })
}

/// Returns the edits that make, in `target`, the changes from `base` to `new`. They overwrite any
/// other value that `target` has. Returns `None` if they cannot be made.
fn transfer_changes(
    base: &AnnotationTree<'_>,
    new: &AnnotationTree<'_>,
    target: SentenceSource<'_>,
) -> Option<Vec<TextEdit>> {
    let target_tree = target.build_tree();
    let (to_new, to_target) = (align_trees(base, new), align_trees(base, &target_tree));
    let differences = collect_differences(base, new, &to_new);
    let mut selection = Selection::new([base, new], &to_new, &differences);
    selection.removed_nodes =
        selection.removed_nodes.iter().filter_map(|&node| to_target.get_new_node(node)).collect();

    // An edit also updates DEPS and `# text`. Where `target` has not changed them, `new` has the
    // expected result. If both sides have changed the tokens, the editor derives the text.
    let target_differences = collect_differences(base, &target_tree, &to_target);
    let mut has_changed_arcs = vec![false; base.id_count()];
    for difference in target_differences.iter().filter(|item| item.field == Field::EnhancedArc) {
        has_changed_arcs[difference.old_node?.index()] = true;
    }
    let has_original_arcs = |node: &&NodeId| {
        !has_changed_arcs[node.index()] && to_target.get_new_node(**node).is_some()
    };
    let nodes = base.nodes().iter().filter(has_original_arcs);
    selection.arc_targets.extend(nodes.filter_map(|&node| to_new.get_new_node(node)));
    let text_key = AttributeKey::new(AttributeKind::Metadata, TEXT_KEY);
    let text_field = Field::Attribute(text_key.clone());
    if target_differences.iter().all(|difference| difference.field != text_field) {
        selection.attributes.insert((NodeId::SENTENCE, text_key));
    } else if differences.iter().any(affects_text) {
        selection.attributes.remove(&(NodeId::SENTENCE, text_key));
    }
    let alignment = TreeAlignment::from_common_base([&target_tree, new], [&to_target, &to_new]);
    apply_selection(target, new, alignment, selection).ok()
}

fn affects_text(difference: &Difference) -> bool {
    match &difference.field {
        Field::Node(NodeKind::Word | NodeKind::MultiwordToken) | Field::Tokenization => true,
        Field::Attribute(key) => key.kind == AttributeKind::Form || key.name == SPACE_AFTER,
        _ => false,
    }
}
