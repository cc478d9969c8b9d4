//! The training set of a sparse network.

use hashbrown::HashTable;

use super::unit_id::{InputId, OutputId};

/// One input to a sparse network.
#[derive(Clone, Copy, Debug)]
pub struct Pattern<'a> {
    /// The active input units.
    pub inputs: &'a [InputId],
    /// A hash that identifies the pattern, even among patterns with the same `inputs`.
    pub key: u64,
}

/// A set of patterns with distinct keys and equal numbers of inputs, each with its target output.
#[derive(Clone, Debug, Default)]
pub struct Patterns {
    width: usize,
    /// The concatenated inputs, `width` for each pattern.
    inputs: Vec<InputId>,
    keys: Vec<u64>,
    targets: Vec<OutputId>,
    /// Whether each pattern has been pretrained with its current target.
    is_pretrained: Vec<bool>,
    /// The pattern indices, hashed by key.
    index_by_key: HashTable<u32>,
    /// For each input unit, the number of patterns in which it is active.
    input_counts: Vec<u32>,
}

impl Patterns {
    /// Returns the number of patterns.
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// Returns whether there are no patterns.
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// Returns the pattern at `index` and its target.
    #[inline]
    pub fn get(&self, index: usize) -> (Pattern<'_>, OutputId) {
        let inputs = &self.inputs[index * self.width..][..self.width];
        (Pattern { inputs, key: self.keys[index] }, self.targets[index])
    }

    /// Returns the index of the pattern with `key`, if there is one.
    #[inline]
    pub fn find_index(&self, key: u64) -> Option<usize> {
        self.index_by_key
            .find(key, |&index| self.keys[index as usize] == key)
            .map(|&index| index as usize)
    }

    /// Appends `pattern`, whose key must be new. `is_pretrained` states that the current weights
    /// were already trained on it with `target`.
    pub fn push(&mut self, pattern: Pattern<'_>, target: OutputId, is_pretrained: bool) {
        let unit_count = pattern.inputs.iter().map(|input| input.index() + 1).max().unwrap_or(0);
        self.input_counts.resize(unit_count.max(self.input_counts.len()), 0);
        for input in pattern.inputs {
            self.input_counts[input.index()] += 1;
        }
        let new_index = self.len() as u32;
        self.index_by_key.insert_unique(pattern.key, new_index, |&index| self.keys[index as usize]);
        self.is_pretrained.push(is_pretrained);
        self.width = pattern.inputs.len();
        self.inputs.extend_from_slice(pattern.inputs);
        self.keys.push(pattern.key);
        self.targets.push(target);
    }

    /// Sets the target of the pattern at `index`. A different `target` requires pretraining again.
    pub fn set_target(&mut self, index: usize, target: OutputId) {
        if self.targets[index] != target {
            self.targets[index] = target;
            self.is_pretrained[index] = false;
        }
    }

    /// Removes the pattern at `index`, and moves the last pattern to that index.
    pub fn swap_remove(&mut self, index: usize) {
        let last_index = self.len() - 1;
        if let Ok(entry) =
            self.index_by_key.find_entry(self.keys[index], |&stored| stored as usize == index)
        {
            entry.remove();
        }
        if let Some(moved_index) = self
            .index_by_key
            .find_mut(self.keys[last_index], |&stored| stored as usize == last_index)
        {
            *moved_index = index as u32;
        }
        for input in &self.inputs[index * self.width..][..self.width] {
            self.input_counts[input.index()] -= 1;
        }
        self.inputs.copy_within(last_index * self.width.., index * self.width);
        self.inputs.truncate(last_index * self.width);
        self.keys.swap_remove(index);
        self.targets.swap_remove(index);
        self.is_pretrained.swap_remove(index);
    }

    /// Returns the number of inputs in each pattern.
    pub(super) fn width(&self) -> usize {
        self.width
    }

    /// Yields, for each input unit, the number of patterns in which it is active. The iterator is
    /// infinite.
    pub(super) fn iter_input_counts(&self) -> impl Iterator<Item = u32> {
        self.input_counts.iter().copied().chain(std::iter::repeat(0))
    }

    /// Yields, for each input unit, a value from 0 for a frequent input to 1 for an unseen one. The
    /// iterator is infinite.
    pub(super) fn iter_input_rarities(&self) -> impl Iterator<Item = f32> {
        let midpoint_count = (self.len() as f32 / 100.0).min(500.0);
        self.iter_input_counts().map(move |count| midpoint_count / (midpoint_count + count as f32))
    }

    /// Returns the indices of the patterns that have not been pretrained with their current
    /// targets.
    pub(super) fn collect_new_indices(&self) -> Vec<u32> {
        (0..self.len() as u32).filter(|&index| !self.is_pretrained[index as usize]).collect()
    }

    pub(super) fn mark_all_pretrained(&mut self) {
        self.is_pretrained.fill(true);
    }
}
