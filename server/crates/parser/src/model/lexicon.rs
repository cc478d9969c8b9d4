//! The labels that a corpus has for each word. One network ranks the labels of all words, and the
//! lexicon restricts or extends that ranking for the word in question.

use rustc_hash::FxHashMap;
use treewright_base::Symbol;
use treewright_transition::LexiconEntry;

use crate::model::schema::{LabelCountSchema, LexiconSchema};

/// The count of each pair of class and label, for each lowercase form.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lexicon {
    counts_by_form: FxHashMap<Symbol, Vec<LabelCountSchema>>,
}

impl Lexicon {
    pub fn from_schema(schema: LexiconSchema) -> Self {
        Self { counts_by_form: schema.into_iter().collect() }
    }

    pub fn to_schema(&self) -> LexiconSchema {
        self.counts_by_form.clone().into_iter().collect()
    }

    /// Adds `delta`, which is 1 or -1, to the count of `entry`.
    pub fn update_count(&mut self, entry: LexiconEntry, delta: i32) {
        let LexiconEntry { form, class, label } = entry;
        let form = form.features().lowercase;
        let counts = self.counts_by_form.entry(form).or_default();
        match counts.iter_mut().find(|count| count.class == class && count.label == label) {
            Some(count) => count.count += delta,
            None => {
                // Most forms have one label.
                counts.reserve_exact(1);
                counts.push(LabelCountSchema { class, label, count: delta });
            }
        }
        counts.retain(|count| count.count > 0);
        if counts.is_empty() {
            self.counts_by_form.remove(&form);
        }
    }

    /// Iterates over the labels that occur with `form` and `class`, with their counts.
    pub fn iter_labels(&self, form: Symbol, class: Symbol) -> impl Iterator<Item = (Symbol, i32)> {
        let counts = self.counts_by_form.get(&form.features().lowercase).into_iter().flatten();
        counts.filter(move |count| count.class == class).map(|count| (count.label, count.count))
    }

    /// Iterates over the lowercase forms, in unspecified order.
    pub fn iter_forms(&self) -> impl Iterator<Item = Symbol> {
        self.counts_by_form.keys().copied()
    }
}
