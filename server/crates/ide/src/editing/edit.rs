//! Converts an operation to text edits and a title.

use treewright_base::{TextEdit, TextRange};
use treewright_diff::align_trees;
use treewright_lint::sentence_edit::{SentenceEdit, describe_edits};
use treewright_syntax::{Document, NodeId, NodeKind};

use crate::editing::operation::{Operation, OperationError};
use crate::editing::parser_edits::{build_node_acceptance, build_reparse_edit};
use crate::editing::sentence::EditableSentence;
use crate::editing::tree_edits::compute_tree_edits;

/// The effect of an [`Operation`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OperationEdit {
    /// The name of the operation, followed by everything that it changes.
    pub title: String,
    /// The edits, with ranges relative to the file. There are none if nothing changes.
    pub edits: Vec<TextEdit>,
    /// For each node ID, the ID of that node after the edits, or `None` if it is deleted.
    pub new_ids: Vec<Option<NodeId>>,
    /// The first phrase, empty element or multiword token that the edits create.
    pub created_node: Option<NodeId>,
}

/// Returns the edits that apply `operation` to `sentence`. If `sentence` is a proposal, they also
/// write the proposal.
pub fn compute_operation_edit(
    sentence: &EditableSentence<'_>,
    operation: &Operation,
) -> Result<OperationEdit, OperationError> {
    let mut edit = build_operation_edit(sentence, operation)?;
    let heading = get_heading(operation);
    let title = match edit.describe_changes(|_| true) {
        Some(changes) => format!("{heading}: {changes}"),
        None if sentence.is_proposal() => get_heading(&Operation::AcceptSentence).into(),
        None => format!("{heading}: no change"),
    };
    for text_edit in &mut edit.edits {
        text_edit.range = text_edit.range.offset_by(sentence.get_offset());
    }
    let document = sentence.preview_edits(&edit.edits);
    let old_tree = sentence.build_tree();
    let new_block = document.blocks().get(sentence.block_index);
    let new_tree = new_block.map(|block| document.build_annotation_tree(block));
    let new_tree = new_tree.as_ref().unwrap_or(&old_tree);
    let alignment = align_trees(&old_tree, new_tree);
    let is_created = |&node: &NodeId| {
        alignment.get_old_node(node).is_none()
            && matches!(
                new_tree.get_kind(node),
                NodeKind::Phrase | NodeKind::EmptyElement | NodeKind::MultiwordToken
            )
    };
    Ok(OperationEdit {
        title,
        edits: match sentence.is_proposal() {
            true => diff_from_file(sentence, &document).into_iter().collect(),
            false => edit.edits,
        },
        new_ids: old_tree.nodes().iter().map(|&node| alignment.get_new_node(node)).collect(),
        created_node: new_tree.nodes().iter().copied().find(is_created),
    })
}

fn build_operation_edit(
    sentence: &EditableSentence<'_>,
    operation: &Operation,
) -> Result<SentenceEdit, OperationError> {
    let is_finished = || sentence.create_context().is_some_and(|context| context.is_finished());
    match operation {
        // A proposal is the parser's tree already.
        Operation::AcceptSentence | Operation::AcceptNode { .. } | Operation::Reparse { .. }
            if sentence.is_proposal() =>
        {
            Ok(SentenceEdit { edits: Vec::new(), changes: Vec::new() })
        }
        Operation::AcceptSentence if is_finished() => {
            Ok(SentenceEdit { edits: Vec::new(), changes: Vec::new() })
        }
        Operation::AcceptSentence => Err(OperationError::NoParse),
        Operation::AcceptNode { node } => build_node_acceptance(sentence, *node),
        Operation::Reparse { pinned } => build_reparse_edit(sentence, pinned),
        _ => {
            let mut editor = sentence.create_editor();
            let tree_edits = compute_tree_edits(editor.tree(), operation)?;
            let changes = describe_edits(&mut editor, &tree_edits)?;
            Ok(SentenceEdit { edits: editor.finish()?, changes })
        }
    }
}

/// Returns the edit that turns the file into `edited`, which differs from it in the block of
/// `sentence` and at most the next block.
fn diff_from_file(sentence: &EditableSentence<'_>, edited: &Document) -> Option<TextEdit> {
    let original = &sentence.file_context.file.document;
    let start = sentence.get_offset();
    let suffix_length =
        original.rope().len_bytes() - original.get_block_offset(sentence.block_index + 2);
    let [old, new] = [original, edited]
        .map(|document| document.rope())
        .map(|rope| rope.byte_slice(start..rope.len_bytes() - suffix_length).to_string());
    let edit = TextEdit::diff_range(&old, TextRange::new(0, old.len()), &new)?;
    Some(TextEdit { range: edit.range.offset_by(start), ..edit })
}

fn get_heading(operation: &Operation) -> &'static str {
    match operation {
        Operation::Reattach { .. } => "Reattach",
        Operation::Wrap { .. } => "Wrap",
        Operation::Unwrap { .. } => "Unwrap",
        Operation::SetAttribute { .. } | Operation::ToggleFunctionTag { .. } => "Change",
        Operation::InsertEmptyElement { .. } => "Insert",
        Operation::DeleteEmptyElement { .. } => "Delete",
        Operation::Coindex { .. } => "Co-index",
        Operation::AddEnhancedArc { .. } => "Add an enhanced arc",
        Operation::RemoveEnhancedArc { .. } => "Remove an enhanced arc",
        Operation::SplitWord { .. } => "Split the word",
        Operation::MergeWords { .. } => "Merge the words",
        Operation::MakeMultiwordToken { .. } => "Make a multiword token",
        Operation::SplitSentence { .. } => "Split the sentence",
        Operation::MergeSentences => "Merge the sentences",
        Operation::AcceptNode { .. } => "Accept the parser's choice",
        Operation::Reparse { .. } => "Reparse",
        Operation::AcceptSentence => "Accept the sentence",
    }
}
