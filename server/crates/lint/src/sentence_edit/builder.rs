//! Converts a new analysis of a sentence to text edits.

use treewright_base::{Symbol, TextEdit, format_quantity};
use treewright_syntax::{
    Action, Analysis, Annotation, AnnotationTree, AttributeKind, EditMode, Format, NodeId,
    Structure, Tree, TreeEdit, TreeEditError, TreeEditor, Word, compute_analysis_edits,
    compute_entry_edits, compute_value_edit,
};
use treewright_transition::DerivationStatus;
use treewright_workspace::SentenceContext;

use crate::messages::format_text;
use crate::sentence_edit::change::{AnnotationChange, ChangeKind};
use crate::sentence_edit::description::describe_edits;
use crate::sentence_edit::phrase_changes::keeps_traces_in_phrases;
use crate::sentence_edit::title::format_changes;

/// An edit to one sentence, and its effect.
#[derive(Clone, Debug)]
pub struct SentenceEdit {
    /// The text edits, with block-relative ranges.
    pub edits: Vec<TextEdit>,
    /// The differences between the sentence before and after `edits`.
    pub changes: Vec<AnnotationChange>,
}

/// The reason why a new analysis gives no [`SentenceEdit`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant has its message")]
pub enum SentenceEditError {
    #[error(transparent)]
    TreeEdit(#[from] TreeEditError),
    #[error("The edit would take a trace out of its phrase.")]
    TraceRemoved,
    #[error("The file cannot store the annotation that `extend_tree` adds.")]
    ExtensionRefused,
    #[error("The edit would not change the text.")]
    Unchanged,
}

impl SentenceEdit {
    /// Returns the text edits with ranges relative to the file of `context`.
    pub fn into_file_edits(self, context: &SentenceContext<'_>) -> Vec<TextEdit> {
        TextEdit::offset_all(self.edits, context.offset())
    }

