//! Records a split or merge of sentences in an edited tree, as a second sentence node.
//!
//! After a split that node precedes the nodes of the new sentence. For a merge it is the last node.

use crate::annotation::node::{NodeId, NodeKind};
use crate::annotation::tree::AnnotationTree;

/// The sentence IDs of a file.
pub(crate) trait SentenceIds {
    /// Returns whether a sentence has `id`.
    fn contains_id(&self, id: &str) -> bool;
}

/// Returns the second sentence node of `tree`.
pub(crate) fn find_sentence_boundary(tree: &AnnotationTree<'_>) -> Option<NodeId> {
    Some(tree.last_sentence_node())
        .filter(|&node| node != NodeId::SENTENCE && tree.get_position(node).is_some())
}

/// Records that the next sentence is to be appended, which only the writer can read.
pub(crate) fn mark_sentence_merge(tree: &mut AnnotationTree<'_>) {
    tree.push_node(NodeKind::Sentence, None, None);
    tree.rebuild_indexes();
}

/// Returns the ID of the sentence that starts at `word_index` of the sentence with `id`. It has the
/// number of the word, as in `s1-w7`, and a counter if `used_ids` contains that ID.
pub(crate) fn create_split_id(id: &str, word_index: usize, used_ids: &dyn SentenceIds) -> String {
    let stem = format!("{id}-w{}", word_index + 1);
    let mut candidates =
        std::iter::once(stem.clone()).chain((2..).map(|counter| format!("{stem}-{counter}")));
    candidates.find(|candidate| !used_ids.contains_id(candidate)).unwrap_or_default()
}
