//! Applies the edits of a script to one sentence, bounds their cost, and validates the result.

use std::hash::{DefaultHasher, Hash, Hasher};

use rustc_hash::FxHashSet;
use treewright_base::{CancellationToken, TextEdit};
use treewright_syntax::{
    AnnotationTree, AttributeKind, Document, EditMode, NodeId, TreeEdit, TreeEditor, TreeKind,
};

use crate::budget::StepBudget;
use crate::rewrite::error::RewriteErrorKind;

/// A rule loops if its edits cost more than this multiple of the squared node count. One edit costs
/// the node count, so this is the number of edits for each node.
const MAX_EDITS_PER_NODE: u64 = 32;

/// The cost that is allowed in a sentence of any size.
const MIN_EDIT_BUDGET: u64 = 250_000;

/// A rule loops if it multiplies the node count by more than this, plus [`MAX_EXTRA_NODES`].
const MAX_GROWTH_FACTOR: usize = 4;
const MAX_EXTRA_NODES: usize = 100;

/// The limit of the steps of the regular expressions in the operations on one match.
pub(crate) const MAX_REGEX_STEPS: u64 = 1_000_000;

/// The options of a rewrite.
#[derive(Clone, Debug, Default)]
pub struct RewriteOptions {
    /// Whether the result may add, delete, change or reorder words.
    pub allow_word_changes: bool,
    /// The names in the FEATS column of the corpus. See
    /// [`Script::has_language_specific_features`](crate::Script::has_language_specific_features).
    pub feature_names: FxHashSet<String>,
    /// Ends the rewrite with an error once it is set.
    pub cancellation: CancellationToken,
}

/// The change of one sentence.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Rewrite {
    /// The edits for a [`EditMode::Verbatim`] editor, in order.
    pub tree_edits: Vec<TreeEdit>,
    /// The equivalent text edits. They are sorted, and relative to the block.
    pub text_edits: Vec<TextEdit>,
}

/// The editor of one sentence, with the log of its edits.
pub(crate) struct Rewriter<'a> {
    document: &'a Document,
    block_index: usize,
    pub options: &'a RewriteOptions,
    editor: TreeEditor<'a>,
    edits: Vec<TreeEdit>,
    budget: StepBudget,
    max_node_count: usize,
}

impl<'a> Rewriter<'a> {
    pub fn new(document: &'a Document, block_index: usize, options: &'a RewriteOptions) -> Self {
        let mut rewriter = Self {
            document,
            block_index,
            options,
            editor: document.create_editor(block_index, EditMode::Verbatim),
            edits: Vec::new(),
            budget: StepBudget::new(0),
            max_node_count: 0,
        };
        rewriter.reset_limits();
        rewriter
    }

    /// Returns the tree after the edits so far.
    pub fn tree(&self) -> &AnnotationTree<'a> {
        self.editor.tree()
    }

    /// Returns the number of edits so far, which identifies a state for [`Self::roll_back`].
    pub fn edit_count(&self) -> usize {
        self.edits.len()
    }

    /// Returns the number of nodes above which the current rule counts as looping.
    pub fn max_node_count(&self) -> usize {
        self.max_node_count
    }

    /// Derives the limits from the current tree. Call it before a rule is iterated.
    pub fn reset_limits(&mut self) {
        let node_count = self.tree().nodes().len();
        let budget = MAX_EDITS_PER_NODE.saturating_mul((node_count as u64).pow(2));
        self.budget = StepBudget::new(budget.max(MIN_EDIT_BUDGET));
        self.max_node_count = MAX_GROWTH_FACTOR * node_count + MAX_EXTRA_NODES;
    }

    /// Applies `edit`, and returns the ID of the node that it creates, if it creates one.
    pub fn apply_edit(&mut self, edit: TreeEdit) -> Result<NodeId, RewriteErrorKind> {
        self.options.cancellation.check()?;
        let node_count = self.tree().nodes().len();
        let value_length = match &edit {
            TreeEdit::SetAttribute { value, .. } => value.len(),
            TreeEdit::InsertNode { attributes, .. } => {
                attributes.iter().map(|(_, value)| value.len()).sum()
            }
            _ => 0,
        };
        if node_count > self.max_node_count
            || self.budget.consume(node_count + value_length).is_err()
        {
            return Err(RewriteErrorKind::Loop);
        }
        let next_id = NodeId::from_index(self.tree().id_count());
        self.editor.apply_edit(&edit)?;
        self.edits.push(edit);
        Ok(next_id)
    }

    /// Returns to the state after the first `edit_count` edits, by replaying them.
    pub fn roll_back(&mut self, edit_count: usize) -> Result<(), RewriteErrorKind> {
        if edit_count < self.edits.len() {
            self.edits.truncate(edit_count);
            self.editor = self.document.create_editor(self.block_index, EditMode::Verbatim);
            for edit in std::mem::take(&mut self.edits) {
                self.apply_edit(edit)?;
            }
        }
        Ok(())
    }

    /// Returns a hash of the annotation of the current tree, independent of its node IDs.
    pub fn compute_state_hash(&self) -> u64 {
        let tree = self.tree();
        let mut hasher = DefaultHasher::new();
        for &node in tree.nodes() {
            tree.get_parent(node).map(|parent| tree.get_position(parent)).hash(&mut hasher);
            for attribute in tree.iter_attributes(node) {
                (attribute.kind, attribute.name, attribute.value).hash(&mut hasher);
            }
        }
        for arc in tree.iter_enhanced_arcs() {
            let positions = [arc.source, arc.target].map(|node| tree.get_position(node));
            (positions, arc.label).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Returns the edits so far. Fails if their result is not a tree, or changes words that the
    /// options do not allow to change.
    pub fn finish(self) -> Result<Rewrite, RewriteErrorKind> {
        if self.edits.is_empty() {
            return Ok(Rewrite::default());
        }
        let block = &self.document.blocks()[self.block_index];
        let (original, tree) = (&self.document.build_annotation_tree(block), self.tree());
        if !self.options.allow_word_changes && !iter_forms(original).eq(iter_forms(tree)) {
            return Err(RewriteErrorKind::WordChange);
        }
        check_heads(original, tree)?;
        Ok(Rewrite { text_edits: self.editor.finish()?, tree_edits: self.edits })
    }
}

/// Returns `word` in backticks, for a message.
pub(crate) fn quote_word(tree: &AnnotationTree<'_>, word: NodeId) -> String {
    format!("`{}`", tree.get_value(word, AttributeKind::Form).unwrap_or("0"))
}

fn iter_forms<'t>(tree: &'t AnnotationTree<'_>) -> impl Iterator<Item = Option<&'t str>> {
    tree.words().iter().map(|&word| tree.get_value(word, AttributeKind::Form))
}

/// Fails if a word of `tree` has no head, unless it has none in `original` either.
fn check_heads(
    original: &AnnotationTree<'_>,
    tree: &AnnotationTree<'_>,
) -> Result<(), RewriteErrorKind> {
    let lacks_head = |tree: &AnnotationTree<'_>, word| {
        tree.get_position(word).is_some() && tree.get_parent(word).is_none()
    };
    let mut words = tree.words().iter().filter(|_| tree.kind() == TreeKind::Dependencies);
    match words.find(|&&word| lacks_head(tree, word) && !lacks_head(original, word)) {
        Some(&word) => Err(RewriteErrorKind::from_invalid_tree(format!(
            "{} has no head",
            quote_word(tree, word)
        ))),
        None => Ok(()),
    }
}
