//! Properties of the transition systems, tested on random trees.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use treewright_base::{Symbol, TokenRange};
use treewright_syntax::{Action, Dependency, Phrase, Tree, Word};
use treewright_transition::{
    ConstrainedSystem, Derivation, DerivationStatus, IllegalActionError, ParserConfig, SearchSpace,
    StateArena, Step, SystemKind, Task, Window, WindowKey,
};

#[derive(Clone, Debug)]
enum Node {
    Word,
    Phrase(&'static str, Vec<Node>),
}

/// Appends the phrases of `node` to `phrases` in preorder, and adds its words to `word_count`.
fn flatten_node(node: &Node, word_count: &mut usize, phrases: &mut Vec<Phrase>) {
    let Node::Phrase(label, children) = node else {
        *word_count += 1;
        return;
    };
    let index = phrases.len();
    let words = TokenRange::new(*word_count, *word_count);
    phrases.push(Phrase { label: Symbol::new(label), tags: Symbol::BLANK, words });
    for child in children {
        flatten_node(child, word_count, phrases);
    }
    phrases[index].words.end = *word_count as u32;
}

/// Generates a word count and a phrase tree over that many words.
fn generate_phrase_tree() -> impl Strategy<Value = (usize, Tree)> {
    let root = Just(Node::Word).prop_recursive(6, 40, 5, |child| {
        let label = prop::sample::select(&["S", "NP", "b"][..]);
        (label, prop::collection::vec(child, 1..5))
            .prop_map(|(label, children)| Node::Phrase(label, children))
    });
    root.prop_map(|root| {
        let mut word_count = 0;
        let mut phrases = Vec::new();
        flatten_node(&root, &mut word_count, &mut phrases);
        (word_count, Tree::Phrases(phrases))
    })
}

/// Generates a word count and a dependency tree, projective or not: in a random permutation of the
/// words, each word depends on an earlier one.
fn generate_dependency_tree() -> impl Strategy<Value = (usize, Tree)> {
    let permutation = (1..14_u32)
        .prop_flat_map(|word_count| Just((0..word_count).collect::<Vec<_>>()).prop_shuffle());
    (permutation, any::<[usize; 14]>()).prop_map(|(permutation, random_values)| {
        let mut arcs = vec![None; permutation.len()];
        for (rank, &position) in permutation.iter().enumerate() {
            let head = (rank > 0).then(|| permutation[random_values[rank] % rank]);
            let relation =
                if rank == 0 { "root" } else { ["a", "b"][random_values[rank] / 16 % 2] };
            arcs[position as usize] = Some(Dependency { head, relation: Symbol::new(relation) });
        }
        (permutation.len(), Tree::Dependencies(arcs))
    })
}

fn generate_tree() -> impl Strategy<Value = (usize, Tree)> {
    prop_oneof![generate_phrase_tree(), generate_dependency_tree()]
}

fn create_words(word_count: usize) -> Vec<Word> {
    (0..word_count).map(|position| Word::new(&format!("w{position}"), Some("c"))).collect()
}

fn create_config(tree: &Tree) -> ParserConfig {
    ParserConfig { system: SystemKind::from_tree(tree), window: Window::Words }
}

fn derive_tree(tree: &Tree, word_count: usize) -> Derivation {
    Derivation::from_tree(create_config(tree), &create_words(word_count), tree)
}

/// Returns the nodes of `tree` whose bit is set in `mask`, except the root phrase.
fn select_nodes(tree: &Tree, mask: u64) -> Tree {
    let is_selected = |index: usize| mask >> (index % 64) & 1 == 1;
    match tree {
        Tree::Phrases(phrases) => {
            let indices = (1..phrases.len()).filter(|&index| is_selected(index));
            Tree::Phrases(indices.map(|index| phrases[index]).collect())
        }
        Tree::Dependencies(arcs) => {
            let select_arc = |index: usize| arcs[index].filter(|_| is_selected(index));
            Tree::Dependencies((0..arcs.len()).map(select_arc).collect())
        }
    }
}

/// Returns the steps of a parse that takes the forced action, or else a random legal one.
fn sample_legal_steps(system: &mut ConstrainedSystem, seed: u64) -> Vec<Step> {
    let label = Symbol::new("x");
    let all_actions = [
        Action::Shift,
        Action::Reduce(label),
        Action::Left(label),
        Action::Right(label),
        Action::Swap,
        Action::Stop,
    ];
    let mut random_state = seed;
    let mut steps = Vec::new();
    let mut next_state = Some(system.initial_state());
    while let Some(constrained) = next_state {
        let legal_actions: Vec<_> = all_actions
            .into_iter()
            .filter(|&action| system.arena().check_action(constrained.state, action).is_ok())
            .collect();
        random_state = random_state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        let random_action = legal_actions[(random_state >> 40) as usize % legal_actions.len()];
        let action = system.get_forced_action(constrained).unwrap_or(random_action);
        steps.push(Step::from(action));
        next_state = system.next_state(constrained, action);
    }
    steps
}

fn satisfies_constraint(tree: &Tree, constraint: &Tree) -> bool {
    match (tree, constraint) {
        (Tree::Phrases(phrases), Tree::Phrases(required_phrases)) => {
            required_phrases.iter().all(|required| phrases.contains(required))
        }
        (Tree::Dependencies(arcs), Tree::Dependencies(required_arcs)) => arcs
            .iter()
            .zip(required_arcs)
            .all(|(arc, required)| arc.is_some() && (required.is_none() || required == arc)),
        _ => false,
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn oracle_actions_rebuild_their_tree((word_count, tree) in generate_tree()) {
        let derivation = derive_tree(&tree, word_count);
        prop_assert_eq!(derivation.status(), DerivationStatus::Finished);
        prop_assert_eq!(derivation.build_tree(), tree);
    }

    #[test]
    fn steps_of_a_short_sentence_have_distinct_words_windows(
        (word_count, tree) in generate_phrase_tree(),
    ) {
        let derivation = derive_tree(&tree, word_count);
        let mut window = Vec::new();
        let mut keys = HashSet::new();
        for index in 0..derivation.steps().len() {
            derivation.arena().fill_window(derivation.state_before(index), &mut window);
            prop_assert_eq!(window.len(), Task::Action.window_width(create_config(&tree)));
            prop_assert!(keys.insert(WindowKey::from_symbols(&window)));
        }
    }

    #[test]
    fn any_legal_action_sequence_yields_a_tree_that_satisfies_the_constraint(
        (word_count, tree) in generate_tree(),
        seed: u64,
    ) {
        let constraint = select_nodes(&tree, seed);
        let config = create_config(&tree);
        let words = create_words(word_count);
        let mut system = ConstrainedSystem::from_tree(StateArena::new(config, &words), &constraint);
        let steps = sample_legal_steps(&mut system, seed);
        let mut parsed = Derivation::from_steps(config, &words, steps).build_tree();
        system.restore_dependencies(&mut parsed);
        prop_assert!(satisfies_constraint(&parsed, &constraint));
        prop_assert_eq!(derive_tree(&parsed, word_count).build_tree(), parsed);
    }
}

#[test]
fn derivation_that_exceeds_the_swap_limit_is_illegal() {
    let word_count = 2000_u32;
    let half = word_count / 2;
    let create_arc = |position: u32| {
        let head = if position < half { position.checked_sub(1) } else { Some(position - half) };
        Some(Dependency { head, relation: Symbol::new("a") })
    };
    let tree = Tree::Dependencies((0..word_count).map(create_arc).collect());
    let status = derive_tree(&tree, word_count as usize).status();
    assert!(
        matches!(status, DerivationStatus::Illegal(_, IllegalActionError::TooManySwaps)),
        "{status:?}"
    );
}

#[test]
fn window_keys_depend_on_slot_order_and_are_stable() {
    let compute_key = |window: [&str; 3]| WindowKey::from_symbols(&window.map(Symbol::new)).0;
    assert_ne!(compute_key(["a", "", "b"]), compute_key(["b", "", "a"]));
    let key = compute_key(["art", "", "n"]);
    assert_eq!(key, 17_070_367_120_285_764_573, "model files store these keys");
}
