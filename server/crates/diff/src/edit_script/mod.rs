//! Computes the edits that turn one tree into another.
//!
//! An edit has side effects that depend on the format, such as on DEPS and `# text`. Each edit is
//! therefore applied as soon as it is chosen, and the next is chosen from the resulting tree.

mod attributes;
mod builder;
mod dependencies;
mod phrases;
pub(crate) mod selection;
mod tokenization;

use treewright_base::TextEdit;
use treewright_syntax::{AnnotationTree, TreeEdit, TreeEditError, TreeEditor, TreeKind};

use crate::edit_script::attributes::update_attributes;
use crate::edit_script::builder::ScriptBuilder;
use crate::edit_script::dependencies::{update_enhanced_arcs, update_rows};
use crate::edit_script::phrases::update_phrases;
use crate::edit_script::selection::Selection;
use crate::edit_script::tokenization::update_tokenization;
use crate::sentence_source::SentenceSource;
use crate::tree_alignment::{TreeAlignment, align_trees};

/// Returns the edits that turn the tree of `old` into `new`, apart from layout and the numbering of
/// indices. `old` must be in [`EditMode::Verbatim`](treewright_syntax::EditMode::Verbatim), and has
/// the edits applied afterwards. Fails if the format of `old` cannot represent `new`.
pub fn diff_trees(
    old: &mut TreeEditor<'_>,
    new: &AnnotationTree<'_>,
) -> Result<Vec<TreeEdit>, TreeEditError> {
    let alignment = align_trees(old.tree(), new);
    build_script(ScriptBuilder::new(old, new, alignment, None))
}

/// Returns the block-relative edits that apply `selection` of the differences from `old` to `new`,
/// whose nodes correspond as in `alignment`.
pub(crate) fn apply_selection(
    old: SentenceSource<'_>,
    new: &AnnotationTree<'_>,
    alignment: TreeAlignment,
    selection: Selection,
) -> Result<Vec<TextEdit>, TreeEditError> {
    let mut editor = old.create_editor();
    let id_count = editor.tree().id_count();
    build_script(ScriptBuilder::new(&mut editor, new, alignment, Some(selection)))?;
    if !editor.tree().words().iter().filter(|word| word.index() < id_count).is_sorted() {
        return Err(TreeEditError::ReorderedWords);
    }
    editor.finish()
}

fn build_script(mut builder: ScriptBuilder) -> Result<Vec<TreeEdit>, TreeEditError> {
    let new = builder.new;
    if builder.tree().kind() != new.kind() {
        let cause = "one tree has phrases and the other has dependencies".into();
        return Err(TreeEditError::InvalidTree { cause });
    }
    update_tokenization(&mut builder)?;
    match new.kind() {
        TreeKind::Phrases => update_phrases(&mut builder)?,
        TreeKind::Dependencies => update_rows(&mut builder)?,
    }
    // A selected word can be inserted on the wrong side of a phrase whose move is not selected.
    let new_words =
        builder.tree().words().iter().filter_map(|&word| builder.alignment.get_new_node(word));
    if !new_words.map(|word| new.get_position(word)).is_sorted() {
        return Err(TreeEditError::ReorderedWords);
    }
    update_attributes(&mut builder)?;
    update_enhanced_arcs(&mut builder)?;
    Ok(builder.into_edits())
}
