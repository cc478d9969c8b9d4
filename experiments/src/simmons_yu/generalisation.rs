//! Section 3.3: trains on one or two of three texts, and measures accuracy on held-out texts.

use anyhow::{Context, Result};
use treewright_parser::{SimmonsYuNetwork, Temperature};
use treewright_syntax::{Action, Format, Sentence};
use treewright_transition::{Derivation, RuleTarget, Task};

use crate::files::{find_public_data, read_text};
use crate::simmons_yu::dataset::{Dataset, PARSER_CONFIG};
use crate::simmons_yu::seeds::run_with_ten_seeds;
use crate::simmons_yu::training::{Schedule, compute_exact_match_rate, train_network};
use crate::statistics::{compute_success_rate, format_mean_percentage};
use crate::table::Table;

/// A division of the three texts, by index, into a training set and a test set.
struct Split {
    train_indices: &'static [usize],
    test_indices: &'static [usize],
    paper_accuracy: &'static str,
}

const SPLITS: [Split; 3] = [
    Split { train_indices: &[0], test_indices: &[1], paper_accuracy: "28.8%" },
    Split { train_indices: &[0, 1], test_indices: &[2], paper_accuracy: "41%" },
    Split { train_indices: &[2], test_indices: &[0, 1], paper_accuracy: "36%" },
];

/// The number of rules in each of the paper's three texts.
const PAPER_RULE_COUNTS: [usize; 3] = [250, 302, 460];

const MAX_SAMPLING_ATTEMPTS: usize = 100;

/// The number of values that [`compute_accuracies`] returns.
const METRIC_COUNT: usize = 5;

/// Returns the held-out accuracies on the texts of `corpora/simmons-yu`.
pub fn evaluate_bundled_texts() -> Result<Table> {
    let names = ["hepatitis", "measles", "news"];
    let datasets: Vec<Dataset> =
        names.iter().map(|&name| Dataset::load_bundled_texts(&[name])).collect::<Result<_>>()?;
    let caption = "The texts of corpora/simmons-yu. Means over ten seeds.";
    evaluate_splits(caption, names, |_| Ok(datasets.clone()))
}

/// Returns the held-out accuracies on random excerpts of CRAFT's test articles.
pub fn evaluate_craft_excerpts() -> Result<Table> {
    let mut paths = Vec::new();
    for entry in find_public_data("craft/test")?.read_dir()? {
        paths.push(entry?.path());
    }
    paths.sort();
    let mut articles = Vec::new();
    for path in paths {
        articles.push(Dataset::from_text(Format::Brackets, &read_text(&path)?));
    }
    let caption = format!(
        "Excerpts A, B and C of about {PAPER_RULE_COUNTS:?} rules, from three of CRAFT's test \
         articles, without unary phrases. Means over ten draws."
    );
    evaluate_splits(&caption, ["A", "B", "C"], |seed| sample_three_excerpts(&articles, seed))
}

/// Returns a table with the mean accuracies of each of [`SPLITS`]. `create_datasets` returns the
/// three texts for a seed, and `names` labels them.
fn evaluate_splits(
    caption: &str,
    names: [&str; 3],
    create_datasets: impl Fn(u64) -> Result<Vec<Dataset>> + Sync,
) -> Result<Table> {
    let mut table = Table::new(
        caption,
        &[
            "Trained → tested",
            "Paper",
            "Preset, all 7 outputs",
            "Preset, action",
            "Default, action",
            "Always shift",
            "Seen in training",
        ],
    );
    let join_names = |indices: &[usize]| {
        indices.iter().map(|&index| names[index]).collect::<Vec<_>>().join(", ")
    };
    for Split { train_indices, test_indices, paper_accuracy } in SPLITS {
        let results = run_with_ten_seeds(|seed| {
            let datasets = create_datasets(seed)?;
            let [train_set, test_set] = [train_indices, test_indices].map(|indices| {
                Dataset::from_datasets(indices.iter().map(|&index| &datasets[index]))
            });
            compute_accuracies(&train_set, &test_set, &Dataset::from_datasets(&datasets), seed)
        })?;
        let mut row = vec![
            format!("{} → {}", join_names(train_indices), join_names(test_indices)),
            paper_accuracy.into(),
        ];
        for column in 0..METRIC_COUNT {
            row.push(format_mean_percentage(results.iter().map(|accuracies| accuracies[column])));
        }
        table.add_row(row);
    }
    Ok(table)
}

