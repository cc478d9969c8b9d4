//! Finds files that repeat most of their sentences from another file, as a parser's output does.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use treewright_syntax::Sentence;

use crate::corpus_file::CorpusFile;

/// Fewer shared sentences are an ordinary repetition, however small the files are.
const MIN_SHARED_SENTENCES: usize = 3;

/// Two files, of which at least one has most of its distinct sentences in the other.
#[derive(Clone, Copy, Debug)]
pub struct DuplicateFiles<'a> {
    /// The files, in the order in which they were given.
    pub files: [&'a CorpusFile; 2],
    /// The number of distinct sentences whose words occur in both.
    pub shared_count: usize,
    /// The number of distinct sentences in each of `files`.
    sentence_counts: [usize; 2],
}

impl<'a> DuplicateFiles<'a> {
    /// Returns each file that has most of its sentences in the other, followed by that other file.
    pub fn list_copies(self) -> impl Iterator<Item = [&'a CorpusFile; 2]> {
        let is_copy = move |&index: &usize| 2 * self.shared_count > self.sentence_counts[index];
        (0..2).filter(is_copy).map(move |index| [self.files[index], self.files[1 - index]])
    }
}

/// Returns the duplicates among `files`. A sentence is compared only with the first file that has
/// it, so the time is linear in the number of words.
pub fn find_duplicate_files<'a>(files: &[&'a CorpusFile]) -> Vec<DuplicateFiles<'a>> {
    let mut first_file_indexes = FxHashMap::<u64, usize>::default();
    let mut shared_counts = BTreeMap::<[usize; 2], usize>::new();
    let mut sentence_counts = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let sentences = file.document.blocks().iter().filter_map(|block| block.sentence.as_ref());
        let hashes: FxHashSet<u64> = sentences.filter_map(hash_words).collect();
        sentence_counts.push(hashes.len());
        for hash in hashes {
            let first_index = *first_file_indexes.entry(hash).or_insert(index);
            if first_index != index {
                *shared_counts.entry([first_index, index]).or_default() += 1;
            }
        }
    }
    shared_counts
        .into_iter()
        .filter(|&(_, shared_count)| shared_count >= MIN_SHARED_SENTENCES)
        .map(|(indexes, shared_count)| DuplicateFiles {
            files: indexes.map(|index| files[index]),
            shared_count,
            sentence_counts: indexes.map(|index| sentence_counts[index]),
        })
        .filter(|duplicate| duplicate.list_copies().next().is_some())
        .collect()
}

/// Returns a hash of the words of `sentence`, or `None` if its text is withheld. Unrelated
/// sentences of equal length would otherwise match.
fn hash_words(sentence: &Sentence) -> Option<u64> {
    // `is_text_withheld` applies only to CoNLL-U.
    if sentence.is_text_withheld() || sentence.words.iter().all(|word| word.form.as_str() == "_") {
        return None;
    }
    let mut hasher = FxHasher::default();
    sentence.words.len().hash(&mut hasher);
    for word in &sentence.words {
        word.form.hash(&mut hasher);
    }
    Some(hasher.finish())
}
