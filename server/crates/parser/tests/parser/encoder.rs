//! The sentence encoder, on a corpus whose first relation depends on a word outside the window.

use std::ops::Range;
use std::sync::LazyLock;

use treewright_base::CancellationToken;
use treewright_parser::{
    AnnotationScorer, ConfidenceKind, EncoderProgress, EncoderTrainer, EncoderUpdate,
    MIN_ENCODER_SENTENCES, Model, ParseRequest, update_encoder,
};
use treewright_syntax::Tree;

use crate::fixture::{
    Corpus, DEPENDENCIES, create_settings, create_words, parse_text, serialize_model,
};

const TRAINING_NUMBERS: Range<usize> = 0..320;
const NEW_NUMBERS: Range<usize> = 500..520;

static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let text = build_text(TRAINING_NUMBERS);
    let mut model = Corpus { text: &text, ..DEPENDENCIES }.train_model(None);
    let trainer = create_trainer(&text, &CancellationToken::default());
    model.encoder = Some(trainer.unwrap().train(|_| {}).unwrap());
    model
});

/// Returns the words of sentence `number`, and the relation of the first, which the last determines.
fn build_sentence(number: usize) -> (String, &'static str) {
    let (marker, relation) = [("active", "nsubj"), ("passive", "obj")][number % 2];
    (format!("it/PRON saw/VERB a/X b/X c/X d/X e/X n{number}/NUM {marker}/PART"), relation)
}

fn build_text(numbers: Range<usize>) -> String {
    // The parser has only the actions that are the most frequent at some window.
    let other_sentences = (0..3).flat_map(|number| {
        [(format!("n{number}/NUM ran/VERB"), "nsubj"), (format!("n{number}/NOUN read/VERB"), "obj")]
    });
    let mut text = String::new();
    for (words, first_relation) in numbers.map(build_sentence).chain(other_sentences) {
        for (word, id) in words.split(' ').zip(1..) {
            let (form, class) = word.split_once('/').unwrap();
            let (head, relation) = match id {
                1 => (2, first_relation),
                2 => (0, "root"),
                _ => (2, "dep"),
            };
            text += &format!("{id}\t{form}\t_\t{class}\t_\t_\t{head}\t{relation}\t_\t_\n");
        }
        text.push('\n');
    }
    text
}

fn create_trainer(text: &str, cancellation: &CancellationToken) -> Option<EncoderTrainer> {
    let settings = create_settings(None);
    let blocks = Corpus { text, ..DEPENDENCIES }.read_blocks();
    EncoderTrainer::from_blocks(DEPENDENCIES.config, &blocks, None, settings, cancellation)
}

fn count_correct_relations(model: &Model, beam_width: usize) -> usize {
    let is_correct = |(text, expected): &(String, &str)| {
        let words = create_words(text);
        let parse = model.parse(&ParseRequest { beam_width, ..ParseRequest::new(&words) });
        let Tree::Dependencies(arcs) = parse.unwrap().tree else { panic!("expected arcs") };
        arcs[0].unwrap().relation.as_str() == *expected
    };
    NEW_NUMBERS.map(build_sentence).filter(is_correct).count()
}

fn remove_encoder(model: &Model) -> Model {
    let mut model = model.clone();
    model.encoder = None;
    model
}

#[test]
fn the_encoder_reads_a_word_outside_the_window() {
    let report = MODEL.encoder.as_ref().unwrap().report();
    assert_eq!((report.sentence_count, report.score_with_encoder), (100, 1.0));
    assert_eq!(count_correct_relations(&remove_encoder(&MODEL), 8), 10);
    assert_eq!(count_correct_relations(&MODEL, 8), 20);
    assert_eq!(count_correct_relations(&MODEL, 1), 10);
    let confidence = parse_text(&MODEL, &build_sentence(500).0).confidence;
    assert!(confidence.kind == ConfidenceKind::Calibrated && confidence.sentence > 0.8);
}

#[test]
fn the_encoder_does_not_affect_a_training_sentence_or_a_very_long_one() {
    let long_text = format!("it/PRON saw/VERB {}passive/PART", "a/X ".repeat(400));
    for text in [build_sentence(0).0, build_sentence(1).0, long_text] {
        let [actual, expected] =
            [&*MODEL, &remove_encoder(&MODEL)].map(|model| parse_text(model, &text));
        assert_eq!((actual.tree, actual.confidence), (expected.tree, expected.confidence));
    }
}

#[test]
fn a_loaded_encoder_gives_the_same_parse_and_the_same_file() {
    let bytes = serialize_model(&MODEL);
    let loaded = Model::from_bytes(&bytes).unwrap();
    let text = "it saw a b c d e n900 passive";
    assert_eq!(parse_text(&loaded, text).confidence, parse_text(&MODEL, text).confidence);
    assert!(serialize_model(&loaded) == bytes);
}

