//! Describes a derivation step: the stack, the input, and the candidate actions.

use treewright_base::{TokenRange, format_probability};
use treewright_lint::messages::{describe_label, quote_words};
use treewright_parser::Model;
use treewright_syntax::{Action, Word};
use treewright_transition::{Derivation, RuleTarget, StackItem, Task, WindowKey};
use treewright_workspace::Corpus;

/// The number of candidates taken from the network's ranking, and from the corpus's.
pub(crate) const TOP_CANDIDATE_COUNT: usize = 3;

/// One step, with the parser state before it.
#[derive(Clone, Debug, PartialEq)]
pub struct StepView {
    /// The action that the derivation takes.
    pub action: String,
    /// The top of the stack, with the top item last.
    pub stack: ItemListView,
    /// The start of the input, with the next item first.
    pub input: ItemListView,
    /// The likely actions, starting with the network's best. They include `action`.
    pub candidates: Vec<CandidateView>,
}

/// The part of the stack or the input that is inside the window.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ItemListView {
    /// The items inside the window.
    pub items: Vec<ItemView>,
    /// The number of items outside the window.
    pub omitted_count: usize,
}

/// A word or a completed subtree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ItemView {
    /// The label or class.
    pub label: String,
    /// The words, quoted and abbreviated.
    pub text: String,
    /// The indices of the words.
    pub words: TokenRange,
}

/// A candidate action at a step.
#[derive(Clone, Debug, PartialEq)]
pub struct CandidateView {
    /// The action.
    pub action: String,
    /// The network's output from 0 to 1, or `None` if it has no output for this action. At a
    /// contradictory window it is the action's relative frequency in the corpus.
    pub probability: Option<f32>,
    /// `probability`, formatted for display.
    pub percentage: Option<String>,
    /// The number of times that the corpus takes the action at this window.
    pub corpus_count: u32,
    /// Whether the derivation takes this action.
    pub is_taken: bool,
}

/// Returns the view of step `step_index` of `derivation`. `words` are the derivation's words, which
/// may have predicted classes that the file lacks.
pub(crate) fn build_step_view(
    corpus: &Corpus,
    derivation: &Derivation,
    words: &[Word],
    step_index: usize,
    model: Option<&Model>,
) -> StepView {
    let (arena, state) = (derivation.arena(), derivation.state_before(step_index));
    let (stack_width, input_width) = arena.config().window.widths();
    let build_item_view = |item: &StackItem| ItemView {
        label: describe_label(corpus, item.label),
        text: quote_words(&words[item.words.to_range()]),
        words: item.words,
    };
    let mut stack_items: Vec<_> =
        arena.iter_stack(state).take(stack_width).map(build_item_view).collect();
    stack_items.reverse();
    StepView {
        action: format_action(corpus, derivation.steps()[step_index].action),
        stack: ItemListView {
            items: stack_items,
            omitted_count: state.depth().saturating_sub(stack_width),
        },
        input: ItemListView {
            items: arena.iter_input(state).take(input_width).map(build_item_view).collect(),
            omitted_count: arena.iter_input(state).skip(input_width).count(),
        },
        candidates: collect_step_candidates(corpus, derivation, words, step_index, model),
    }
}

/// Returns the candidates at step `step_index` of `derivation`, without duplicates: the best legal
/// actions of `model`, the most frequent actions of `corpus`, and the action that is taken.
pub(crate) fn collect_step_candidates(
    corpus: &Corpus,
    derivation: &Derivation,
    words: &[Word],
    step_index: usize,
    model: Option<&Model>,
) -> Vec<CandidateView> {
    let (arena, state) = (derivation.arena(), derivation.state_before(step_index));
    let mut window = Vec::new();
    arena.fill_window(state, &mut window);
    let histogram = corpus
        .get_rule_index(Task::Action)
        .map(|rule_index| rule_index.get_histogram(WindowKey::from_symbols(&window)))
        .unwrap_or_default();
    let mut ranking = model.map_or(Vec::new(), |model| {
        model.rank_targets(Task::Action, &window, model.select_temperature(words))
    });
    ranking.retain(|(target, _)| {
        target.action().is_some_and(|action| arena.check_action(state, action).is_ok())
    });

    let taken_target =
        derivation.steps().get(step_index).map(|step| RuleTarget::Action(step.action));
    let mut targets: Vec<RuleTarget> =
        ranking.iter().take(TOP_CANDIDATE_COUNT).map(|&(target, _)| target).collect();
    let frequent_targets =
        histogram.counts().iter().take(TOP_CANDIDATE_COUNT).map(|&(target, _)| target);
    for target in frequent_targets.chain(taken_target) {
        if !targets.contains(&target) {
            targets.push(target);
        }
    }
    let build_candidate_view = |target: RuleTarget| {
        // Training selects one target of a contradictory window, whatever its probability.
        let probability = if histogram.is_contradictory() {
            Some(histogram.get_count(target) as f32 / histogram.total() as f32)
        } else {
            let entry = ranking.iter().find(|(ranked_target, _)| *ranked_target == target);
            entry.map(|&(_, probability)| probability)
        };
        CandidateView {
            action: format_action(corpus, target.action().unwrap_or(Action::Stop)),
            probability,
            percentage: probability.map(format_probability),
            corpus_count: histogram.get_count(target),
            is_taken: Some(target) == taken_target,
        }
    };
    targets.into_iter().map(build_candidate_view).collect()
}

fn format_action(corpus: &Corpus, action: Action) -> String {
    match action.label() {
        Some(label) => format!("{} {}", action.keyword(), describe_label(corpus, label)),
        None => action.keyword().into(),
    }
}
