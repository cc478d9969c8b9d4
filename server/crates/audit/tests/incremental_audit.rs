//! The audit of a changing corpus, and its stored results.

use std::cell::RefCell;

use treewright_audit::{AuditStore, CrossValidationReport, FoldModelId, IncrementalAudit};
use treewright_base::CancellationToken;
use treewright_parser::Model;
use treewright_syntax::{Document, Format, ReadOptions, Word};
use treewright_transition::{ParserConfig, SystemKind, Window};

const CONFIG: ParserConfig = ParserConfig { system: SystemKind::Phrases, window: Window::Words };
const SENTENCE_COUNT: usize = 320;
const MISTAGGED_TREE: &str = "(S (NP (V the) (N cat)) (VP (V sat) (A still)))\n";

/// Keeps models in memory, and records those that are loaded.
#[derive(Default)]
struct RecordingStore {
    models: Vec<(FoldModelId, Model)>,
    loaded_models: RefCell<Vec<Model>>,
    statistics: Option<Vec<u8>>,
}

impl AuditStore for RecordingStore {
    fn save_model(&mut self, id: FoldModelId, model: Model) {
        self.models.push((id, model));
    }

    fn load_model(&self, id: FoldModelId) -> Option<Model> {
        let (_, model) = self.models.iter().find(|(saved_id, _)| *saved_id == id)?;
        self.loaded_models.borrow_mut().push(model.clone());
        Some(model.clone())
    }

    fn save_statistics(&mut self, _: u64, bytes: Vec<u8>) {
        self.statistics = Some(bytes);
    }

    fn load_statistics(&self, _: u64) -> Option<Vec<u8>> {
        self.statistics.clone()
    }
}

fn build_tree(index: usize) -> String {
    format!("(S (NP (D the) (N n{index})) (VP (V v{index}) (A a{index})))\n")
}

fn build_corpus() -> String {
    (0..SENTENCE_COUNT).map(build_tree).collect()
}

fn read_document(text: &str) -> Document {
    Document::read(Format::Brackets, text, &ReadOptions::default())
}

fn read_words(tree: &str) -> Vec<Word> {
    read_document(tree).blocks()[0].valid_sentence().expect("invalid tree").words.to_vec()
}

fn create_audit(stored_results: Option<&[u8]>, text: &str) -> IncrementalAudit {
    let mut audit = IncrementalAudit::new(CONFIG, stored_results, &CancellationToken::default());
    audit.set_blocks(read_document(text).blocks());
    audit
}

fn cross_validate(text: &str) -> (IncrementalAudit, RecordingStore) {
    let (mut audit, mut store) = (create_audit(None, text), RecordingStore::default());
    assert_eq!(audit.cross_validate(&mut store), Ok(()));
    (audit, store)
}

/// Changes the corpus to `text`. Returns the report, and the models that evaluated the changes.
fn apply_change(
    audit: &mut IncrementalAudit,
    store: &RecordingStore,
    text: &str,
) -> (CrossValidationReport, Vec<Model>) {
    audit.set_blocks(read_document(text).blocks());
    assert!(audit.evaluate_changed_sentences(store).is_ok());
    (audit.build_report(), store.loaded_models.take())
}

#[test]
fn no_model_evaluates_a_sentence_whose_earlier_version_it_was_trained_on() {
    // The earlier version of the first sentence remains in the corpus as a duplicate.
    let corpus = build_corpus() + &build_tree(0);
    let (mut audit, store) = cross_validate(&corpus);
    let edits = [("(D the)", "(D a)"), ("(VP ", "(VP (A now) "), ("(NP", "(XP"), ("(D ", "(N ")];
    for original in (0..12).map(build_tree) {
        for (old_text, new_text) in edits {
            let edited = original.replace(old_text, new_text);
            let (report, models) =
                apply_change(&mut audit, &store, &corpus.replacen(&original, &edited, 1));
            assert_eq!(models.len(), 1, "{edited}");
            assert!(!models[0].is_trained_on(&read_words(&original)), "{edited}");
            assert!(report.get_prediction(&read_words(&edited)).is_some(), "{edited}");
        }
    }
}

