//! Generates small edits of an annotation, each of which preserves a complete tree.

use std::cmp::Reverse;
use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use treewright_base::{Symbol, TokenRange};
use treewright_diff::TreeDifference;
use treewright_syntax::{Dependency, Phrase, Tree};

use crate::annotated_sentence::{AnnotatedSentence, LabelSlot, TaggedLabel};

/// The maximum number of relabellings, and of structural edits, for one sentence. Scoring an edit
/// takes a pass over the sentence.
pub(crate) const MAX_EDITS_PER_KIND: usize = 12;

/// The maximum number of phrases that one edit removes and adds. A larger difference indicates a
/// parser error.
const MAX_CHANGED_PHRASES: usize = 4;

/// One local change to the annotation of a sentence.
#[derive(Clone, Debug)]
pub struct CandidateEdit {
    /// The sentence after the change.
    pub edited: AnnotatedSentence,
    /// The slots of the original sentence that are removed or changed.
    pub removed: Vec<LabelSlot>,
    /// The slots of `edited` that are new or changed.
    pub added: Vec<LabelSlot>,
}

/// Annotated and predicted phrases that cross or replace each other, and so must change together.
#[derive(Default)]
struct CrossingGroup {
    /// The indices of the annotated phrases.
    removed: Vec<usize>,
    added: Vec<Phrase>,
}

impl CandidateEdit {
    /// Returns the edit that sets `slot` of `sentence` to `label` and `tags`, or `None` if the old
    /// or the new label is reserved for the root of the tree.
    pub(crate) fn from_relabelling(
        sentence: &AnnotatedSentence,
        slot: LabelSlot,
        [label, tags]: TaggedLabel,
    ) -> Option<Self> {
        let mut edited = sentence.clone();
        match (slot, &mut edited.tree) {
            (LabelSlot::Class(_) | LabelSlot::Morphology(..), _) => {
                edited.set_word_label(slot, label)
            }
            (LabelSlot::Node(node), Tree::Phrases(phrases)) => {
                // Only a wrapper phrase has a blank label.
                if [label, phrases[node].label].contains(&Symbol::BLANK) {
                    return None;
                }
                phrases[node] = Phrase { label, tags, ..phrases[node] };
            }
            (LabelSlot::Node(word), Tree::Dependencies(arcs)) => {
                let root_relation = arcs.iter().flatten().find(|arc| arc.head.is_none())?.relation;
                let arc = arcs[word].as_mut()?;
                if [label, arc.relation].contains(&root_relation) {
                    return None;
                }
                arc.relation = label;
            }
        }
        Some(Self { edited, removed: vec![slot], added: vec![slot] })
    }

    /// Returns the index of the first word that the edit of `original` affects.
    pub(crate) fn find_first_word(&self, original: &AnnotatedSentence) -> u32 {
        let removed_starts = self.removed.iter().map(|&slot| original.token_range_at(slot).start);
        let added_starts = self.added.iter().map(|&slot| self.edited.token_range_at(slot).start);
        removed_starts.chain(added_starts).min().expect("an edit changes at least one slot")
    }

    /// Returns a hash of the words and labels that the edit of `original` changes.
    pub(crate) fn hash_changes(&self, original: &AnnotatedSentence) -> u64 {
        let collect_symbols = |sentence: &AnnotatedSentence, slots: &[LabelSlot]| -> Vec<Symbol> {
            slots
                .iter()
                .flat_map(|&slot| {
                    sentence.iter_lowercase_forms(slot).chain(sentence.label_at(slot))
                })
                .collect()
        };
        FxBuildHasher.hash_one([
            collect_symbols(original, &self.removed),
            collect_symbols(&self.edited, &self.added),
        ])
    }
}

