//! Groups the sentences of a corpus by a key, to find those that share one.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use treewright_base::FileId;
use treewright_syntax::Sentence;
use treewright_transition::SentenceId;
use treewright_workspace::{Corpus, CorpusChange, StaleFiles};

use crate::sentence_table::SentenceTable;

/// The sentences with each key.
#[derive(Debug, Default)]
pub(crate) struct SentenceGroups {
    /// The members of each group, in corpus order.
    groups: FxHashMap<u64, SmallVec<[SentenceId; 2]>>,
    /// The first member of the group, for each other member.
    originals: SentenceTable<SentenceId>,
    /// For each file, the files that have or had a later member of one of its groups.
    referring_files: FxHashMap<FileId, FxHashSet<FileId>>,
}

impl SentenceGroups {
    /// Applies `change`. `compute_key` returns `None` for a sentence that is in no group.
    pub fn update(
        &mut self,
        corpus: &Corpus,
        change: &CorpusChange,
        stale_files: &mut StaleFiles,
        compute_key: impl Fn(&Sentence) -> Option<u64>,
    ) {
        let mut changed_keys = FxHashSet::default();
        for (sentence_id, block) in &change.removed {
            self.originals.remove(*sentence_id);
            changed_keys.extend(block.sentence.as_ref().and_then(&compute_key));
        }
        for (sentence_id, block) in &change.added {
            if let Some(key) = block.sentence.as_ref().and_then(&compute_key) {
                let members = self.groups.entry(key).or_default();
                members.push(*sentence_id);
                changed_keys.extend((members.len() > 1).then_some(key));
            }
        }
        for key in changed_keys {
            self.update_group(corpus, key, stale_files);
        }
        // An edit moves the related locations in its file.
        for file_id in &change.changed_files {
            stale_files.extend(self.referring_files.get(file_id).into_iter().flatten());
        }
    }

    /// Returns whether no sentence has a key.
    pub fn is_empty(&self) -> bool {
        self.groups.is_empty()
    }

    /// Returns each sentence of the file `file_id` that repeats a key, with the first that has it.
    pub fn iter_repetitions(&self, file_id: FileId) -> impl Iterator<Item = [SentenceId; 2]> {
        self.originals.iter_file(file_id).map(|(sentence_id, &original)| [sentence_id, original])
    }

    fn update_group(&mut self, corpus: &Corpus, key: u64, stale_files: &mut StaleFiles) {
        let Entry::Occupied(mut group) = self.groups.entry(key) else { return };
        let mut members: Vec<_> = (group.get().iter())
            .filter_map(|&sentence_id| Some((corpus.get_location(sentence_id)?, sentence_id)))
            .collect();
        members.sort_unstable();
        let Some(&(original_location, original)) = members.first() else {
            group.remove();
            return;
        };
        *group.get_mut() = members.iter().map(|&(_, sentence_id)| sentence_id).collect();
        for (location, sentence_id) in members {
            let new_original = (sentence_id != original).then_some(original);
            if self.originals.remove(sentence_id) != new_original {
                stale_files.insert(location.file);
            }
            if sentence_id != original {
                self.originals.insert(location.file, sentence_id, original);
                self.referring_files
                    .entry(original_location.file)
                    .or_default()
                    .insert(location.file);
            }
        }
    }
}