    /// Describes the changes that `filter` accepts. Returns `None` if there are none.
    pub fn describe_changes(&self, filter: impl Fn(&AnnotationChange) -> bool) -> Option<String> {
        format_changes(self.changes.iter().filter(|change| filter(change)))
    }
}

/// Returns the edit that gives the sentence of `context` the classes and senses of `words`, and
/// `structure`. Fails if nothing would change, or if a phrase with a trace or an index would be removed.
pub fn build_sentence_edit(
    context: &SentenceContext<'_>,
    words: &[Word],
    structure: &Structure,
) -> Result<SentenceEdit, SentenceEditError> {
    build_extended_edit(context, words, structure, |_| Some(()))
}

/// Like [`build_sentence_edit`], and then calls `extend_tree`, which may only add annotation. The
/// changes do not list its additions. Fails if `extend_tree` returns `None`.
pub fn build_extended_edit(
    context: &SentenceContext<'_>,
    words: &[Word],
    structure: &Structure,
    extend_tree: impl FnOnce(&mut TreeEditor<'_>) -> Option<()>,
) -> Result<SentenceEdit, SentenceEditError> {
    let root_relation = Some(context.corpus.root_relations().get_most_frequent());
    let analysis = Analysis { words, structure, root_relation };
    let tree_edits = compute_analysis_edits(context.annotation_tree(), analysis)?;
    let mut edit = apply_tree_edits(context, &tree_edits, extend_tree)?;
    if let Structure::Actions(actions) = structure {
        edit.changes.extend(describe_replaced_actions(context, actions));
    }
    Ok(edit)
}

/// Returns the edit that gives the words at `word_indices` of `context` the class, XPOS and FEATS of
/// the word at `example_index` of `example`. Returns `None` if nothing would change.
pub fn build_class_edit(
    context: &SentenceContext<'_>,
    word_indices: &[usize],
    example: &SentenceContext<'_>,
    example_index: usize,
) -> Option<SentenceEdit> {
    let (tree, example_tree) = (context.annotation_tree(), example.annotation_tree());
    let example_node = *example_tree.words().get(example_index)?;
    let class = example_tree.get_value(example_node, example_tree.class_kind());
    let mut edits = Vec::new();
    for &word_index in word_indices {
        let node = *tree.words().get(word_index)?;
        edits.extend(compute_value_edit(tree, node, tree.class_kind(), class));
        if [context.format(), example.format()] == [Format::Conllu; 2] {
            edits.extend(copy_morphology(tree, node, example_tree, example_node));
        }
    }
    // A CoNLL-U Plus file may lack a column that the example's file has.
    let mut editor = context.file.document.create_editor(context.block_index, EditMode::Verbatim);
    edits.retain(|edit| !matches!(editor.apply_edit(edit), Err(TreeEditError::Unsupported { .. })));
    apply_tree_edits(context, &edits, |_| Some(())).ok()
}

/// Returns the edit that gives the phrases at `phrase_indices` of `context` the function `tags`.
pub fn build_tags_edit(
    context: &SentenceContext<'_>,
    phrase_indices: &[usize],
    tags: Symbol,
) -> Option<SentenceEdit> {
    let Tree::Phrases(mut phrases) = context.build_tree() else { return None };
    for &index in phrase_indices {
        phrases[index].tags = tags;
    }
    build_sentence_edit(context, context.words(), &Structure::Tree(Tree::Phrases(phrases))).ok()
}

/// Returns the edits that give `node` of `tree` the features of `example_node` of `example_tree`,
/// and its XPOS unless that is the class.
fn copy_morphology(
    tree: &AnnotationTree<'_>,
    node: NodeId,
    example_tree: &AnnotationTree<'_>,
    example_node: NodeId,
) -> Vec<TreeEdit> {
    let mut edits = Vec::new();
    if tree.class_kind() != AttributeKind::Xpos {
        let xpos = example_tree.get_value(example_node, AttributeKind::Xpos);
        edits.extend(compute_value_edit(tree, node, AttributeKind::Xpos, xpos));
    }
    let kind = AttributeKind::Feature;
    let features = example_tree.iter_attributes(example_node).filter(|entry| entry.kind == kind);
    let entries: Vec<_> = features.map(|feature| (feature.name, feature.value)).collect();
    edits.extend(compute_entry_edits(tree, node, kind, &entries));
    edits
}

/// Returns the result of `tree_edits` and `extend_tree` on the sentence of `context`.
fn apply_tree_edits(
    context: &SentenceContext<'_>,
    tree_edits: &[TreeEdit],
    extend_tree: impl FnOnce(&mut TreeEditor<'_>) -> Option<()>,
) -> Result<SentenceEdit, SentenceEditError> {
    let mut editor = context.file.document.create_editor(context.block_index, EditMode::Verbatim);
    let changes = describe_edits(&mut editor, tree_edits)?;
    if !keeps_traces_in_phrases(context.annotation_tree(), editor.tree()) {
        return Err(SentenceEditError::TraceRemoved);
    }
    extend_tree(&mut editor).ok_or(SentenceEditError::ExtensionRefused)?;
    let edits = editor.finish()?;
    if edits.is_empty() {
        return Err(SentenceEditError::Unchanged);
    }
    Ok(SentenceEdit { edits, changes })
}

/// Describes the actions of an unfinished sentence that `new` replaces, since its tree does not show
/// all of them. Returns `None` if `new` only continues them.
fn describe_replaced_actions(
    context: &SentenceContext<'_>,
    new: &[Action],
) -> Option<AnnotationChange> {
    let Annotation::Actions(old) = &context.sentence.annotation else { return None };
    if context.derivation().status() == DerivationStatus::Finished {
        return None;
    }
    let prefix_length = old.iter().zip(new).take_while(|(old, new)| old.action == **new).count();
    let first_replaced = format_text(&old.get(prefix_length)?.action.to_string());
    let replaced = format_quantity(old.len() - prefix_length, "action");
    let kind = ChangeKind::new("replaced", "action list");
    let summary = "new actions in an unfinished sentence".into();
    let detail = format!("new actions instead of {replaced} starting at `{first_replaced}`");
    Some(AnnotationChange::new(kind, summary, String::new()).with_detail(detail))
}