/// Returns the differences between `sentence` and `predicted_tree` that can be applied
/// independently, as at most [`MAX_EDITS_PER_KIND`] edits.
pub(crate) fn collect_structural_edits(
    sentence: &AnnotatedSentence,
    predicted_tree: &Tree,
) -> Vec<CandidateEdit> {
    let annotated_nodes = find_unmatched_nodes(&sentence.tree, predicted_tree);
    match (&sentence.tree, predicted_tree) {
        (Tree::Phrases(phrases), Tree::Phrases(predicted_phrases)) => {
            let unmatched_predictions = find_unmatched_nodes(predicted_tree, &sentence.tree)
                .into_iter()
                .map(|node| predicted_phrases[node]);
            let is_anchored = |&node: &usize| sentence.is_anchored(LabelSlot::Node(node));
            group_crossing_phrases(phrases, annotated_nodes, unmatched_predictions)
                .into_iter()
                .filter(|group| !group.removed.iter().any(is_anchored))
                .filter_map(|group| replace_phrases(sentence, phrases, group))
                .take(MAX_EDITS_PER_KIND)
                .collect()
        }
        (Tree::Dependencies(arcs), Tree::Dependencies(predicted_arcs)) => {
            // A difference only in the relation is left to the label classifier, whose features
            // include the head.
            let get_head = |arc: Option<Dependency>| arc?.head;
            annotated_nodes
                .into_iter()
                .filter(|&word| get_head(arcs[word]) != get_head(predicted_arcs[word]))
                .filter_map(|word| reattach_word(sentence, arcs, word, predicted_arcs[word]?))
                .take(MAX_EDITS_PER_KIND)
                .collect()
        }
        _ => Vec::new(),
    }
}

/// Returns the indices of the nodes of `tree` that `reference` lacks.
fn find_unmatched_nodes(tree: &Tree, reference: &Tree) -> Vec<usize> {
    let mask = TreeDifference::compute_mask(tree, reference);
    (0..mask.len()).filter(|&node| mask[node]).collect()
}

/// Partitions the annotated `phrases` at `removed_nodes` and the predicted `added_phrases` into
/// connected groups. Returns the groups within [`MAX_CHANGED_PHRASES`], smallest first.
fn group_crossing_phrases(
    phrases: &[Phrase],
    removed_nodes: Vec<usize>,
    added_phrases: impl Iterator<Item = Phrase>,
) -> Vec<CrossingGroup> {
    let is_crossing_or_equal = |left: TokenRange, right: TokenRange| {
        left.start < right.end
            && right.start < left.end
            && left.contains_range(right) == right.contains_range(left)
    };
    let mut groups: Vec<CrossingGroup> = removed_nodes
        .into_iter()
        .map(|node| CrossingGroup { removed: vec![node], added: Vec::new() })
        .collect();
    for phrase in added_phrases {
        let is_connected = |group: &mut CrossingGroup| {
            group
                .removed
                .iter()
                .any(|&node| is_crossing_or_equal(phrases[node].words, phrase.words))
        };
        let mut merged = CrossingGroup::default();
        for group in groups.extract_if(.., is_connected) {
            merged.removed.extend(group.removed);
            merged.added.extend(group.added);
        }
        merged.added.push(phrase);
        groups.push(merged);
    }
    groups.retain(|group| group.removed.len() + group.added.len() <= MAX_CHANGED_PHRASES);
    groups.sort_by_key(|group| group.removed.len().max(group.added.len()));
    groups
}

/// Returns the edit that applies `group` to the `phrases` of `sentence`, or `None` if no phrase
/// would cover the whole sentence.
fn replace_phrases(
    sentence: &AnnotatedSentence,
    phrases: &[Phrase],
    mut group: CrossingGroup,
) -> Option<CandidateEdit> {
    struct Entry {
        phrase: Phrase,
        /// Orders the phrases over the same words, outermost first.
        nesting_rank: usize,
        is_added: bool,
    }

    group.removed.sort_unstable();
    let mut entries: Vec<Entry> = (0..phrases.len())
        .filter(|node| !group.removed.contains(node))
        .map(|node| Entry { phrase: phrases[node], nesting_rank: node, is_added: false })
        .collect();
    for phrase in group.added {
        // An added phrase replaces a removed one over the same words, or else becomes the
        // innermost.
        let replaced_node = group.removed.iter().find(|&&node| phrases[node].words == phrase.words);
        let nesting_rank = replaced_node.copied().unwrap_or(usize::MAX);
        entries.push(Entry { phrase, nesting_rank, is_added: true });
    }
    entries.sort_by_key(|entry| {
        (entry.phrase.words.start, Reverse(entry.phrase.words.end), entry.nesting_rank)
    });
    if entries.first()?.phrase.words != phrases.first()?.words {
        return None;
    }
    let tree = Tree::Phrases(entries.iter().map(|entry| entry.phrase).collect());
    Some(CandidateEdit {
        edited: replace_tree(sentence, tree),
        removed: group.removed.into_iter().map(LabelSlot::Node).collect(),
        added: (0..entries.len())
            .filter(|&node| entries[node].is_added)
            .map(LabelSlot::Node)
            .collect(),
    })
}

