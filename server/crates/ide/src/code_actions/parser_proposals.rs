//! Code actions that apply the parser's analysis of a sentence: all of it, a prefix, a suffix, or
//! an n-best alternative.

use treewright_base::{Code, TextEdit, format_probability};
use treewright_lint::checks::unfinished;
use treewright_lint::messages::quote_words;
use treewright_lint::sentence_edit::{SentenceEdit, build_sentence_edit};
use treewright_parser::{Model, Parse, ParseRequest, PartialAnalysis};
use treewright_syntax::{Annotation, Phrase, Structure, Tree};
use treewright_transition::{DerivationStatus, Task};
use treewright_workspace::SentenceContext;

use crate::acceptance::build_parse_edit;
use crate::code_actions::action::{
    CodeAction, CodeActionEffect, CodeActionKind, CodeActionRequest,
};
use crate::code_actions::alternatives::{describe_difference, rank_alternatives};
use crate::code_actions::structure::{build_annotated_structure, build_replacement_structure};
use crate::cursor::{count_steps_before_word, count_steps_kept_by_reparse, find_current_word};
use crate::partial_analysis::{build_continuation_request, collect_partial_arcs};

/// The title and the file-relative edits of a code action.
struct Proposal {
    title: String,
    edits: Vec<TextEdit>,
}

/// Returns the actions that apply an analysis by `model` to the sentence of `context`: quick fixes
/// if it is unfinished, and otherwise rewrites.
pub(super) fn collect_parser_actions(
    context: &SentenceContext<'_>,
    request: CodeActionRequest<'_>,
    model: &Model,
) -> Vec<CodeAction> {
    let kind =
        if context.is_finished() { CodeActionKind::Rewrite } else { CodeActionKind::QuickFix };
    if !request.kinds.contains(&kind) {
        return Vec::new();
    }
    let block_offset = request.selection.start as usize - context.offset();
    let proposals = match kind {
        CodeActionKind::QuickFix => propose_continuations(context, block_offset, model),
        _ => propose_replacements(context, block_offset, model, request.is_invoked),
    };
    // Editors list the actions that resolve a finding first, so all of these refer to it.
    let sentence_range = context.sentence.range.offset_by(context.offset());
    let finding = request.findings.iter().find(|finding| {
        [unfinished::CODE, Code::ILLEGAL_ACTION].contains(&finding.code)
            && sentence_range.contains_range(finding.range)
    });
    let build_action = |(rank, proposal): (usize, Proposal)| CodeAction {
        title: proposal.title,
        kind,
        is_preferred: rank == 0 && kind == CodeActionKind::QuickFix,
        finding: finding.cloned(),
        effect: CodeActionEffect::EditFile(proposal.edits),
    };
    proposals.into_iter().enumerate().map(build_action).collect()
}

/// Returns the proposals for an unfinished sentence, with the cursor at `block_offset`.
fn propose_continuations(
    context: &SentenceContext<'_>,
    block_offset: usize,
    model: &Model,
) -> Vec<Proposal> {
    let (tagged_words, _) = model.tag_words(context.words());
    let status = context.derivation().status();
    let should_parse = status != DerivationStatus::Finished
        && model.has_task(Task::Action)
        && tagged_words.iter().all(|word| word.class.is_some());
    let request = build_continuation_request(context, context.words().len());
    let best_parse = if should_parse { model.parse(&request) } else { None };
    let mut proposals = Vec::new();
    if let Some(parse) = &best_parse {
        let heading = match status {
            DerivationStatus::Illegal(..) => "Reparse from the illegal action",
            _ => "Accept the parser's analysis",
        };
        let word_index = find_current_word(context, block_offset);
        proposals.extend(propose_parse(context, heading, parse, model));
        proposals.extend(propose_parse_prefix(context, parse, word_index));
        proposals.extend(propose_reparse(context, block_offset, model));
    }
    if tagged_words != context.words()
        && let Ok(edit) =
            build_sentence_edit(context, &tagged_words, &build_annotated_structure(context))
    {
        proposals.extend(build_proposal(context, "Accept the tagger's classes only".into(), edit));
    }
    if let Some(parse) = &best_parse {
        proposals.extend(propose_alternatives(context, &request, parse, &parse.tree, model));
    }
    proposals
}

/// Returns the proposals for a finished sentence. Every sentence has n-best alternatives, so those
/// are included only if the request `is_invoked` explicitly.
fn propose_replacements(
    context: &SentenceContext<'_>,
    block_offset: usize,
    model: &Model,
    is_invoked: bool,
) -> Vec<Proposal> {
    let request = ParseRequest::new(context.words());
    let Some(best_parse) = model.parse(&request).filter(|_| model.has_task(Task::Action)) else {
        return Vec::new();
    };
    let mut proposals = Vec::new();
    proposals.extend(propose_reparse(context, block_offset, model));
    proposals.extend(propose_parse(context, "Accept the parser's analysis", &best_parse, model));
    if is_invoked {
        proposals.extend(propose_alternatives(
            context,
            &request,
            &best_parse,
            &context.build_tree(),
            model,
        ));
    }
    proposals
}

/// Proposes all of `parse`, with a title that starts with `heading` and the confidence.
fn propose_parse(
    context: &SentenceContext<'_>,
    heading: &str,
    parse: &Parse,
    model: &Model,
) -> Option<Proposal> {
    let heading = format!("{heading} ({})", format_probability(parse.confidence.sentence));
    build_proposal(context, heading, build_parse_edit(context, parse, model)?)
}

