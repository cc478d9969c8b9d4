//! Section 5.1: predicts a word's sense from the ten surrounding words.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::{Context, Result};
use treewright_base::Symbol;
use treewright_parser::Model;
use treewright_syntax::Word;
use treewright_transition::Task;

use crate::files::{find_public_data, read_text};
use crate::simmons_yu::dataset::Dataset;
use crate::simmons_yu::seeds::run_with_ten_seeds;
use crate::statistics::{compute_success_rate, format_mean_percentage};
use crate::table::Table;

/// A sentence in which the word at `target_index` is annotated with a sense.
struct SenseInstance {
    words: Vec<Word>,
    target_index: usize,
}

/// Returns the training, held-out and baseline accuracies over ten random splits of STREUSLE.
pub fn evaluate_senses() -> Result<Table> {
    let text = read_text(&find_public_data("senses/prepositions.tsv")?)?;
    let mut instances = Vec::new();
    for row in text.lines().skip(1) {
        let instance = SenseInstance::from_tsv_row(row);
        instances.push(instance.with_context(|| format!("cannot read the row `{row}`"))?);
    }
    let results = run_with_ten_seeds(|seed| compute_accuracies(&instances, seed))?;
    let mut table = Table::new(
        format!(
            "{} uses of STREUSLE's prepositions and possessives, two thirds for training. Means over \
             ten splits. The paper had 300 uses of \"light\", with six senses.",
            instances.len()
        ),
        &["Uses", "Paper", "Ours"],
    );
    let rows = [
        ("Trained", "99%"),
        ("Held out", "70%"),
        ("Held out, by each word's most frequent sense", "–"),
    ];
    for (index, (name, paper_accuracy)) in rows.into_iter().enumerate() {
        let accuracy = format_mean_percentage(results.iter().map(|accuracies| accuracies[index]));
        table.add_row([name, paper_accuracy, &accuracy]);
    }
    Ok(table)
}

/// Trains on two thirds of `instances`, sampled with `seed`. Returns the training accuracy, the
/// held-out accuracy, and the held-out accuracy of the most-frequent-sense baseline.
fn compute_accuracies(instances: &[SenseInstance], seed: u64) -> Result<[f64; 3]> {
    let mut shuffled: Vec<&SenseInstance> = instances.iter().collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut shuffled);
    let (train_set, test_set) = shuffled.split_at(2 * instances.len() / 3);
    let dataset =
        Dataset::from_sentences(train_set.iter().map(|instance| (&instance.words[..], Vec::new())));
    let (model, _) = dataset.train_model(Task::Sense, None, seed)?;
    Ok([
        compute_success_rate(train_set.iter().map(|instance| instance.is_predicted_by(&model))),
        compute_success_rate(test_set.iter().map(|instance| instance.is_predicted_by(&model))),
        compute_success_rate(
            test_set.iter().map(|instance| instance.has_most_frequent_sense(train_set)),
        ),
    ])
}

impl SenseInstance {
    /// Parses `row`, whose columns after the first are the sense, the one-based position of the
    /// target word, the forms and the classes.
    fn from_tsv_row(row: &str) -> Option<Self> {
        let [_, sense, position, forms, classes] = row.split('\t').collect::<Vec<_>>()[..] else {
            return None;
        };
        let mut words: Vec<Word> = forms
            .split(' ')
            .zip(classes.split(' '))
            .map(|(form, class)| Word::new(form, Some(class)))
            .collect();
        let target_index = position.parse::<usize>().ok()?.checked_sub(1)?;
        words.get_mut(target_index)?.sense = Some(sense.into());
        Some(Self { words, target_index })
    }

    /// Returns the lowercase form of the target word.
    fn target_form(&self) -> Symbol {
        self.words[self.target_index].form.features().lowercase
    }

    fn gold_sense(&self) -> Option<Symbol> {
        self.words[self.target_index].sense
    }

    /// Returns whether `model` predicts the gold sense.
    fn is_predicted_by(&self, model: &Model) -> bool {
        let mut words = self.words.clone();
        words[self.target_index].sense = None;
        let (tagged_words, _) = model.tag_words(&words);
        tagged_words[self.target_index].sense == self.gold_sense()
    }

    /// Returns whether the gold sense is the target word's most frequent sense in `train_set`.
    fn has_most_frequent_sense(&self, train_set: &[&Self]) -> bool {
        let mut sense_counts: BTreeMap<_, usize> = BTreeMap::new();
        for instance in train_set {
            if instance.target_form() == self.target_form() {
                *sense_counts.entry(instance.gold_sense()).or_default() += 1;
            }
        }
        // Unlike `max_by_key`, this returns the first of several equally frequent senses.
        let most_frequent = sense_counts.into_iter().min_by_key(|&(_, count)| Reverse(count));
        most_frequent.is_some_and(|(sense, _)| sense == self.gold_sense())
    }
}
