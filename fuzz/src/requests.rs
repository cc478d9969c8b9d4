//! The properties of the editor features, at any offset of any text.

use std::sync::LazyLock;

use fastrand::Rng;
use treewright_base::{CancellationToken, TextEdit, TextRange};
use treewright_ide::{
    CodeActionEffect, CodeActionKind, CodeActionRequest, HintSettings, TreeFormat,
    collect_code_actions, collect_sentence_ranges, compute_completions, compute_corpus_fix_edits,
    compute_hover, compute_inlay_hints, compute_outline, compute_rename_edits,
    compute_selection_ranges, compute_signature_help, compute_tree_view, find_references,
};
use treewright_lint::FileContext;
use treewright_parser::{Model, TrainingSettings};
use treewright_syntax::{Document, Format};
use treewright_transition::ParserConfig;

use crate::assertions::{assert_valid_edits, assert_valid_range};
use crate::document::{collect_sentence_contents, read_document};
use crate::fixture::Fixture;
use crate::random::choose_offset;

/// Valid corpora that together cover each format, transition system and task.
pub const SAMPLE_CORPORA: [(Format, &str); 4] = [
    (Format::Wca, include_str!("../seeds/wca/phrases.wca")),
    (Format::Wca, include_str!("../seeds/wca/cases.wca")),
    (Format::Brackets, include_str!("../seeds/brackets/penn.mrg")),
    (Format::Conllu, include_str!("../seeds/conllu/valid.conllu")),
];

/// The model trained on each of [`SAMPLE_CORPORA`].
pub static SAMPLE_MODELS: LazyLock<[Model; SAMPLE_CORPORA.len()]> = LazyLock::new(|| {
    SAMPLE_CORPORA
        .map(|(format, text)| Fixture::new(format, text).train_model(TrainingSettings::default()))
});

/// Returns the first of [`SAMPLE_MODELS`] that was trained with `config`.
pub fn find_sample_model(config: ParserConfig) -> Option<&'static Model> {
    SAMPLE_MODELS.iter().find(|model| model.config() == config)
}

/// Runs a random feature at a random offset of the file of `context`, whose content is `text`.
/// Checks that it does not panic, and that its ranges and edits are valid.
pub fn check_random_request(
    context: FileContext<'_>,
    text: &str,
    model: Option<&Model>,
    rng: &mut Rng,
) {
    let offset = choose_offset(text, rng);
    let token = CancellationToken::default();
    match rng.u8(..10) {
        0 => {
            let tree_format = rng.choice([TreeFormat::Text, TreeFormat::Svg]).unwrap();
            if let Some(hover) = compute_hover(context, offset, model, tree_format) {
                assert_valid_range(text, hover.range);
            }
        }
        1 => {
            let range = TextRange::new(offset, offset);
            for hint in compute_inlay_hints(context, range, model, HintSettings::default()) {
                assert_valid_range(text, TextRange::new(hint.offset, hint.offset));
            }
        }
        2 | 3 => {
            if let Some(list) = compute_completions(context, offset, model) {
                assert_valid_range(text, list.range);
                assert_valid_range(text, TextRange::new(list.range.start as usize, offset));
            }
            compute_signature_help(context, offset, model);
        }
        4 => {
            if let Some(view) = compute_tree_view(context, offset, model) {
                assert_valid_range(text, view.range);
            }
        }
        5 => {
            compute_outline(context);
            let mut ranges = compute_selection_ranges(context, offset);
            ranges.extend(collect_sentence_ranges(context));
            if let Some(references) = find_references(context, offset, &token).unwrap() {
                ranges.extend(references.locations.iter().map(|location| location.range));
            }
            for range in ranges {
                assert_valid_range(text, range);
            }
        }
        6 => {
            for file in compute_rename_edits(context, offset, "NEW", &token).unwrap_or_default() {
                assert_preserves_words(&context.file.document, text, &file.edits, "rename");
            }
        }
        _ => check_code_actions(context, text, offset, model),
    }
}

fn check_code_actions(context: FileContext<'_>, text: &str, offset: usize, model: Option<&Model>) {
    let document = &context.file.document;
    let request = CodeActionRequest {
        selection: TextRange::new(offset, offset),
        findings: &context.collect_findings(),
        kinds: &[CodeActionKind::QuickFix, CodeActionKind::Rewrite],
        is_invoked: true,
    };
    let has_syntax_errors = !document.collect_errors().is_empty();
    for action in collect_code_actions(context, request, model) {
        match action.effect {
            // The fix of a syntax error may add a valid sentence.
            CodeActionEffect::EditFile(edits) if has_syntax_errors => {
                assert_valid_edits(text, &edits);
            }
            CodeActionEffect::EditFile(edits) => {
                assert_preserves_words(document, text, &edits, &action.title);
            }
            CodeActionEffect::FixCorpus(fix) => {
                let token = CancellationToken::default();
                for file in compute_corpus_fix_edits(context, fix, model, &token).unwrap() {
                    assert_preserves_words(document, text, &file.edits, &action.title);
                }
            }
            CodeActionEffect::SetWindow(_) => {}
        }
    }
}

/// Asserts that after `edits`, each valid sentence of `document` is still valid and has the same
/// word forms. `text` is the content of `document`, and `title` identifies the edits in a failure.
fn assert_preserves_words(document: &Document, text: &str, edits: &[TextEdit], title: &str) {
    assert_valid_edits(text, edits);
    let edited_text = TextEdit::apply_all(edits, text);
    let collect_forms = |document: &Document| -> Vec<_> {
        collect_sentence_contents(document).into_iter().map(|content| content.forms).collect()
    };
    assert_eq!(
        collect_forms(&read_document(document.format(), &edited_text)),
        collect_forms(document),
        "{title} changed the words: {edited_text:?}"
    );
}
