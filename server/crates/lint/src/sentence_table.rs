//! A sparse map from sentences to values, grouped by file.

use rustc_hash::FxHashMap;
use treewright_base::FileId;
use treewright_transition::SentenceId;

/// Stores a value for some of the sentences of a corpus. Listing a file's values costs time in
/// proportion to their number, not to the length of the file.
#[derive(Debug)]
pub(crate) struct SentenceTable<T> {
    values_by_file: FxHashMap<FileId, FxHashMap<SentenceId, T>>,
    /// The corpus no longer knows the file of a sentence when it reports its removal.
    file_ids: FxHashMap<SentenceId, FileId>,
}

impl<T> Default for SentenceTable<T> {
    fn default() -> Self {
        Self { values_by_file: FxHashMap::default(), file_ids: FxHashMap::default() }
    }
}

impl<T> SentenceTable<T> {
    pub fn insert(&mut self, file_id: FileId, sentence_id: SentenceId, value: T) {
        self.file_ids.insert(sentence_id, file_id);
        self.values_by_file.entry(file_id).or_default().insert(sentence_id, value);
    }

    pub fn remove(&mut self, sentence_id: SentenceId) -> Option<T> {
        let file_id = self.file_ids.remove(&sentence_id)?;
        self.values_by_file.get_mut(&file_id)?.remove(&sentence_id)
    }

    /// Returns all values, each with its file, in arbitrary order.
    pub fn iter_values(&self) -> impl Iterator<Item = (FileId, &T)> {
        let files = self.values_by_file.iter();
        files.flat_map(|(&file_id, values)| values.values().map(move |value| (file_id, value)))
    }

    /// Returns the entries of the file `file_id`, in arbitrary order.
    pub fn iter_file(&self, file_id: FileId) -> impl Iterator<Item = (SentenceId, &T)> {
        let entries = self.values_by_file.get(&file_id).into_iter().flatten();
        entries.map(|(&sentence_id, value)| (sentence_id, value))
    }
}
