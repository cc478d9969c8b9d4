//! Computes the edits that give the occurrences of a contradictory window the target of an example
//! occurrence, in one sentence or in the whole corpus.

use std::collections::{BTreeMap, BTreeSet};

use treewright_base::{CancellationToken, Cancelled, format_count};
use treewright_lint::sentence_edit::{
    SentenceEdit, build_class_edit, build_sentence_edit, build_tags_edit, format_change_summaries,
};
use treewright_lint::{ContradictionIndex, FileContext};
use treewright_parser::{Model, ParseRequest, PartialAnalysis};
use treewright_syntax::Format;
use treewright_transition::{Derivation, Occurrence, RuleTarget, Task, WindowKey};
use treewright_workspace::SentenceContext;

use crate::code_actions::arc_adoption::adopt_example_arcs;
use crate::code_actions::derivation_repair::{DerivationStep, repair_derivation};
use crate::code_actions::structure::{build_annotated_structure, build_replacement_structure};
use crate::file_ranges::FileEdits;
use crate::model_status::filter_compatible_model;

/// The number of sentences whose edits are computed for the title of a corpus-wide fix.
const TITLE_SAMPLE_SIZE: usize = 32;

/// A contradictory window, and the occurrence whose target the other occurrences adopt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ContradictionFix {
    pub(super) task: Task,
    pub(super) window: WindowKey,
    pub(super) example: Occurrence,
}

/// The occurrences that a [`ContradictionFix`] changes in one sentence.
struct AffectedSentence<'a> {
    context: SentenceContext<'a>,
    /// The sorted step or word indices of the occurrences.
    positions: Vec<usize>,
}

/// Returns the edits that apply `fix` to every unwaived occurrence in the corpus, in corpus order.
/// A sentence is skipped if it needs a change that the action's title does not name.
pub fn compute_corpus_fix_edits(
    file_context: FileContext<'_>,
    fix: ContradictionFix,
    model: Option<&Model>,
    cancellation: &CancellationToken,
) -> Result<Vec<FileEdits>, Cancelled> {
    let model = filter_compatible_model(file_context.corpus, model);
    let mut file_edits: Vec<FileEdits> = Vec::new();
    let mut named_changes = BTreeSet::new();
    for (index, sentence) in collect_affected_sentences(file_context, fix).iter().enumerate() {
        cancellation.check()?;
        let AffectedSentence { context, positions } = sentence;
        let Some(edit) = build_sentence_fix(context, fix, positions, model) else { continue };
        if index < TITLE_SAMPLE_SIZE {
            named_changes.extend(edit.changes.iter().map(|change| change.summary.clone()));
        }
        if !edit.changes.iter().all(|change| named_changes.contains(&change.summary)) {
            continue;
        }
        let edits = edit.into_file_edits(context);
        match file_edits.last_mut() {
            Some(last) if last.file == context.file.id => last.edits.extend(edits),
            _ => file_edits.push(FileEdits { file: context.file.id, edits }),
        }
    }
    Ok(file_edits)
}

/// Returns the title for [`compute_corpus_fix_edits`], which names the changes in the first
/// [`TITLE_SAMPLE_SIZE`] sentences. Returns `None` if `fix` affects fewer than two occurrences, or
/// if none of those sentences can be edited.
pub(super) fn build_corpus_fix_title(
    file_context: FileContext<'_>,
    fix: ContradictionFix,
    model: Option<&Model>,
) -> Option<String> {
    let sentences = collect_affected_sentences(file_context, fix);
    let occurrence_count: usize = sentences.iter().map(|sentence| sentence.positions.len()).sum();
    if occurrence_count < 2 {
        return None;
    }
    let edits: Vec<SentenceEdit> = sentences
        .iter()
        .take(TITLE_SAMPLE_SIZE)
        .filter_map(|sentence| {
            build_sentence_fix(&sentence.context, fix, &sentence.positions, model)
        })
        .collect();
    let quantifier = match edits.len() {
        0 => return None,
        edit_count if edit_count == sentences.len() => "all",
        _ => "up to",
    };
    let changes = edits.iter().flat_map(|edit| &edit.changes);
    let count = format_count(occurrence_count);
    let mut title = format!("Adopt it in {quantifier} {count} occurrences that differ");
    if let Some(summaries) = format_change_summaries(changes) {
        title += &format!(": {summaries}");
    }
    Some(title)
}