#[test]
fn a_merged_sentence_is_evaluated_only_if_one_model_was_trained_on_neither_part() {
    let corpus = build_corpus();
    let (mut audit, store) = cross_validate(&corpus);
    let mut outcomes = Vec::new();
    for index in 0..20 {
        let parts = [index, index + 1].map(build_tree);
        let merged = format!("(S {} {})\n", parts[0].trim(), parts[1].trim());
        let (report, _) =
            apply_change(&mut audit, &store, &corpus.replace(&parts.concat(), &merged));
        let has_held_out_model = store
            .models
            .iter()
            .any(|(_, model)| parts.iter().all(|part| !model.is_trained_on(&read_words(part))));
        assert_eq!(report.get_prediction(&read_words(&merged)).is_some(), has_held_out_model);
        outcomes.push(has_held_out_model);
    }
    assert!(outcomes.contains(&true) && outcomes.contains(&false));
}

#[test]
fn a_wrong_class_in_a_new_sentence_is_reported_until_it_is_fixed() {
    let corpus = build_corpus();
    let (mut audit, store) = cross_validate(&corpus);
    let (report, _) = apply_change(&mut audit, &store, &(corpus.clone() + MISTAGGED_TREE));
    let [error] = &report.suspected_errors[..] else { panic!("{:?}", report.suspected_errors) };
    assert_eq!(error.edit.edited.words[0].class, Some("D".into()));
    let fixed = corpus + &MISTAGGED_TREE.replace("(V the)", "(D the)");
    assert_eq!(apply_change(&mut audit, &store, &fixed).0.suspected_errors.len(), 0);
}

#[test]
fn a_changed_sentence_gets_the_edit_that_a_full_run_proposes() {
    let corpus = build_corpus();
    let (mut audit, store) = cross_validate(&corpus);
    let collect_edits = |report: CrossValidationReport| {
        Vec::from_iter(report.suspected_errors.iter().map(|error| format!("{:?}", error.edit)))
    };
    for (old_text, new_text) in [("(D the)", "(N the)"), ("(A a7)", "(D new)"), ("(VP", "(PV")] {
        let text = corpus.replace(&build_tree(7), &build_tree(7).replace(old_text, new_text));
        let expected = collect_edits(cross_validate(&text).0.build_report());
        assert_eq!(expected.len(), 1, "{new_text}");
        assert_eq!(collect_edits(apply_change(&mut audit, &store, &text).0), expected);
    }
}

#[test]
fn a_new_label_that_several_changed_sentences_have_is_not_reported() {
    let corpus = build_corpus();
    let (mut audit, store) = cross_validate(&corpus);
    let (report, _) = apply_change(&mut audit, &store, &corpus.replacen("(A ", "(ADV ", 3));
    assert_eq!(report.suspected_errors.len(), 0);
}

#[test]
fn a_full_run_is_needed_after_a_substantial_change_a_request_or_a_lost_model() {
    let corpus = build_corpus();
    let (mut audit, mut store) = cross_validate(&corpus);
    let relabel_sentences = |count| corpus.replacen("(NP", "(XP", count);
    for (text, expected) in [
        (corpus.repeat(2), false),
        (relabel_sentences(15), false),
        (relabel_sentences(17), true),
        ((17..SENTENCE_COUNT).map(build_tree).collect(), true),
        (build_tree(0), false),
        (corpus.clone(), false),
    ] {
        apply_change(&mut audit, &store, &text);
        assert_eq!(audit.needs_full_run(), expected, "{} lines", text.lines().count());
    }
    audit.request_full_run();
    assert!(audit.needs_full_run());
    assert_eq!(audit.cross_validate(&mut store), Ok(()));
    assert!(!audit.needs_full_run());
    apply_change(&mut audit, &RecordingStore::default(), &relabel_sentences(1));
    assert!(audit.needs_full_run());
}

#[test]
fn stored_results_give_the_same_report_without_any_model() {
    let corpus = build_corpus() + MISTAGGED_TREE;
    let (audit, store) = cross_validate(&corpus);
    let expected = audit.build_report();
    assert_eq!(expected.suspected_errors.len(), 1);
    let mut restored = create_audit(audit.to_bytes().as_deref(), "");
    let (report, models) = apply_change(&mut restored, &store, &corpus);
    assert!(models.is_empty() && !restored.needs_full_run());
    assert_eq!(format!("{report:?}"), format!("{expected:?}"));
}

#[test]
fn corrupt_or_truncated_results_are_ignored() {
    let corpus = build_corpus();
    let bytes = cross_validate(&corpus).0.to_bytes().expect("no results");
    let mut corrupt_bytes = bytes.clone();
    corrupt_bytes[bytes.len() / 2] ^= 1;
    for stored_results in [&corrupt_bytes[..], &bytes[..bytes.len() - 1], &[]] {
        assert!(create_audit(Some(stored_results), &corpus).needs_full_run());
    }
}