/// Proposes the part of `parse` up to and including word `last_word_index`. Returns `None` if that
/// is the last word, or if the annotated actions already go further.
fn propose_parse_prefix(
    context: &SentenceContext<'_>,
    parse: &Parse,
    last_word_index: usize,
) -> Option<Proposal> {
    let prefix_length = last_word_index + 1;
    let remaining_words = context.words().get(prefix_length..).filter(|words| !words.is_empty())?;
    let words = [&parse.words[..prefix_length], remaining_words].concat();
    let mut structure = build_replacement_structure(context, &parse.derivation, parse.tree.clone());
    match (&mut structure, build_annotated_structure(context)) {
        (Structure::Actions(actions), Structure::Actions(annotated_actions)) => {
            let step_count = count_steps_before_word(&parse.derivation, prefix_length);
            if step_count < annotated_actions.len() {
                return None;
            }
            actions.truncate(step_count);
        }
        (
            Structure::Tree(Tree::Phrases(phrases)),
            Structure::Tree(Tree::Phrases(annotated_phrases)),
        ) => {
            let is_annotated = |phrase: &Phrase| {
                annotated_phrases.iter().any(|annotated| {
                    let is_placeholder = Phrase::is_placeholder(annotated.label.as_str());
                    annotated == phrase || (is_placeholder && annotated.words == phrase.words)
                })
            };
            phrases.retain(|phrase| {
                phrase.words.end as usize <= prefix_length || is_annotated(phrase)
            });
        }
        (Structure::Tree(Tree::Dependencies(arcs)), _) => {
            let annotated_arcs = collect_partial_arcs(context);
            for (arc, annotated_arc) in arcs.iter_mut().zip(annotated_arcs).skip(prefix_length) {
                if annotated_arc.is_none() {
                    *arc = None;
                }
            }
        }
        _ => return None,
    }
    let last_word = quote_words(&words[last_word_index..prefix_length]);
    let heading = format!("Accept the parser's analysis up to {last_word}");
    build_proposal(context, heading, build_sentence_edit(context, &words, &structure).ok()?)
}

/// Proposes a parse that keeps the annotation before `block_offset`, and predicts the rest again.
fn propose_reparse(
    context: &SentenceContext<'_>,
    block_offset: usize,
    model: &Model,
) -> Option<Proposal> {
    let word_index = find_current_word(context, block_offset);
    let request = match &context.sentence.annotation {
        Annotation::Phrases { finished: false, .. } => return None,
        Annotation::Dependencies(_) => build_continuation_request(context, word_index + 1),
        _ => {
            let step_count = count_steps_kept_by_reparse(context, block_offset);
            // Every derivation starts with a shift, so one step is no constraint.
            if step_count <= 1 {
                return None;
            }
            let actions = context.derivation().actions().take(step_count).collect();
            ParseRequest {
                constraint: PartialAnalysis::Actions(actions),
                ..ParseRequest::new(context.words())
            }
        }
    };
    let last_kept_word = quote_words(&context.words()[word_index..=word_index]);
    let heading = format!("Reparse the rest after {last_kept_word}");
    propose_parse(context, &heading, &model.parse(&request)?, model)
}

/// Proposes the alternatives to `best_parse` for `request`, most probable first. A title names all
/// changes to a finished sentence, and otherwise the difference from `reference_tree`.
fn propose_alternatives(
    context: &SentenceContext<'_>,
    request: &ParseRequest<'_>,
    best_parse: &Parse,
    reference_tree: &Tree,
    model: &Model,
) -> Vec<Proposal> {
    let words = context.words();
    let alternatives = rank_alternatives(model, request, best_parse);
    let mut described_trees: Vec<(String, &Tree)> = Vec::new();
    let mut proposals = Vec::new();
    for (parse, probability) in &alternatives {
        let Some(edit) = build_parse_edit(context, parse, model) else { continue };
        let description = match context.is_finished() {
            true => edit.describe_changes(|_| true),
            false => describe_difference(words, &parse.tree, reference_tree),
        };
        let Some(mut description) = description else { continue };
        for (earlier_description, earlier_tree) in &described_trees {
            if *earlier_description == description
                && let Some(difference) = describe_difference(words, &parse.tree, earlier_tree)
            {
                description += &format!("; {difference}");
            }
        }
        let confidence = format_probability(*probability);
        let title = format!("Choose the tree with {description} ({confidence})");
        described_trees.push((description, &parse.tree));
        proposals.extend(match context.is_finished() {
            true => Some(Proposal { title, edits: edit.into_file_edits(context) }),
            false => build_proposal(context, title, edit),
        });
    }
    proposals
}

/// Returns a proposal whose title is `heading`, followed by the changes of `edit`. In an unfinished
/// sentence, `heading` already implies the additions. Returns `None` if `edit` does not change the
/// analysis of a finished sentence.
fn build_proposal(
    context: &SentenceContext<'_>,
    heading: String,
    edit: SentenceEdit,
) -> Option<Proposal> {
    let is_finished = context.is_finished();
    let title = match edit.describe_changes(|change| is_finished || !change.is_addition) {
        Some(changes) => format!("{heading}: {changes}"),
        None if is_finished => return None,
        None => heading,
    };
    Some(Proposal { title, edits: edit.into_file_edits(context) })
}
