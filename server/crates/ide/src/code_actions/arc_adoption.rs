//! Resolves a contradiction in a dependency tree by copying arcs from the example's tree.

use treewright_lint::checks::contradiction::align_state_words;
use treewright_syntax::{Action, Dependency, Tree};
use treewright_transition::{Derivation, DerivationStatus};
use treewright_workspace::SentenceContext;

use crate::code_actions::derivation_repair::DerivationStep;

/// The maximum number of differing arcs that are tried. Each costs up to three oracle runs.
const MAX_CANDIDATE_ARCS: usize = 16;

/// The index of a word, and its new arc.
type ArcChange = (usize, Dependency);

/// Returns the oracle derivation of the tree of `original` with as few arcs of `example` as make it
/// take the example's action at its step. Returns `None` if no such arcs are found.
pub(super) fn adopt_example_arcs(
    context: &SentenceContext<'_>,
    original: DerivationStep<'_>,
    example: DerivationStep<'_>,
) -> Option<Derivation> {
    let Tree::Dependencies(arcs) = original.derivation.build_tree() else { return None };
    let new_action = example.derivation.steps().get(example.index)?.action;
    let prefix: Vec<Action> =
        original.derivation.actions().take(original.index).chain([new_action]).collect();
    let try_changes = |changes: &[ArcChange]| {
        let mut arcs = arcs.clone();
        for &(word_index, arc) in changes {
            arcs[word_index] = Some(arc);
        }
        let tree = Tree::Dependencies(arcs);
        let derivation = Derivation::from_tree(context.corpus.config(), context.words(), &tree);
        // A cycle or a second root leaves the derivation unfinished.
        let is_valid = derivation.status() == DerivationStatus::Finished
            && derivation.actions().take(prefix.len()).eq(prefix.iter().copied());
        is_valid.then_some(derivation)
    };
    let candidates = collect_differing_arcs(&arcs, original, example);
    if let Some(derivation) = candidates.chunks(1).find_map(try_changes) {
        return Some(derivation);
    }
    let count =
        (2..=candidates.len()).find(|&count| try_changes(&candidates[..count]).is_some())?;
    let mut changes = candidates[..count].to_vec();
    for index in (0..count).rev() {
        let change = changes.remove(index);
        if try_changes(&changes).is_none() {
            changes.insert(index, change);
        }
    }
    try_changes(&changes)
}

/// Returns the arcs of `example` between aligned words that differ from `arcs`, in the order of
/// [`align_state_words`] and with the word indices of `original`.
fn collect_differing_arcs(
    arcs: &[Option<Dependency>],
    original: DerivationStep<'_>,
    example: DerivationStep<'_>,
) -> Vec<ArcChange> {
    let Tree::Dependencies(example_arcs) = example.derivation.build_tree() else {
        return Vec::new();
    };
    let alignment =
        align_state_words([original, example].map(|step| (step.derivation, step.index)));
    let mut original_indices = vec![None; example_arcs.len()];
    for &[word_index, example_index] in &alignment {
        original_indices[example_index] = Some(word_index as u32);
    }
    let find_change = |[word_index, example_index]: [usize; 2]| {
        let mut arc = example_arcs[example_index]?;
        if let Some(head) = &mut arc.head {
            *head = original_indices[*head as usize]?;
        }
        (arcs[word_index] != Some(arc)).then_some((word_index, arc))
    };
    alignment.into_iter().filter_map(find_change).take(MAX_CANDIDATE_ARCS).collect()
}
