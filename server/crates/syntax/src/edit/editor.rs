//! Applies a sequence of edits to the tree of a block, and converts the result to text edits.

use treewright_base::TextEdit;

use crate::annotation::tree::AnnotationTree;
use crate::edit::error::TreeEditError;
use crate::edit::tree_edit::{EditMode, TreeEdit};
use crate::format_syntax::{BlockSource, FormatSyntax};

/// The tree of a block, with the edits that were applied to it so far. Intermediate trees may be
/// invalid, for example with two roots: only [`finish`](Self::finish) validates.
pub struct TreeEditor<'a> {
    syntax: Box<dyn FormatSyntax + 'a>,
    source: BlockSource<'a>,
    mode: EditMode,
    tree: AnnotationTree<'a>,
    /// The edits that succeeded, which are replayed to roll back one that fails.
    applied_edits: Vec<TreeEdit>,
}

impl<'a> TreeEditor<'a> {
    pub(crate) fn new(
        syntax: Box<dyn FormatSyntax + 'a>,
        source: BlockSource<'a>,
        mode: EditMode,
    ) -> Self {
        let tree = syntax.build_annotation_tree(source.text);
        Self { syntax, source, mode, tree, applied_edits: Vec::new() }
    }

    /// Returns the tree after the edits so far. Its ranges still refer to the original text.
    pub fn tree(&self) -> &AnnotationTree<'a> {
        &self.tree
    }

    /// Applies `edit` to the tree. On an error the tree is unchanged.
    pub fn apply_edit(&mut self, edit: &TreeEdit) -> Result<(), TreeEditError> {
        let result = self.syntax.apply_edit(&self.source, &mut self.tree, edit, self.mode);
        if result.is_ok() {
            self.applied_edits.push(edit.clone());
        } else {
            self.tree = self.syntax.build_annotation_tree(self.source.text);
            for edit in &self.applied_edits {
                self.syntax.apply_edit(&self.source, &mut self.tree, edit, self.mode)?;
            }
        }
        result
    }

    /// Returns the minimal text edits after which the block reads as [`tree`](Self::tree). They are
    /// sorted, and relative to the block.
    pub fn finish(self) -> Result<Vec<TextEdit>, TreeEditError> {
        self.syntax.compute_text_edits(&self.source, &self.tree)
    }

    /// Applies `edits` in order, and returns the result of [`finish`](Self::finish).
    pub fn apply_edits(mut self, edits: &[TreeEdit]) -> Result<Vec<TextEdit>, TreeEditError> {
        for edit in edits {
            self.syntax.apply_edit(&self.source, &mut self.tree, edit, self.mode)?;
        }
        self.finish()
    }
}
