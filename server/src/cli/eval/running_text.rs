//! `treewright eval --tokenize`: scores sentence and word boundaries together with every column.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use treewright_base::Symbol;
use treewright_diff::{AnnotatedText, MatchCounts, TextScore};
use treewright_parser::Model;
use treewright_syntax::{
    Annotation, ClassColumn, CompleteAnalysis, Dependency, NodeId, PartialArc, SurfaceToken, Tree,
};
use treewright_workspace::{Corpus, SentenceContext};

use crate::cli::eval::gold::{ensure_same_system, extract_scored_tree, has_syntax_error};
use crate::cli::eval::json_metric::JsonMetric;
use crate::cli::options::{OutputFormat, ParserOptions};
use crate::cli::output::Output;
use crate::cli::percentage::format_percentage;
use crate::sanitize::serialize_json;

/// Scores the sentences that `model` proposes for the running text of `gold`.
pub fn score_model_on_text(
    model: &Model,
    gold: &Corpus,
    options: &ParserOptions,
) -> Result<TextScore> {
    ensure_same_system(model.config().system, gold.config().system)?;
    let mut predicted = AnnotatedText::default();
    for sentence in options.propose_sentences(model, &build_running_text(gold))? {
        predicted.push_sentence(sentence.to_analysis());
    }
    compare_with_gold(gold, &predicted)
}

/// Scores `other` against `gold`, which may split the same text differently.
pub fn score_annotation_of_text(gold: &Corpus, other: &Corpus) -> Result<TextScore> {
    ensure_same_system(gold.config().system, other.config().system)?;
    let result = compare_with_gold(gold, &collect_annotated_text(other));
    if [gold, other].into_iter().any(has_syntax_error) {
        return result.context("the sentences with a syntax error are left out");
    }
    result
}

/// Writes the precision, recall and F1 of each metric in `score`. `class_column` is `None` unless
/// the gold corpus is CoNLL-U.
pub fn write_text_score(
    score: &TextScore,
    class_column: Option<ClassColumn>,
    format: OutputFormat,
    output: Output,
) -> Result<()> {
    let (classes, upos, xpos) = match class_column {
        None => (score.classes, None, None),
        Some(ClassColumn::Upos) => (None, score.classes, score.secondary_tags),
        Some(ClassColumn::Xpos) => (None, score.secondary_tags, score.classes),
    };
    let metrics: [(&str, Option<MatchCounts>); 10] = [
        ("Tokens", Some(score.tokens)),
        ("Sentences", Some(score.sentences)),
        ("Words", Some(score.words)),
        ("Classes", classes),
        ("UPOS", upos),
        ("XPOS", xpos),
        ("UFeats", score.features),
        ("Lemmas", score.lemmas),
        ("UAS", score.heads),
        ("LAS", score.arcs),
    ];
    let metrics =
        metrics.into_iter().filter_map(|(name, counts)| Some((name, JsonMetric::from(counts?))));
    if format == OutputFormat::Json {
        let metrics: BTreeMap<_, _> =
            metrics.map(|(name, metric)| (name.to_lowercase(), metric)).collect();
        return Ok(writeln!(output, "{}", serialize_json(&metrics)?)?);
    }
    writeln!(output, "{:10}{:>10}{:>10}{:>10}", "", "Precision", "Recall", "F1")?;
    for (name, JsonMetric { f1, precision, recall }) in metrics {
        let [precision, recall, f1] = [precision, recall, f1].map(format_percentage);
        writeln!(output, "{name:10}{precision:>10}{recall:>10}{f1:>10}")?;
    }
    Ok(())
}

/// Appends the annotated sentence of `context` to `text`.
fn push_annotated_sentence(text: &mut AnnotatedText, context: &SentenceContext<'_>) {
    let tokens = &context.sentence.surface.collect_tokens(context.words());
    let tree = &extract_scored_tree(context).unwrap_or_else(|| build_unfinished_tree(context));
    let morphology = &context.sentence.morphology;
    text.push_sentence(CompleteAnalysis { tokens, words: context.words(), morphology, tree });
}

/// Returns the tree of the unfinished sentence of `context`. A head without a relation counts for UAS.
fn build_unfinished_tree(context: &SentenceContext<'_>) -> Tree {
    let Annotation::Dependencies(arcs) = &context.sentence.annotation else {
        return context.build_tree();
    };
    let complete_arc = |&arc: &PartialArc| {
        let relation = arc.relation.unwrap_or(Symbol::new("_"));
        Some(Dependency {
            relation,
            ..PartialArc { relation: Some(relation), ..arc }.to_dependency()?
        })
    };
    Tree::Dependencies(arcs.iter().map(complete_arc).collect())
}

fn compare_with_gold(gold: &Corpus, predicted: &AnnotatedText) -> Result<TextScore> {
    let score = TextScore::from_texts(&collect_annotated_text(gold), predicted)
        .context("the tokens of the two annotations concatenate to different text")?;
    ensure!(score.sentences.reference > 0, "there is no sentence to score");
    Ok(score)
}

fn collect_annotated_text(corpus: &Corpus) -> AnnotatedText {
    let mut text = AnnotatedText::default();
    SentenceContext::iter_corpus(corpus)
        .for_each(|context| push_annotated_sentence(&mut text, &context));
    text
}

/// Returns the text of `corpus`, with a blank line before each file, `# newdoc` and `# newpar`.
fn build_running_text(corpus: &Corpus) -> String {
    let mut text = String::new();
    let mut previous_file = None;
    for context in SentenceContext::iter_corpus(corpus) {
        let tree = context.annotation_tree();
        let starts_paragraph = tree.iter_attributes(NodeId::SENTENCE).any(|comment| {
            let key = if comment.name.is_empty() { comment.value } else { comment.name };
            matches!(key.split(' ').next(), Some("newdoc" | "newpar"))
        });
        if previous_file.replace(context.file.id) != Some(context.file.id) || starts_paragraph {
            text += "\n\n";
        }
        let tokens = context.sentence.surface.collect_tokens(context.words());
        text += &SurfaceToken::join_forms(&tokens);
        text.extend(tokens.last().filter(|token| token.has_space_after).map(|_| ' '));
    }
    text
}
