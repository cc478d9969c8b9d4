//! The frequency of each target at one window.

use std::cmp::Reverse;

use smallvec::SmallVec;

use crate::rule::RuleTarget;

/// The targets of one window with their counts, most frequent first. Ties are in the order of
/// [`RuleTarget`], so the histogram is independent of the order of insertion.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TargetHistogram(SmallVec<[(RuleTarget, u32); 1]>);

impl TargetHistogram {
    /// Creates a histogram in which only `target` occurs, `count` times.
    pub fn from_count(target: RuleTarget, count: u32) -> Self {
        Self([(target, count)].into())
    }

    /// Increments the count of `target`.
    pub fn add(&mut self, target: RuleTarget) {
        match self.0.iter_mut().find(|(entry_target, _)| *entry_target == target) {
            Some((_, count)) => *count += 1,
            None => self.0.push((target, 1)),
        }
        self.sort_entries();
    }

    /// Decrements the count of `target`, and removes its entry at zero.
    pub fn remove(&mut self, target: RuleTarget) {
        self.0.retain(|(entry_target, count)| {
            if *entry_target == target {
                *count -= 1;
            }
            *count > 0
        });
        self.sort_entries();
    }

    /// Returns each target with its count. Training uses the first target.
    pub fn counts(&self) -> &[(RuleTarget, u32)] {
        &self.0
    }

    /// Returns the count of `target`.
    pub fn get_count(&self, target: RuleTarget) -> u32 {
        let entry = self.0.iter().find(|(entry_target, _)| *entry_target == target);
        entry.map_or(0, |&(_, count)| count)
    }

    /// Returns the number of occurrences of the window.
    pub fn total(&self) -> u32 {
        self.0.iter().map(|&(_, count)| count).sum()
    }

    /// Returns the largest count, which is the most occurrences that a network can predict
    /// correctly.
    pub fn max_count(&self) -> u32 {
        self.0.first().map_or(0, |&(_, count)| count)
    }

    /// Returns the number of occurrences whose target is not the first of [`counts`](Self::counts).
    pub fn minority_count(&self) -> u32 {
        self.total() - self.max_count()
    }

    /// Returns whether the window has two or more different targets.
    pub fn is_contradictory(&self) -> bool {
        self.0.len() > 1
    }

    /// Returns the most frequent target; `None` if there is a tie or no target.
    pub fn majority(&self) -> Option<RuleTarget> {
        match self.0[..] {
            [(_, first_count), (_, second_count), ..] if first_count == second_count => None,
            _ => self.0.first().map(|&(target, _)| target),
        }
    }

    fn sort_entries(&mut self) {
        self.0.sort_unstable_by_key(|&(target, count)| (Reverse(count), target));
    }
}
