//! Lists the effects of a sequence of tree edits.

use treewright_syntax::{
    AnnotationTree, Document, EditMode, NodeId, NodeKind, TreeEdit, TreeEditError, TreeEditor,
};

use crate::sentence_edit::arc_changes::list_arc_changes;
use crate::sentence_edit::attribute_changes::list_attribute_changes;
use crate::sentence_edit::change::{
    AnnotationChange, ChangeKind, contains_node, format_empty_element, quote_node,
};
use crate::sentence_edit::phrase_changes::list_phrase_changes;
use crate::sentence_edit::title::format_changes;

/// Applies `edits` in `editor`, and returns their net effect, including what the editor changes to
/// keep the format's invariants. [`format_changes`](super::format_changes) turns it into a title.
pub fn describe_edits(
    editor: &mut TreeEditor<'_>,
    edits: &[TreeEdit],
) -> Result<Vec<AnnotationChange>, TreeEditError> {
    let old = &editor.tree().clone();
    let is_boundary_edit = |edit: &&TreeEdit| {
        matches!(edit, TreeEdit::SplitSentence { .. } | TreeEdit::MergeWithNextSentence)
    };
    let boundary_edit = edits.last().filter(is_boundary_edit);
    for edit in &edits[..edits.len() - usize::from(boundary_edit.is_some())] {
        editor.apply_edit(edit)?;
    }
    let new = editor.tree();
    let mut changes: Vec<_> = iter_missing_leaves(new, old, "new", "the").collect();
    changes.extend(iter_missing_leaves(old, new, "removed", "no"));
    changes.extend(list_attribute_changes(old, new));
    changes.extend(list_phrase_changes(old, new));
    changes.extend(list_arc_changes(old, new));
    if let Some(edit) = boundary_edit {
        editor.apply_edit(edit)?;
        changes.push(describe_boundary_edit(editor.tree(), edit));
    }
    Ok(changes)
}

/// Returns one line on the effect of `edits`, which a script made to the block at `block_index`.
pub fn describe_rewrite(document: &Document, block_index: usize, edits: &[TreeEdit]) -> String {
    let changes =
        describe_edits(&mut document.create_editor(block_index, EditMode::Verbatim), edits);
    format_changes(&changes.unwrap_or_default()).unwrap_or_else(|| "reordered nodes".into())
}

/// Describes each word, token, empty element and metadata node that `tree` has and `other` lacks.
fn iter_missing_leaves(
    tree: &AnnotationTree<'_>,
    other: &AnnotationTree<'_>,
    effect: &'static str,
    determiner: &str,
) -> impl Iterator<Item = AnnotationChange> {
    let describe_leaf = move |&node: &NodeId| {
        let (noun, text) = match tree.get_kind(node) {
            NodeKind::Word => ("word", quote_node(tree, node)),
            NodeKind::MultiwordToken => ("multiword token", quote_node(tree, node)),
            NodeKind::EmptyElement => ("empty element", format_empty_element(tree, node)),
            NodeKind::Metadata => ("metadata node", quote_node(tree, node)),
            NodeKind::Sentence | NodeKind::Grouping | NodeKind::Phrase => return None,
        };
        let summary = format!("{determiner} {noun} {text}");
        Some(AnnotationChange::new(ChangeKind::new(effect, noun), summary, String::new()))
    };
    tree.nodes().iter().filter(|&&node| !contains_node(other, node)).filter_map(describe_leaf)
}

/// Describes `edit`, which splits the sentence of `tree` or merges it with the next.
fn describe_boundary_edit(tree: &AnnotationTree<'_>, edit: &TreeEdit) -> AnnotationChange {
    let (effect, summary, location) = match edit {
        TreeEdit::SplitSentence { node } => {
            ("new", "a sentence break", format!("before {}", quote_node(tree, *node)))
        }
        _ => ("removed", "no sentence break", "before the next sentence".into()),
    };
    AnnotationChange::new(ChangeKind::new(effect, "sentence break"), summary.into(), location)
}
