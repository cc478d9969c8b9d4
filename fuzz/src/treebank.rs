//! The properties of the three corpus formats.

use std::ops::Range;

use fastrand::Rng;
use treewright_base::{TextEdit, TextRange};
use treewright_syntax::{Annotation, Document, Format, Sentence};

use crate::assertions::{assert_valid_edits, assert_valid_range};
use crate::document::{collect_sentence_contents, read_document};
use crate::fixture::Fixture;
use crate::random::{choose_offset, create_rng};
use crate::requests::{check_random_request, find_sample_model};

/// Checks the reader, the formatter and incremental edits on `text`, and for one input in four also
/// the findings and the editor features.
pub fn check_treebank(format: Format, text: &str) {
    let document = read_document(format, text);
    let mut rng = create_rng(text.as_bytes());
    check_ranges(&document, text);
    check_formatter(&document, text);
    let start = choose_offset(text, &mut rng);
    let length = rng.choice([1, 2, 4, 12, 80]).unwrap();
    let edit_range = start..text.floor_char_boundary(start + length);
    check_incremental_read(&document, text, edit_range.clone());
    // These cost several times as much as the reader.
    if rng.u8(..4) == 0 {
        let fixture = Fixture::new(format, text);
        check_findings(&fixture, format, text, edit_range);
        check_editor_features(&fixture, text, &mut rng);
    }
}

/// Checks that the blocks of `document` partition `text`, and that each range is inside its block.
fn check_ranges(document: &Document, text: &str) {
    assert_eq!(document.blocks().iter().map(|block| &*block.text).collect::<String>(), text);
    for block in document.blocks() {
        for range in block.sentence.iter().flat_map(collect_ranges) {
            assert_valid_range(&block.text, range);
        }
    }
    for error in document.collect_errors() {
        assert_valid_range(text, error.range);
        if let Some(fix) = &error.fix {
            assert_valid_edits(text, &fix.edits);
        }
    }
}

/// Checks that formatting changes only separators, preserves each sentence, and is idempotent.
fn check_formatter(document: &Document, text: &str) {
    let edits = document.format_document();
    assert_valid_edits(text, &edits);
    let formatted_text = TextEdit::apply_all(&edits, text);
    let formatted = read_document(document.format(), &formatted_text);
    let is_separator =
        |character: char| character.is_whitespace() || ",\u{feff}".contains(character);
    assert_eq!(
        formatted_text.replace(is_separator, ""),
        text.replace(is_separator, ""),
        "formatting changed more than separators"
    );
    assert_eq!(
        collect_sentence_contents(&formatted),
        collect_sentence_contents(document),
        "formatting changed a sentence: {formatted_text:?}"
    );
    assert_eq!(formatted.format_document(), [], "formatting is not idempotent: {formatted_text:?}");
}

/// Checks that inserting and then deleting `range` of `text` gives the same blocks as a full read.
fn check_incremental_read(document: &Document, text: &str, range: Range<usize>) {
    let mut edited = read_document(document.format(), &remove_range(text, range.clone()));
    let original_blocks = edited.blocks().to_vec();
    edited.apply_edit(range.start..range.start, &text[range.clone()]);
    assert_eq!(edited.blocks(), document.blocks(), "inserting {range:?} differs from a full read");
    edited.apply_edit(range.clone(), "");
    assert_eq!(edited.blocks(), original_blocks, "deleting {range:?} differs from a full read");
}

/// Checks that the findings of `fixture` have valid ranges, and that they are the same if `range`
/// of its `text` is inserted by an edit.
fn check_findings(fixture: &Fixture, format: Format, text: &str, range: Range<usize>) {
    let findings = fixture.context().collect_findings();
    for finding in &findings {
        assert_valid_range(text, finding.range);
        for related in &finding.related {
            assert_valid_range(text, related.range);
        }
    }
    let mut edited = Fixture::new(format, &remove_range(text, range.clone()));
    edited.insert_text(range.start, &text[range.clone()]);
    assert_eq!(edited.context().collect_findings(), findings, "after inserting {range:?}");
}

/// Checks three random requests, each with or without a model.
fn check_editor_features(fixture: &Fixture, text: &str, rng: &mut Rng) {
    let sample_model = find_sample_model(fixture.context().corpus.config());
    for _ in 0..3 {
        let model = sample_model.filter(|_| rng.bool());
        check_random_request(fixture.context(), text, model, rng);
    }
}

fn remove_range(text: &str, range: Range<usize>) -> String {
    [&text[..range.start], &text[range.end..]].concat()
}

/// Returns every text range that `sentence` stores.
fn collect_ranges(sentence: &Sentence) -> Vec<TextRange> {
    let mut ranges = vec![sentence.range];
    ranges.extend(sentence.words.iter().flat_map(|word| [word.range, word.class_range]));
    if let Annotation::Actions(actions) = &sentence.annotation {
        ranges.extend(actions.iter().flat_map(|action| [action.range, action.label_range]));
    }
    ranges
}
