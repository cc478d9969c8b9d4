//! Builds the finding and the quick fix for one suspected error.

use treewright_audit::{AnnotatedSentence, CandidateEdit, LabelSlot, Precedent, SuspectedError};
use treewright_base::{Finding, Fix, RelatedLocation};
use treewright_syntax::{Annotation, Structure, Tree};
use treewright_transition::Derivation;
use treewright_workspace::{Corpus, SentenceContext};

use crate::check::LintDescriptor;
use crate::checks::unlikely::description::{
    EditDescription, describe_edit, describe_label_context, describe_precedent,
};
use crate::checks::unlikely::location::{find_copies, get_edit_range, get_slot_range};
use crate::morphology_values::compute_value_edits;
use crate::sentence_edit::builder::build_sentence_edit;
use crate::sentence_edit::function_tags::copy_function_tags;

/// Returns the finding for `error` in the sentence of `context`, whose analysis is `annotated`.
pub(super) fn build_finding(
    descriptor: &LintDescriptor,
    context: &SentenceContext<'_>,
    annotated: &AnnotatedSentence,
    error: &SuspectedError,
) -> Finding {
    let SuspectedError { edit, precedent, .. } = error;
    let (adverb, comparative) =
        if error.is_probable { ("probably", "far likelier") } else { ("possibly", "likelier") };
    let EditDescription { message, fix_title } = describe_edit(annotated, edit, adverb);
    let evidence = match precedent {
        Some(precedent) => describe_precedent(annotated, &edit.edited, precedent),
        None => format!("In this corpus, the words and labels around it make that {comparative}."),
    };
    let range = get_edit_range(context, annotated, edit);
    let mut finding =
        descriptor.build_finding(context.file.id, range, &format!("{message} {evidence}"));
    if let Some(precedent) = precedent {
        finding.related.extend(locate_precedent(context.corpus, &edit.edited, precedent));
    }
    finding.fixes.extend(build_fix(context, annotated, edit, fix_title));
    finding.offset_by(context.offset())
}

/// Returns the location of the example of `precedent`, unless it has been edited since the audit.
fn locate_precedent(
    corpus: &Corpus,
    edited: &AnnotatedSentence,
    precedent: &Precedent,
) -> Option<RelatedLocation> {
    let (block, slot) = &precedent.example;
    let (example, _) = find_copies(corpus, block).next()?;
    Some(RelatedLocation {
        file: example.file.id,
        range: get_slot_range(&example, *slot).offset_by(example.offset()),
        message: describe_label_context(edited, precedent.replacement).into(),
    })
}

/// Returns the fix that applies `edit`. `title` is used if the edit makes one change; otherwise the
/// title lists the changes.
fn build_fix(
    context: &SentenceContext<'_>,
    annotated: &AnnotatedSentence,
    edit: &CandidateEdit,
    title: Option<String>,
) -> Option<Fix> {
    let edited = &edit.edited;
    if let [LabelSlot::Morphology(column, word_index)] = edit.added[..] {
        let edits =
            compute_value_edits(context, column, word_index, edited.morphology[word_index])?;
        return Some(Fix { title: title?, edits, preserves_analysis: false });
    }
    let mut words = context.words().to_vec();
    for (word, edited_word) in words.iter_mut().zip(&edited.words) {
        word.class = edited_word.class;
    }
    let structure = match context.sentence.annotation {
        Annotation::Actions(_) if edited.tree == annotated.tree => {
            Structure::Actions(context.derivation().actions().collect())
        }
        Annotation::Actions(_) => {
            let derivation = Derivation::from_tree(context.corpus.config(), &words, &edited.tree);
            Structure::Actions(derivation.actions().collect())
        }
        _ => {
            let mut tree = edited.tree.clone();
            // A relabelling, which has a title, may change the function tags themselves.
            if let Tree::Phrases(phrases) = &mut tree
                && title.is_none()
            {
                copy_function_tags(context, phrases);
            }
            Structure::Tree(tree)
        }
    };
    let sentence_edit = build_sentence_edit(context, &words, &structure).ok()?;
    let title = match title {
        Some(title) if sentence_edit.changes.len() == 1 => title,
        _ => format!("Change to {}", sentence_edit.describe_changes(|_| true)?),
    };
    Some(Fix { title, edits: sentence_edit.edits, preserves_analysis: false })
}