/// Trains the preset and the default network on `train_set`, and returns the accuracies on the
/// rules of `test_set` in column order. `symbol_source` provides the preset's codebook.
fn compute_accuracies(
    train_set: &Dataset,
    test_set: &Dataset,
    symbol_source: &Dataset,
    seed: u64,
) -> Result<[f64; METRIC_COUNT]> {
    let encoding = train_set.build_encoding(symbol_source)?;
    let train_rules = train_set.collect_distinct_rules();
    let test_rules = test_set.collect_rules();
    let mut preset = SimmonsYuNetwork::new(encoding.clone(), train_rules.len(), seed);
    let train_patterns = encoding.encode_rules(&train_rules);
    train_network(&mut preset.network, &train_patterns, Schedule::DescendingEpsilon, seed)?;
    let (default_model, _) = train_set.train_model(Task::Action, None, seed)?;
    Ok([
        compute_exact_match_rate(&preset.network, &encoding.encode_rules(&test_rules)),
        compute_success_rate(test_rules.iter().map(|(window, action)| {
            is_most_probable(*action, &preset.compute_probabilities(window))
        })),
        compute_success_rate(test_rules.iter().map(|(window, action)| {
            let probabilities =
                default_model.rank_targets(Task::Action, window, Temperature::Normal);
            is_most_probable(*action, &probabilities)
        })),
        compute_success_rate(test_rules.iter().map(|&(_, action)| action == Action::Shift)),
        compute_success_rate(test_rules.iter().map(|rule| train_rules.contains(rule))),
    ])
}

fn is_most_probable(action: Action, probabilities: &[(RuleTarget, f32)]) -> bool {
    let best = probabilities.iter().max_by(|(_, left), (_, right)| left.total_cmp(right));
    best.is_some_and(|(target, _)| *target == RuleTarget::Action(action))
}

/// Samples an excerpt for each of [`PAPER_RULE_COUNTS`] from distinct `articles`, such that 6-bit
/// codes cover the symbols of all three.
fn sample_three_excerpts(articles: &[Dataset], seed: u64) -> Result<Vec<Dataset>> {
    let mut rng = fastrand::Rng::with_seed(seed);
    (0..MAX_SAMPLING_ATTEMPTS)
        .filter_map(|_| {
            rng.choose_multiple(articles, PAPER_RULE_COUNTS.len())
                .into_iter()
                .zip(PAPER_RULE_COUNTS)
                .map(|(article, rule_count)| sample_excerpt(article, rule_count, &mut rng))
                .collect::<Option<Vec<_>>>()
        })
        .find(|excerpts| Dataset::from_datasets(excerpts).build_codebook().is_ok())
        .context("found no three excerpts that 6-bit codes can hold")
}

/// Returns consecutive sentences from a random position in `article`, with a rule count as close as
/// possible to `target_rule_count`, or `None` if it differs by more than 10%. Unary actions are
/// removed, because every reduction in the paper joins two items.
fn sample_excerpt(
    article: &Dataset,
    target_rule_count: usize,
    rng: &mut fastrand::Rng,
) -> Option<Dataset> {
    let sentences: Vec<&Sentence> = article.iter_sentences().collect();
    let start_index = rng.choice(0..sentences.len())?;
    let mut selected = Vec::new();
    let mut rule_count = 0;
    for sentence in &sentences[start_index..] {
        // Each word yields two rules. A sentence is included if its midpoint is below the target.
        rule_count += 2 * sentence.words.len();
        if rule_count >= target_rule_count + sentence.words.len() {
            break;
        }
        let derivation = Derivation::from_sentence(PARSER_CONFIG, sentence);
        let actions = derivation.actions().filter(|action| !matches!(action, Action::Unary(_)));
        selected.push((&sentence.words[..], actions.collect()));
    }
    let excerpt = Dataset::from_sentences(selected);
    let deviation = excerpt.collect_rules().len().abs_diff(target_rule_count);
    (deviation <= target_rule_count / 10).then_some(excerpt)
}
