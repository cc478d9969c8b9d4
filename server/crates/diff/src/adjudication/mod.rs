//! Combines several annotations of one text, and leaves their disagreements open.

mod alternatives;
mod choice;
pub(crate) mod open_sentence;

use treewright_syntax::{Document, Format};

use crate::adjudication::alternatives::{Alternative, write_alternatives};
use crate::adjudication::choice::collect_disagreements;
use crate::merge::output::MergeWriter;
use crate::sentence_alignment::align_sentences;
use crate::sentence_alignment::key::SentenceKey;
use crate::sentence_source::{SentenceSource, collect_sentences};

/// The combination of several annotations.
#[derive(Debug)]
pub struct Adjudication<'a> {
    /// Each sentence as the first annotator who has it wrote it. If another disagrees, comments
    /// before it hold every version.
    pub text: String,
    /// The number of sentences in `text`.
    pub sentence_count: usize,
    /// The number of sentences with a disagreement.
    pub open_count: usize,
    /// The sentences that are not in `text`, because they are unreadable or have other boundaries
    /// than an earlier annotator's.
    pub omitted_sentences: Vec<SentenceSource<'a>>,
}

/// Combines `annotations`, each the distinct name of an annotator and a document in the format of
/// the first. There must be at least one.
pub fn adjudicate<'a>(annotations: &[(&str, &'a Document)]) -> Adjudication<'a> {
    let documents = Vec::from_iter(annotations.iter().map(|&(_, document)| document));
    let sentences = collect_sentences(documents.iter().copied());
    let (rows, mut omitted_sentences) = align_versions(&sentences);
    let first_document = documents[0];
    let mut writer = MergeWriter::new(first_document, &documents, 0);
    let mut open_count = 0;
    for row in &rows {
        let (versions, unreadable): (Vec<SentenceSource>, Vec<_>) =
            row.iter().partition(|source| source.block().errors.is_empty());
        let kept = versions.first().copied().unwrap_or(row[0]);
        omitted_sentences
            .extend(unreadable.into_iter().filter(|source| source.content() != kept.content()));
        let tree = kept.build_tree();
        let disagrees = |source: &SentenceSource| {
            !collect_disagreements(&tree, &source.build_tree()).is_empty()
        };
        let mut comments = String::new();
        if versions.iter().skip(1).any(disagrees) {
            let create_alternative = |&source: &SentenceSource| {
                Alternative::new(annotations[source.file_index].0, source)
            };
            let alternatives: Vec<_> = versions.iter().map(create_alternative).collect();
            comments = write_alternatives(&alternatives, first_document.line_ending());
            open_count += 1;
        }
        let (prefix, sentence) = kept.block().text.split_at(kept.find_sentence_start());
        // A comment must start a line, also after another tree or an SGML tag.
        let preceding_text = if prefix.is_empty() { writer.text() } else { prefix };
        if !comments.is_empty()
            && !preceding_text.is_empty()
            && !preceding_text.ends_with(['\n', '\r'])
        {
            comments.insert_str(0, first_document.line_ending());
        }
        writer.push_block(&[prefix, &comments, sentence].concat());
    }
    let sentence_count = rows.iter().filter(|row| row[0].is_sentence()).count();
    if first_document.format() == Format::Conllu {
        writer.terminate_block();
    }
    Adjudication { text: writer.into_result().text, sentence_count, open_count, omitted_sentences }
}

/// Groups `sentences`, which are sorted by annotator, into the versions of each sentence. Also
/// returns those that are split or merged relative to an earlier annotator's.
fn align_versions<'a>(
    sentences: &[SentenceSource<'a>],
) -> (Vec<Vec<SentenceSource<'a>>>, Vec<SentenceSource<'a>>) {
    let mut rows: Vec<Vec<SentenceSource>> = Vec::new();
    let mut omitted = Vec::new();
    for sources in sentences.chunk_by(|left, right| left.file_index == right.file_index) {
        let row_keys: Vec<_> = rows.iter().map(|row| SentenceKey::from_words(row[0])).collect();
        let keys: Vec<_> = sources.iter().copied().map(SentenceKey::from_words).collect();
        // Each new row is sorted before the existing row with the same index.
        let mut positioned_rows = Vec::new();
        for group in align_sentences(&row_keys, &keys) {
            match (group.old.len(), &sources[group.new]) {
                (0, &[source]) => positioned_rows.push((group.old.start, vec![source])),
                (1, &[source]) => rows[group.old.start].push(source),
                (_, parts) => omitted.extend(parts),
            }
        }
        positioned_rows.extend(rows.into_iter().enumerate());
        positioned_rows.sort_by_key(|&(index, _)| index);
        rows = positioned_rows.into_iter().map(|(_, row)| row).collect();
    }
    (rows, omitted)
}
