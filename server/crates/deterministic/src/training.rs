//! The training loop: runs the epsilon schedule on a grammar's templates and reports progress.

use treewright_base::{CancellationToken, Cancelled};
use treewright_network::{DenseNetwork, EPSILON_LEVELS, EpsilonSchedule, Optimizer, RoundStatus};

use crate::augmentation::Augmenter;
use crate::encoding::Encoding;
use crate::grammar::TemplateGrammar;
use crate::optimizer::{EPOCHS_PER_ROUND, ROUND_COUNT, TemplateOptimizer};
use crate::template_example::TemplateExample;

const MIN_EPSILON: f32 = EPSILON_LEVELS[EPSILON_LEVELS.len() - 1];

/// The metrics of a training run, verified with an input of zero for each don't-care.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TrainingProgress {
    /// The number of templates whose action has the highest output.
    pub correct_count: usize,
    /// The lowest epsilon level that exceeds the error of every output.
    pub epsilon: Option<f64>,
    /// The number of presentations per template.
    pub epochs: usize,
    /// The total number of presentations.
    pub presentations: usize,
    /// The value of `presentations` when every output was first within the highest epsilon level.
    pub presentations_to_first_level: Option<usize>,
}

impl TrainingProgress {
    /// Returns the percentage of the run that is complete.
    pub fn percentage(&self) -> usize {
        100 * self.epochs / (ROUND_COUNT * EPOCHS_PER_ROUND)
    }
}

/// Trains a network initialized from `seed` on the templates of `grammar`, calling
/// `report_progress` after each round. Returns the network and the final progress.
pub(crate) fn train_network(
    grammar: &TemplateGrammar,
    encoding: &Encoding,
    seed: u64,
    cancellation: &CancellationToken,
    mut report_progress: impl FnMut(TrainingProgress),
) -> Result<(DenseNetwork, TrainingProgress), Cancelled> {
    let examples = &grammar.training_examples;
    let mut optimizer = TemplateOptimizer::new(grammar, encoding, seed, cancellation);
    let mut schedule = EpsilonSchedule::default();
    let mut progress = TrainingProgress::default();
    let mut status = RoundStatus::InProgress;
    while optimizer.has_remaining_rounds() {
        if status == RoundStatus::Done {
            // Verification sets don't-cares to zero, so it can pass before the network has learned
            // to ignore all of them.
            optimizer.train_round(MIN_EPSILON)?;
        } else {
            status = schedule.run_round(&mut optimizer)?;
        }
        progress.correct_count = examples
            .iter()
            .filter(|example| is_classified_correctly(example, &optimizer.network, encoding))
            .count();
        progress.epochs = optimizer.completed_rounds * EPOCHS_PER_ROUND;
        progress.presentations = progress.epochs * examples.len();
        // Training on random don't-care values can raise an error above a level already passed.
        progress.epsilon = find_lowest_epsilon(optimizer.compute_errors()?);
        if progress.epsilon.is_some() {
            progress.presentations_to_first_level.get_or_insert(progress.presentations);
        }
        report_progress(progress);
    }
    Ok((optimizer.network, progress))
}

/// Returns whether `left` and `right` agree in everything that [`train_network`] depends on.
pub(crate) fn have_same_training_input(left: &TemplateGrammar, right: &TemplateGrammar) -> bool {
    left.definition.hidden_unit_count == right.definition.hidden_unit_count
        && Encoding::from_grammar(left) == Encoding::from_grammar(right)
        && Augmenter::from_grammar(left) == Augmenter::from_grammar(right)
}

/// Returns whether `network` predicts the action of `example` for both of its training patterns.
fn is_classified_correctly(
    example: &TemplateExample,
    network: &DenseNetwork,
    encoding: &Encoding,
) -> bool {
    example.training_patterns().into_iter().all(|pattern| {
        let outputs = network.compute_outputs(encoding.encode_pattern(pattern).view());
        encoding.decode_action(&outputs).is_some_and(|(action, _)| action == example.action)
    })
}

/// Returns the lowest epsilon level that exceeds all of `errors`, rounded to two decimals.
fn find_lowest_epsilon(errors: &[f32]) -> Option<f64> {
    let level =
        EPSILON_LEVELS.into_iter().rfind(|&level| errors.iter().all(|&error| error < level))?;
    Some((f64::from(level) * 100.0).round() / 100.0)
}
