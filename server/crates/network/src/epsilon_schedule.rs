//! The descending-epsilon training schedule of Yu and Simmons (1990).

use treewright_base::Cancelled;

/// The error tolerances that training must meet, in order.
pub const EPSILON_LEVELS: [f32; 6] = [0.5, 0.4, 0.3, 0.2, 0.1, 0.05];

/// Trains a network on a set of patterns, under the control of an [`EpsilonSchedule`].
pub trait Optimizer {
    /// Returns each pattern's maximum absolute output error, computed with the current weights and
    /// the same arithmetic as inference.
    fn compute_errors(&mut self) -> Result<&[f32], Cancelled>;

    /// Back-propagates the errors of at least `epsilon`. Returns the number of epochs run.
    fn train_round(&mut self, epsilon: f32) -> Result<usize, Cancelled>;

    /// Returns the number of rounds at one level after which the network's capacity counts as
    /// insufficient.
    fn max_rounds(&self) -> usize;

    /// Adds a unit for each pattern whose error is at least `epsilon`. Returns false if the network
    /// cannot meet `epsilon` that way.
    fn add_exception_units(&mut self, epsilon: f32) -> bool;
}

/// The state of an [`EpsilonSchedule`] after a round.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoundStatus {
    /// The current level needs more rounds.
    InProgress,
    /// Every pattern was verified within a new level, and lower levels remain.
    LevelMet,
    /// Every pattern was verified within the last level.
    Done,
    /// The current level cannot be met, even with exception units.
    Stalled,
}

/// One training run through [`EPSILON_LEVELS`]. The caller runs one round at a time, so that it can
/// report progress, use the weights or stop between rounds.
#[derive(Clone, Debug, Default)]
pub struct EpsilonSchedule {
    met_level_count: usize,
    rounds_at_level: usize,
    epoch_count: usize,
}

impl EpsilonSchedule {
    /// Runs one round of `optimizer` unless its weights already meet the current level, and then
    /// verifies every pattern.
    pub fn run_round(&mut self, optimizer: &mut impl Optimizer) -> Result<RoundStatus, Cancelled> {
        let Some(&epsilon) = EPSILON_LEVELS.get(self.met_level_count) else {
            return Ok(RoundStatus::Done);
        };
        if count_met_levels(optimizer.compute_errors()?) <= self.met_level_count {
            if self.rounds_at_level < optimizer.max_rounds() {
                self.epoch_count += optimizer.train_round(epsilon)?;
                self.rounds_at_level += 1;
            } else if !optimizer.add_exception_units(epsilon) {
                return Ok(RoundStatus::Stalled);
            }
        }
        let met_level_count = count_met_levels(optimizer.compute_errors()?);
        if met_level_count <= self.met_level_count {
            return Ok(RoundStatus::InProgress);
        }
        self.met_level_count = met_level_count;
        self.rounds_at_level = 0;
        if met_level_count == EPSILON_LEVELS.len() {
            Ok(RoundStatus::Done)
        } else {
            Ok(RoundStatus::LevelMet)
        }
    }

    /// Runs rounds of `optimizer` until one returns [`RoundStatus::Done`] or
    /// [`RoundStatus::Stalled`], and returns that status.
    pub fn run_to_completion(
        &mut self,
        optimizer: &mut impl Optimizer,
    ) -> Result<RoundStatus, Cancelled> {
        loop {
            let status = self.run_round(optimizer)?;
            if matches!(status, RoundStatus::Done | RoundStatus::Stalled) {
                return Ok(status);
            }
        }
    }

    /// Returns the lowest level that has been met, if any.
    pub fn epsilon(&self) -> Option<f32> {
        EPSILON_LEVELS[..self.met_level_count].last().copied()
    }

    /// Returns the number of epochs run so far.
    pub fn epoch_count(&self) -> usize {
        self.epoch_count
    }
}

/// Returns the number of levels that all `errors` are below. NaN is below no level.
fn count_met_levels(errors: &[f32]) -> usize {
    let max_error = errors.iter().map(|error| error.abs()).max_by(f32::total_cmp).unwrap_or(0.0);
    EPSILON_LEVELS.iter().take_while(|&&level| max_error < level).count()
}
