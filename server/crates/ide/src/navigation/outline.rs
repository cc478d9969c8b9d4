//! Lists the sentences of a file, for the document outline and folding, and finds sentences by ID.

use treewright_base::{FileId, TextRange, escape_control_characters, normalize_text};
use treewright_lint::FileContext;
use treewright_lint::messages::{format_symbol, quote_words};
use treewright_workspace::{Corpus, SentenceContext};

/// The maximum number of words in the title of an entry.
const MAX_TITLE_WORDS: usize = 10;

/// The maximum number of sentences that a search by ID returns.
const MAX_ID_MATCHES: usize = 200;

/// A sentence in the outline of its file.
#[derive(Debug)]
pub struct OutlineEntry {
    /// The first words of the sentence. It is never only whitespace.
    pub title: String,
    /// The sentence ID that the file specifies.
    pub id: Option<String>,
    /// The text of the sentence.
    pub range: TextRange,
    /// The text of the first word.
    pub first_word_range: TextRange,
}

/// Returns an entry for each sentence of the file.
pub fn compute_outline(file_context: FileContext<'_>) -> Vec<OutlineEntry> {
    SentenceContext::iter_file(file_context.corpus, file_context.file)
        .map(|context| build_outline_entry(&context))
        .collect()
}

/// Returns the range of each sentence of the file.
pub fn collect_sentence_ranges(file_context: FileContext<'_>) -> Vec<TextRange> {
    SentenceContext::iter_file(file_context.corpus, file_context.file)
        .map(|context| context.sentence.range.offset_by(context.offset()))
        .collect()
}

/// Returns the sentences of `corpora` whose ID contains `query`, ignoring case. Exact matches come
/// first, and the others are in corpus order.
pub fn find_sentences_by_id<'a>(
    corpora: impl Iterator<Item = &'a Corpus>,
    query: &str,
) -> Vec<(FileId, OutlineEntry)> {
    let query = normalize_text(query.trim()).to_lowercase();
    let (mut exact_matches, mut partial_matches) = (Vec::new(), Vec::new());
    for context in corpora.flat_map(SentenceContext::iter_corpus) {
        let Some(id) = context.sentence.id.as_deref() else { continue };
        let id = normalize_text(id).to_lowercase();
        let matches = if id == query { &mut exact_matches } else { &mut partial_matches };
        if matches.len() < MAX_ID_MATCHES && id.contains(&query) {
            matches.push((context.file.id, build_outline_entry(&context)));
        }
    }
    exact_matches.into_iter().chain(partial_matches).take(MAX_ID_MATCHES).collect()
}

fn build_outline_entry(context: &SentenceContext<'_>) -> OutlineEntry {
    let (words, block_start) = (context.words(), context.offset());
    let mut forms: Vec<String> =
        words.iter().take(MAX_TITLE_WORDS).map(|word| format_symbol(word.form)).collect();
    if words.len() > MAX_TITLE_WORDS {
        forms.push("…".into());
    }
    let title = forms.join(" ");
    OutlineEntry {
        title: if title.trim().is_empty() { quote_words(words) } else { title },
        id: context.sentence.id.as_deref().map(|id| escape_control_characters(id).into()),
        range: context.sentence.range.offset_by(block_start),
        first_word_range: words[0].range.offset_by(block_start),
    }
}
