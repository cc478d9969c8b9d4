//! Sections 3.2 and 4: trains the preset on each dataset, and parses its training sentences.

use anyhow::Result;
use treewright_parser::{Model, ParseRequest, Preset};
use treewright_transition::{Derivation, Task};

use crate::simmons_yu::dataset::{Dataset, PARSER_CONFIG};
use crate::simmons_yu::seeds::run_with_ten_seeds;
use crate::statistics::{compute_success_rate, format_mean_percentage, format_median_and_range};
use crate::table::Table;

/// Returns the epochs to convergence and the training accuracy for each of the paper's datasets.
pub fn measure_convergence() -> Result<Table> {
    let mut table = Table::new(
        "`train --preset 1990` down to ε = 0.05, over ten seeds.",
        &[
            "Texts",
            "Paper's rules",
            "Paper's epochs",
            "Rules",
            "Layers",
            "Epochs",
            "Correct",
            "Parse back",
        ],
    );
    for (names, paper_rule_count, paper_epoch_count) in [
        (&["hepatitis", "measles"][..], "552", "380"),
        (&["news"], "460", "300"),
        (&["hepatitis", "measles", "news"], "1012", "725"),
    ] {
        let dataset = Dataset::load_bundled_texts(names)?;
        let runs = run_with_ten_seeds(|seed| {
            dataset.train_model(Task::Action, Some(Preset::SimmonsYu), seed)
        })?;
        let (first_model, _) = &runs[0];
        let rule_count = dataset.collect_rules().len();
        let rule_accuracies =
            runs.iter().map(|(_, progress)| progress.correct_count as f64 / rule_count as f64);
        let tree_accuracies = runs.iter().map(|(model, _)| compute_tree_accuracy(model, &dataset));
        table.add_row([
            names.join(", "),
            paper_rule_count.into(),
            paper_epoch_count.into(),
            rule_count.to_string(),
            format!("{:?}", first_model.get_layer_sizes(Task::Action)),
            format_median_and_range(runs.iter().map(|(_, progress)| progress.epoch_count)),
            format_mean_percentage(rule_accuracies),
            format_mean_percentage(tree_accuracies),
        ]);
    }
    Ok(table)
}

/// Returns the fraction of the sentences of `dataset` that `model` parses to their annotated tree.
fn compute_tree_accuracy(model: &Model, dataset: &Dataset) -> f64 {
    compute_success_rate(dataset.iter_sentences().map(|sentence| {
        let tree = model.parse(&ParseRequest::new(&sentence.words)).map(|parse| parse.tree);
        tree == Some(Derivation::build_annotated_tree(PARSER_CONFIG, sentence))
    }))
}
