//! The interface through which a search reads a file.

use std::cell::OnceCell;
use std::ops::Deref;

use treewright_syntax::{AnnotationTree, BracketOutline, Document, Format, SplitText};

/// A file whose blocks can be read as trees, on any thread.
pub trait TreeSource: Sync {
    /// Returns the format of the file.
    fn format(&self) -> Format;

    /// Returns the number of blocks.
    fn block_count(&self) -> usize;

    /// Returns the text of block `index`.
    fn get_block_text(&self, index: usize) -> &str;

    /// Returns the tree of block `index`.
    fn build_tree(&self, index: usize) -> AnnotationTree<'_>;

    /// Returns the outline of block `index`, if the file is bracketed.
    fn build_outline(&self, index: usize) -> Option<BracketOutline<'_>>;
}

/// The tree of a block, which is built when it is first dereferenced.
pub struct LazyTree<'a> {
    source: &'a dyn TreeSource,
    block_index: usize,
    tree: OnceCell<AnnotationTree<'a>>,
}

impl<'a> LazyTree<'a> {
    /// Refers to block `block_index` of `source`.
    pub fn new(source: &'a dyn TreeSource, block_index: usize) -> Self {
        Self { source, block_index, tree: OnceCell::new() }
    }

    pub(crate) fn build_outline(&self) -> Option<BracketOutline<'a>> {
        self.source.build_outline(self.block_index)
    }
}

impl<'a> Deref for LazyTree<'a> {
    type Target = AnnotationTree<'a>;

    fn deref(&self) -> &Self::Target {
        self.tree.get_or_init(|| self.source.build_tree(self.block_index))
    }
}

impl TreeSource for Document {
    fn format(&self) -> Format {
        self.format()
    }

    fn block_count(&self) -> usize {
        self.blocks().len()
    }

    fn get_block_text(&self, index: usize) -> &str {
        &self.blocks()[index].text
    }

    fn build_tree(&self, index: usize) -> AnnotationTree<'_> {
        self.build_annotation_tree(&self.blocks()[index])
    }

    fn build_outline(&self, index: usize) -> Option<BracketOutline<'_>> {
        self.build_outline(&self.blocks()[index])
    }
}

impl TreeSource for SplitText {
    fn format(&self) -> Format {
        self.format()
    }

    fn block_count(&self) -> usize {
        self.block_count()
    }

    fn get_block_text(&self, index: usize) -> &str {
        self.get_block_text(index)
    }

    fn build_tree(&self, index: usize) -> AnnotationTree<'_> {
        self.build_annotation_tree(index)
    }

    fn build_outline(&self, index: usize) -> Option<BracketOutline<'_>> {
        self.build_outline(index)
    }
}