/// Returns the edit that applies `fix` at the sorted `positions` of the sentence of `context`.
pub(super) fn build_sentence_fix(
    context: &SentenceContext<'_>,
    fix: ContradictionFix,
    positions: &[usize],
    model: Option<&Model>,
) -> Option<SentenceEdit> {
    let RuleTarget::Label(label) = fix.example.target else {
        return build_action_fix(context, fix, positions, model);
    };
    if fix.task == Task::Class {
        let example = SentenceContext::from_id(context.corpus, fix.example.sentence)?;
        return build_class_edit(context, positions, &example, fix.example.position);
    }
    if fix.task == Task::Tags {
        return build_tags_edit(context, positions, label);
    }
    let mut words = context.words().to_vec();
    for &word_index in positions {
        words[word_index].sense = Some(label);
    }
    build_sentence_edit(context, &words, &build_annotated_structure(context)).ok()
}

/// Returns the edit that takes the example's action at the sorted `step_indices`.
fn build_action_fix(
    context: &SentenceContext<'_>,
    fix: ContradictionFix,
    step_indices: &[usize],
    model: Option<&Model>,
) -> Option<SentenceEdit> {
    let example_context = SentenceContext::from_id(context.corpus, fix.example.sentence)?;
    let example =
        DerivationStep { derivation: example_context.derivation(), index: fix.example.position };
    let repair_step = |derivation: &Derivation, index: usize| {
        let original = DerivationStep { derivation, index };
        (context.format() == Format::Conllu)
            .then(|| adopt_example_arcs(context, original, example))
            .flatten()
            .or_else(|| repair_derivation(context, original, example, model))
    };
    let mut step_index = *step_indices.first()?;
    let mut derivation = repair_step(context.derivation(), step_index)?;
    // Each repair renumbers the later steps, so the next occurrence is found by its window.
    for _ in 1..step_indices.len() {
        let Some(next_index) = find_affected_step(&derivation, fix, step_index + 1) else { break };
        step_index = next_index;
        derivation = repair_step(&derivation, step_index).unwrap_or(derivation);
    }
    // With every action constrained, the parser only adds the function tags of the new phrases.
    let actions = derivation.steps().iter().map(|step| step.action).collect();
    let request = ParseRequest {
        constraint: PartialAnalysis::Actions(actions),
        ..ParseRequest::new(context.words())
    };
    let tree = model
        .and_then(|model| model.parse(&request))
        .map_or_else(|| derivation.build_tree(), |parse| parse.tree);
    let structure = build_replacement_structure(context, &derivation, tree);
    build_sentence_edit(context, context.words(), &structure).ok()
}

/// Returns the first step of `derivation` from `start_index` that has the window of `fix` and
/// another target than its example.
fn find_affected_step(
    derivation: &Derivation,
    fix: ContradictionFix,
    start_index: usize,
) -> Option<usize> {
    let (arena, steps) = (derivation.arena(), derivation.steps());
    (start_index..steps.len()).find(|&index| {
        arena.compute_window_key(arena.config().window, derivation.state_before(index))
            == fix.window
            && RuleTarget::Action(steps[index].action) != fix.example.target
    })
}

/// Returns the sentences with an unwaived occurrence that `fix` changes, in corpus order.
fn collect_affected_sentences<'a>(
    file_context: FileContext<'a>,
    fix: ContradictionFix,
) -> Vec<AffectedSentence<'a>> {
    let corpus = file_context.corpus;
    let Some(rule_index) = corpus.get_rule_index(fix.task) else { return Vec::new() };
    let mut positions_by_sentence: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for occurrence in rule_index.find_occurrences(fix.window) {
        if occurrence.target != fix.example.target && !is_waived(file_context, fix, occurrence) {
            let key = (corpus.get_location(occurrence.sentence), occurrence.sentence);
            positions_by_sentence.entry(key).or_default().push(occurrence.position);
        }
    }
    positions_by_sentence
        .into_iter()
        .filter_map(|((_, sentence_id), mut positions)| {
            positions.sort_unstable();
            let context = SentenceContext::from_id(corpus, sentence_id)?;
            Some(AffectedSentence { context, positions })
        })
        .collect()
}

/// Returns whether a waiver hides the finding of `occurrence`, which has the window of `fix`.
fn is_waived(file_context: FileContext<'_>, fix: ContradictionFix, occurrence: Occurrence) -> bool {
    let corpus = file_context.corpus;
    let location = corpus.get_location(occurrence.sentence);
    let file = location.and_then(|location| corpus.get_file(location.file));
    let (Some(file), Some(contradictions)) = (file, file_context.lints.get::<ContradictionIndex>())
    else {
        return false;
    };
    contradictions
        .get_conflicts(file.id, fix.task, fix.window)
        .iter()
        .find(|conflict| conflict.occurrence == occurrence)
        .and_then(|conflict| contradictions.build_finding(corpus, conflict))
        .is_some_and(|finding| file_context.with_file(file).is_waived(&finding))
}