/// Returns the edit that replaces the incoming arc of `word` in the `arcs` of `sentence` with
/// `new_arc`, or `None` if that would create a cycle or a second root.
fn reattach_word(
    sentence: &AnnotatedSentence,
    arcs: &[Option<Dependency>],
    word: usize,
    new_arc: Dependency,
) -> Option<CandidateEdit> {
    let mut ancestors =
        std::iter::successors(Some(new_arc.head?), |&ancestor| arcs[ancestor as usize]?.head);
    if ancestors.any(|ancestor| ancestor as usize == word) {
        return None;
    }
    let mut edited_arcs = arcs.to_vec();
    edited_arcs[word] = Some(new_arc);
    Some(CandidateEdit {
        edited: replace_tree(sentence, Tree::Dependencies(edited_arcs)),
        removed: vec![LabelSlot::Node(word)],
        added: vec![LabelSlot::Node(word)],
    })
}

fn replace_tree(sentence: &AnnotatedSentence, tree: Tree) -> AnnotatedSentence {
    let (words, morphology) = (sentence.words.clone(), sentence.morphology.clone());
    AnnotatedSentence { words, morphology, tree, anchored_phrases: Vec::new() }
}

#[cfg(test)]
mod tests {
    use treewright_syntax::Action::{Left, Reduce, Right, Shift, Swap, Unary};
    use treewright_syntax::Word;
    use treewright_transition::{Derivation, ParserConfig, State, StateArena, SystemKind, Window};

    use super::*;

    fn generate_tree(config: ParserConfig, words: &[Word], rng: &mut fastrand::Rng) -> Tree {
        let mut arena = StateArena::new(config, words);
        let mut state = State::default();
        let mut steps = Vec::new();
        while !arena.is_finished(state) {
            let label = Symbol::new(["a", "b", "@a"][rng.usize(..3)]);
            let actions =
                [Shift, Shift, Swap, Reduce(label), Unary(label), Left(label), Right(label)];
            let action = actions[rng.usize(..actions.len())];
            if arena.check_action(state, action).is_ok() {
                state = arena.apply_action(state, action);
                steps.push(action.into());
            }
        }
        Derivation::from_steps(config, words, steps).build_tree()
    }

    fn compute_distance(left: &Tree, right: &Tree) -> usize {
        find_unmatched_nodes(left, right).len() + find_unmatched_nodes(right, left).len()
    }

    #[test]
    fn structural_edits_give_complete_trees_closer_to_the_prediction() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut edit_count = 0;
        for system in [SystemKind::Phrases, SystemKind::Dependencies].repeat(500) {
            let config = ParserConfig { system, window: Window::SIMMONS_YU };
            let words = vec![Word::new("w", Some("c")); rng.usize(1..8)];
            let tree = generate_tree(config, &words, &mut rng);
            let predicted_tree = generate_tree(config, &words, &mut rng);
            let original_distance = compute_distance(&tree, &predicted_tree);
            let sentence = AnnotatedSentence {
                words,
                morphology: Vec::new(),
                tree,
                anchored_phrases: Vec::new(),
            };
            for CandidateEdit { edited, .. } in collect_structural_edits(&sentence, &predicted_tree)
            {
                let derivation = Derivation::from_tree(config, &edited.words, &edited.tree);
                assert!(derivation.arena().is_finished(derivation.last_state()));
                assert_eq!(derivation.build_tree(), edited.tree);
                assert!(compute_distance(&edited.tree, &predicted_tree) < original_distance);
                edit_count += 1;
            }
        }
        assert!(edit_count > 500, "only {edit_count} edits were generated");
    }
}
