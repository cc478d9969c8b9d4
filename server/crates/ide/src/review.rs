//! Compares a file with another version of it, for a view that lists the changed sentences.

use treewright_base::{TextEdit, TextRange};
use treewright_diff::{Change, CorpusAlignment, SentenceDiff, SentenceSource, apply_differences};
use treewright_render::render_compared_trees;
use treewright_syntax::{Document, Format};

/// The changed sentences of a file, and the details of one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileReview {
    /// The ID and first words of each changed sentence, with its number of changes.
    pub sentences: Vec<(String, usize)>,
    /// The selected sentence, or `None` if nothing has changed.
    pub selected: Option<SentenceReview>,
}

/// One changed sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SentenceReview {
    /// The index in [`FileReview::sentences`].
    pub index: usize,
    /// An SVG document for each old sentence, and one for each new sentence.
    pub trees: [Vec<String>; 2],
    /// The changes, in text order.
    pub changes: Vec<ChangeReview>,
}

/// One change, and how to undo it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChangeReview {
    /// The field, and the old and new values.
    pub description: String,
    /// The range in the new file.
    pub range: TextRange,
    /// The edits to the new file that take the old side, or the reason why there are none.
    pub revert_edits: Result<Vec<TextEdit>, String>,
}

/// Compares `new` with `old`, and selects the changed sentence at `index`, or else the last one.
pub fn compute_file_review(old: &Document, new: &Document, index: usize) -> FileReview {
    let alignment = CorpusAlignment::new([old], [new]);
    let diffs = alignment.collect_diffs();
    let index = index.min(diffs.len().saturating_sub(1));
    let selected = diffs.get(index).map(|diff| {
        let next_sentence = alignment.new.get(diff.group.new.end);
        let end = next_sentence
            .map_or(new.rope().len_bytes(), |source| source.content_range().start as usize);
        let start = diff.new.first().map_or(end, |source| source.content_range().start as usize);
        let review_change = |change: &Change| {
            let group_range = TextRange::new(start, end);
            let revert_edits = match (diff.old, diff.new, &change.difference) {
                (&[old], &[new], Some(_)) => revert_difference(old, new, change),
                _ if diff.group.is_moved => Err("Move the sentence in the text.".into()),
                ([_], [_], None) if diff.changes.len() > 1 => {
                    Err("Edit the comment in the text.".into())
                }
                _ => Ok(vec![restore_sentences(diff, new, group_range)]),
            };
            let range =
                if diff.new.is_empty() { group_range } else { diff.locate_change(change).1 };
            ChangeReview { description: change.describe(), range, revert_edits }
        };
        let changes = diff.changes.iter().map(review_change).collect();
        SentenceReview { index, trees: render_compared_trees(diff), changes }
    });
    let sentences = diffs.iter().map(|diff| (diff.format_title(), diff.changes.len())).collect();
    FileReview { sentences, selected }
}

fn revert_difference(
    old: SentenceSource<'_>,
    new: SentenceSource<'_>,
    change: &Change,
) -> Result<Vec<TextEdit>, String> {
    let differences: Vec<_> =
        change.difference.iter().cloned().map(|difference| difference.reverse()).collect();
    let edits = apply_differences(new, &old.build_tree(), &differences)
        .map_err(|error| error.to_string())?;
    Ok(TextEdit::offset_all(edits, new.offset()))
}

/// Returns the edit that replaces `range` of `new`, which holds the new sentences of `diff`, with the
/// old ones.
fn restore_sentences(diff: &SentenceDiff<'_>, new: &Document, range: TextRange) -> TextEdit {
    let separator_count = if new.format() == Format::Brackets { 1 } else { 2 };
    let separator = new.line_ending().repeat(separator_count);
    let mut text = String::new();
    // The last sentence of a file may lack its separator.
    if range.start as usize == new.rope().len_bytes() && range.start > 0 {
        let last_text = new.blocks().last().map_or("", |block| &block.text);
        let line_count = last_text[last_text.trim_end().len()..].matches('\n').count();
        text += &new.line_ending().repeat(separator_count.saturating_sub(line_count));
    }
    for source in diff.old {
        text += &source.content().lines().collect::<Vec<_>>().join(new.line_ending());
        text += &separator;
    }
    TextEdit::replace_range(range, text)
}
