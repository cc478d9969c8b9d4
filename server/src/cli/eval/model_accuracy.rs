//! Scores the parses of a model against a gold corpus.

use anyhow::{Result, ensure};
use rayon::iter::Either;
use rayon::prelude::*;
use treewright_diff::{EmptyElementScore, MorphologyScore, Score, TreeDifference};
use treewright_parser::{Model, ReliabilityDiagram};
use treewright_syntax::{ClassColumn, Word};
use treewright_transition::Task;
use treewright_workspace::{Corpus, SentenceContext};

use crate::cli::class_column::select_class_column;
use crate::cli::eval::evaluation::{CalibrationErrors, Evaluation};
use crate::cli::eval::gold::{count_sentences, ensure_same_system, score_missing_prediction};
use crate::cli::input::Input;
use crate::cli::options::ParserOptions;
use crate::cli::progress::create_progress_bar;

/// The maximum number of bytes of a corpus from which the class column of a model is inferred.
const MAX_SAMPLE_BYTES: usize = 1 << 18;

/// The comparison of one parse with its gold tree.
struct ScoredParse {
    score: Score,
    morphology_score: MorphologyScore,
    empty_element_score: EmptyElementScore,
    sentence_confidence: f32,
    is_exact_match: bool,
    node_confidences: Vec<f32>,
    /// For each node of the parse, whether the gold tree lacks it.
    difference_mask: Vec<bool>,
}

/// Reloads a CoNLL-U `input` if `model` takes its classes from another column than the corpus does.
/// Fails if the model's column is empty and the other is not.
pub fn match_class_column(model: &Model, input: &mut Input) -> Result<()> {
    let corpus = input.get_single_corpus()?;
    ensure_same_system(model.config().system, corpus.config().system)?;
    let Some(corpus_column) = corpus.get_class_column() else { return Ok(()) };
    let corpus_bytes = corpus.files().flat_map(|file| file.document.rope().bytes());
    let sample: Vec<u8> = corpus_bytes.take(MAX_SAMPLE_BYTES).collect();
    let model_column = select_class_column(model, &sample);
    if model_column == corpus_column || !has_classes(corpus) {
        return Ok(());
    }
    input.set_class_column(model_column);
    ensure!(
        has_classes(input.get_single_corpus()?),
        "this model takes its classes from the {} column, but the corpus has them only in {}",
        get_column_name(model_column),
        get_column_name(corpus_column),
    );
    Ok(())
}

/// Scores `model` on the finished sentences of `corpus`. Trees are parsed from the gold classes
/// and morphology, and those are predicted from the words alone.
pub fn evaluate_model(
    model: &Model,
    corpus: &Corpus,
    options: &ParserOptions,
) -> Result<Evaluation> {
    ensure_same_system(model.config().system, corpus.config().system)?;
    let contexts: Vec<_> = SentenceContext::iter_corpus(corpus).collect();
    let progress_bar = create_progress_bar("parsing", contexts.len());
    let (parses, missed_scores): (Vec<ScoredParse>, Vec<Option<Score>>) =
        contexts.into_par_iter().partition_map(|context| {
            progress_bar.inc(1);
            match score_sentence(model, &context, options) {
                Some(parse) => Either::Left(parse),
                None => Either::Right(score_missing_prediction(&context)),
            }
        });
    let score: Score = parses.iter().map(|parse| parse.score).sum();
    let gold_sentence_count = count_sentences(corpus);
    Ok(Evaluation {
        system: model.config().system,
        score,
        overall_score: missed_scores.into_iter().flatten().chain([score]).sum(),
        morphology_score: parses.iter().map(|parse| parse.morphology_score).sum(),
        empty_element_score: parses.iter().map(|parse| parse.empty_element_score).sum(),
        class_column: corpus.get_class_column(),
        gold_sentence_count,
        unscored_count: gold_sentence_count - score.sentence_count,
        compares_classes: model.has_task(Task::Class),
        calibration_errors: (!parses.is_empty()).then(|| compute_calibration_errors(&parses)),
        differences: Vec::new(),
    })
}

/// Tags and parses the sentence of `context`. Returns `None` if it is unfinished, or if `model`
/// cannot parse it.
fn score_sentence(
    model: &Model,
    context: &SentenceContext<'_>,
    options: &ParserOptions,
) -> Option<ScoredParse> {
    if !context.is_finished() {
        return None;
    }
    let gold_words = context.words();
    let predicted_words = if model.has_task(Task::Class) {
        let untagged_words: Vec<Word> =
            gold_words.iter().map(|&word| Word { class: None, ..word }).collect();
        model.tag_words(&untagged_words).0
    } else {
        gold_words.to_vec()
    };
    let gold_tree = context.build_tree();
    let parse = options.parse_words(model, gold_words, &context.sentence.morphology)?;
    Some(ScoredParse {
        score: Score::from_analyses((gold_words, &gold_tree), (&predicted_words, &parse.tree)),
        morphology_score: MorphologyScore::from_sentence(
            gold_words.len(),
            &context.sentence.morphology,
            &model.complete_morphology(&predicted_words, &[]),
        ),
        empty_element_score: EmptyElementScore::from_sentence(
            (&context.sentence.empty_elements, &gold_tree),
            (&model.predict_empty_elements(gold_words, &parse.tree), &parse.tree),
        ),
        sentence_confidence: parse.confidence.sentence,
        is_exact_match: TreeDifference::find_first(&parse.tree, &gold_tree).is_none(),
        node_confidences: parse.confidence.nodes,
        difference_mask: TreeDifference::compute_mask(&parse.tree, &gold_tree),
    })
}

fn compute_calibration_errors(parses: &[ScoredParse]) -> CalibrationErrors {
    let mut sentence_diagram = ReliabilityDiagram::default();
    let mut node_diagram = ReliabilityDiagram::default();
    for parse in parses {
        sentence_diagram.add(parse.sentence_confidence, parse.is_exact_match);
        for (&confidence, &differs) in parse.node_confidences.iter().zip(&parse.difference_mask) {
            node_diagram.add(confidence, !differs);
        }
    }
    CalibrationErrors {
        sentence: sentence_diagram.expected_calibration_error(),
        node: node_diagram.expected_calibration_error(),
    }
}

fn has_classes(corpus: &Corpus) -> bool {
    let mut words = SentenceContext::iter_corpus(corpus).flat_map(|context| context.words());
    words.any(|word| word.class.is_some())
}

fn get_column_name(column: ClassColumn) -> &'static str {
    match column {
        ClassColumn::Upos => "UPOS",
        ClassColumn::Xpos => "XPOS",
    }
}
