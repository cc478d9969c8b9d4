//! Section 3.2: compares descending epsilon with plain back-propagation, and measures the effect of
//! one contradiction.

use anyhow::{Context, Result};
use treewright_parser::{ActionRule, SimmonsYuNetwork};
use treewright_syntax::Action;

use crate::files::resolve_repository_path;
use crate::simmons_yu::dataset::Dataset;
use crate::simmons_yu::plot::render_training_curves;
use crate::simmons_yu::seeds::run_with_ten_seeds;
use crate::simmons_yu::training::{
    MAX_EPSILON, MIN_EPSILON, Schedule, TrainingHistory, format_convergence, train_network,
};
use crate::statistics::format_mean_percentage;
use crate::table::Table;

const PLOT_PATH: &str = "docs/images/training-curves.svg";

/// Returns the convergence of each schedule, and writes the training curves to [`PLOT_PATH`].
pub fn compare_schedules() -> Result<Table> {
    let dataset = Dataset::load_bundled_texts(&["hepatitis", "measles"])?;
    let encoding = dataset.build_encoding(&dataset)?;
    let rules = dataset.collect_distinct_rules();
    let mut table = Table::new(
        format!(
            "The {} distinct rules of the two disease texts. Each of ten seeds gives all three the \
             same first weights. The curves are in {PLOT_PATH}.",
            rules.len()
        ),
        &["Training", "Paper", "Correct at the end", "Runs and epochs to 100%", "To ε = 0.05"],
    );
    let mut series = Vec::new();
    for (name, paper_result, schedule, contradiction_count) in [
        ("Descending epsilon", "100%, in 380 epochs", Schedule::DescendingEpsilon, 0),
        ("Plain back-propagation", "98% after 2,000", Schedule::Plain { epoch_count: 2000 }, 0),
        ("Descending epsilon, one contradiction", "–", Schedule::DescendingEpsilon, 1),
    ] {
        let histories = run_with_ten_seeds(|seed| {
            let mut preset = SimmonsYuNetwork::new(encoding.clone(), rules.len(), seed);
            let training_rules = add_contradictions(&rules, contradiction_count, seed);
            let patterns = encoding.encode_rules(&training_rules);
            train_network(&mut preset.network, &patterns, schedule, seed)
        })?;
        table.add_row([
            name.into(),
            paper_result.into(),
            format_mean_percentage(histories.iter().map(TrainingHistory::final_accuracy)),
            format_convergence(&histories, MAX_EPSILON),
            format_convergence(&histories, MIN_EPSILON),
        ]);
        series.push((name, histories));
    }
    std::fs::write(resolve_repository_path(PLOT_PATH), render_training_curves(&series)?)
        .with_context(|| format!("cannot write {PLOT_PATH}"))?;
    Ok(table)
}

/// Returns `rules` followed by a shift rule for the windows of `count` reductions sampled with
/// `seed`.
fn add_contradictions(rules: &[ActionRule], count: usize, seed: u64) -> Vec<ActionRule> {
    let reductions: Vec<_> = rules.iter().filter(|(_, action)| action.label().is_some()).collect();
    let mut extended_rules = rules.to_vec();
    for (window, _) in fastrand::Rng::with_seed(seed).choose_multiple(&reductions, count) {
        extended_rules.push((window.clone(), Action::Shift));
    }
    extended_rules
}
