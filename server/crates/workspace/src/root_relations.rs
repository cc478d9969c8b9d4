//! Counts the DEPREL values of a CoNLL-U corpus's roots, such as `root` or `ROOT`.

use std::collections::BTreeMap;

use treewright_base::{Symbol, normalize_text};
use treewright_syntax::Block;

/// The number of sentences whose root has each relation.
#[derive(Debug, Default)]
pub struct RootRelationCounts(BTreeMap<Symbol, isize>);

impl RootRelationCounts {
    /// Returns the most frequent root relation, or `root` if no sentence has a root.
    pub fn get_most_frequent(&self) -> Symbol {
        let most_frequent = self.0.iter().max_by_key(|(_, count)| **count);
        most_frequent.map_or_else(|| Symbol::new("root"), |(relation, _)| *relation)
    }

    /// Returns whether `relation` is the most frequent root relation, or `root` in any letter case.
    pub fn is_root_relation(&self, relation: &str) -> bool {
        relation.eq_ignore_ascii_case("root")
            || normalize_text(relation) == self.get_most_frequent().as_str()
    }

    /// Adds `delta` to the count of the root relation of `block`, if it has one.
    pub(crate) fn update_count(&mut self, block: &Block, delta: isize) {
        let Some(relation) = block.find_root_relation() else { return };
        let count = self.0.entry(relation).or_default();
        *count += delta;
        if *count == 0 {
            self.0.remove(&relation);
        }
    }
}