#[test]
fn cancelled_training_resumes_to_the_same_weights() {
    let cancellation = CancellationToken::default();
    let mut trainer = create_trainer(&build_text(TRAINING_NUMBERS), &cancellation).unwrap();
    let mut model = remove_encoder(&MODEL);
    for end_fraction in [0.3, 0.9] {
        let result = trainer.train(|progress| {
            if matches!(progress, EncoderProgress::Training(fraction) if fraction > end_fraction) {
                cancellation.set_cancelled(true);
            }
        });
        assert!(result.is_err());
        cancellation.set_cancelled(false);
    }
    model.encoder = Some(trainer.train(|_| {}).unwrap());
    assert!(serialize_model(&model) == serialize_model(&MODEL));
}

#[test]
fn a_small_change_updates_the_encoder_and_a_large_one_outdates_it() {
    let update = |model: &Model, numbers| {
        let blocks = Corpus { text: &build_text(numbers), ..DEPENDENCIES }.read_blocks();
        let encoder = model.encoder.as_ref().unwrap();
        update_encoder(encoder, DEPENDENCIES.config, &blocks, &CancellationToken::default())
            .unwrap()
    };
    assert!(matches!(update(&MODEL, TRAINING_NUMBERS), EncoderUpdate::Unchanged));
    assert!(matches!(update(&MODEL, 0..200), EncoderUpdate::Outdated));
    let EncoderUpdate::Updated(encoder) = update(&MODEL, 0..345) else {
        panic!("expected an update")
    };
    let mut model = remove_encoder(&MODEL);
    model.encoder = Some(*encoder);
    assert_eq!(count_correct_relations(&model, 8), 20);
    assert!(matches!(update(&model, 0..345), EncoderUpdate::Unchanged));
    assert!(matches!(update(&model, 0..365), EncoderUpdate::Outdated));
}

#[test]
fn copies_of_a_new_sentence_count_as_one_change() {
    let text = build_text(TRAINING_NUMBERS) + &build_text(900..901).repeat(100);
    let blocks = Corpus { text: &text, ..DEPENDENCIES }.read_blocks();
    let (encoder, cancellation) = (MODEL.encoder.as_ref().unwrap(), CancellationToken::default());
    let update = update_encoder(encoder, DEPENDENCIES.config, &blocks, &cancellation);
    assert!(matches!(update, Ok(EncoderUpdate::Updated(_))));
}

#[test]
fn only_a_changed_head_or_class_has_high_log_odds() {
    let read_blocks = |text: &str| Corpus { text, ..DEPENDENCIES }.read_blocks();
    let (config, blocks) = (DEPENDENCIES.config, read_blocks(&build_text(TRAINING_NUMBERS)));
    let train_scorer = |count| {
        let (blocks, cancellation) = (blocks.iter().take(count), CancellationToken::default());
        AnnotationScorer::train_on_blocks(config, blocks, 1, &cancellation, |_| {}).unwrap()
    };
    assert!(train_scorer(MIN_ENCODER_SENTENCES - 1).is_none());
    let text = build_text(500..501).replace("b\t_\tX\t_\t_\t2", "b\t_\tX\t_\t_\t7");
    let blocks = read_blocks(&text.replace("d\t_\tX", "d\t_\tVERB"));
    let sentence = blocks[0].valid_sentence().unwrap();
    let log_odds = train_scorer(usize::MAX).unwrap().compute_word_log_odds(sentence);
    let suspected_words = Vec::from_iter((0..9).filter(|&word| log_odds[word] > 1.0));
    assert_eq!(suspected_words, [3, 5], "{log_odds:?}");
}

#[test]
fn duplicates_do_not_count_towards_the_minimum_corpus() {
    let text = build_text(7..MIN_ENCODER_SENTENCES).repeat(2);
    assert!(create_trainer(&text, &CancellationToken::default()).is_none());
}

#[test]
fn an_encoder_that_does_not_improve_held_out_sentences_is_not_used() {
    let text = build_text(TRAINING_NUMBERS).replace("obj", "nsubj");
    let encoder =
        create_trainer(&text, &CancellationToken::default()).unwrap().train(|_| {}).unwrap();
    assert!(!encoder.report().is_improvement());
    let mut model = remove_encoder(&MODEL);
    let expected = parse_text(&model, &build_sentence(500).0).confidence;
    model.encoder = Some(encoder);
    assert_eq!(parse_text(&model, &build_sentence(500).0).confidence, expected);
}
