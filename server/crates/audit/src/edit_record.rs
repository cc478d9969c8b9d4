//! A candidate edit in storable form.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use treewright_base::Symbol;
use treewright_syntax::{Sentence, Tree};

use crate::annotated_sentence::{AnnotatedSentence, LabelSlot};
use crate::candidate_edit::CandidateEdit;
use crate::schema::shared_tree;

/// A [`CandidateEdit`] without the words that it leaves unchanged.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct EditRecord {
    #[serde(with = "shared_tree")]
    edited_tree: Arc<Tree>,
    removed_slots: Vec<LabelSlot>,
    /// Each with its label.
    added_slots: Vec<(LabelSlot, Symbol)>,
}

impl EditRecord {
    pub fn from_edit(edit: &CandidateEdit) -> Self {
        let CandidateEdit { edited, removed, added } = edit;
        Self {
            edited_tree: Arc::new(edited.tree.clone()),
            removed_slots: removed.clone(),
            added_slots: added.iter().map(|&slot| (slot, edited.label_at(slot)[0])).collect(),
        }
    }

    /// Returns the recorded edit of `sentence`.
    pub fn build_edit(&self, sentence: &Sentence) -> CandidateEdit {
        let mut edited = AnnotatedSentence {
            words: sentence.words.to_vec(),
            morphology: sentence.morphology.to_vec(),
            tree: Tree::clone(&self.edited_tree),
            anchored_phrases: Vec::new(),
        };
        for &(slot, label) in &self.added_slots {
            edited.set_word_label(slot, label);
        }
        let added = self.added_slots.iter().map(|&(slot, _)| slot).collect();
        CandidateEdit { edited, removed: self.removed_slots.clone(), added }
    }
}
