//! The properties by which a sentence is paired with another.

use std::hash::Hasher;

use rustc_hash::FxHasher;
use treewright_base::normalize_text;
use treewright_syntax::{AttributeKind, Sentence};

use crate::sentence_source::SentenceSource;

/// The ID, the text and the annotation of a sentence.
#[derive(Clone, Debug)]
pub struct SentenceKey {
    pub(super) id: Option<Box<str>>,
    /// The concatenated word forms in NFC, without whitespace.
    pub(crate) text: String,
    /// A hash of the block without its whitespace, or 0 if the annotation is not to be compared.
    pub(super) annotation_hash: u64,
}

impl SentenceKey {
    /// Creates a key that ignores the annotation of `sentence`, so that the alignment does not
    /// raise a score.
    pub fn from_sentence(sentence: &Sentence) -> Self {
        let text = concatenate_forms(sentence.words.iter().map(|word| word.form.as_str()));
        Self { id: sentence.id.as_deref().map(Box::from), text, annotation_hash: 0 }
    }

    /// Creates a key that also distinguishes sentences with the same text by their annotation.
    pub fn from_source(source: SentenceSource<'_>) -> Self {
        let mut hasher = FxHasher::default();
        for byte in source.content().bytes().filter(|byte| !byte.is_ascii_whitespace()) {
            hasher.write_u8(byte);
        }
        Self { annotation_hash: hasher.finish(), ..Self::from_words(source) }
    }

    /// Like [`from_sentence`](Self::from_sentence), for a block that may be unreadable.
    pub(crate) fn from_words(source: SentenceSource<'_>) -> Self {
        if let Some(sentence) = &source.block().sentence {
            return Self::from_sentence(sentence);
        }
        let tree = source.build_tree();
        let get_form = |&word| tree.get_value(word, AttributeKind::Form);
        let text = match tree.words() {
            [] => concatenate_forms([source.content()]),
            words => concatenate_forms(words.iter().filter_map(get_form)),
        };
        Self { id: tree.find_sentence_id().map(|id| id.value.into()), text, annotation_hash: 0 }
    }

    /// Returns whether `other` has the same ID, or the same text and no different ID.
    pub(crate) fn is_same_sentence(&self, other: &Self) -> bool {
        match (&self.id, &other.id) {
            (Some(id), Some(other_id)) => id == other_id,
            _ => self.text == other.text,
        }
    }
}

/// Returns `forms` as one string in NFC, without whitespace.
pub(crate) fn concatenate_forms<'a>(forms: impl IntoIterator<Item = &'a str>) -> String {
    forms.into_iter().flat_map(str::split_whitespace).map(normalize_text).collect()
}
