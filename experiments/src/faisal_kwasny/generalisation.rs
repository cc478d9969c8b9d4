//! Evaluates the networks on ungrammatical and lexically ambiguous sentences.

use anyhow::{Result, bail};
use treewright_deterministic::DeterministicModel;
use treewright_syntax::{Word, read_plain_text};

use crate::faisal_kwasny::training::{SEED_COUNT, read_grammar_file, train_models};
use crate::table::Table;

/// A sentence that the templates do not cover.
struct TestCase {
    words: Vec<Word>,
    /// A similar sentence that is grammatical and unambiguous.
    control_words: Vec<Word>,
    /// The expected tree of `words`, in Penn Treebank brackets.
    expected_tree: String,
}

/// Returns how many test sentences get their expected tree, and how many of those also get a lower
/// strength than their control sentence.
pub fn evaluate_generalisation() -> Result<Table> {
    let caption = format!(
        "How many sentences get their intended tree, and how many of those are also weaker than \
         their control sentences: with seed 1, which is the default, and the mean and range of \
         {SEED_COUNT} seeds."
    );
    let headings = [
        "Grammar",
        "Sentences",
        "Templates alone fail",
        "Intended tree",
        "All seeds",
        "And weaker",
        "All seeds",
    ];
    let mut table = Table::new(caption, &headings);
    for grammar_name in ["medium", "large"] {
        let models: Vec<DeterministicModel> =
            train_models(grammar_name)?.into_iter().map(|(model, _)| model).collect();
        let grammar = models[0].grammar();
        for category in ["ungrammatical", "ambiguous"] {
            let cases = load_test_cases(grammar_name, category)?;
            let symbolic_failure_count = cases
                .iter()
                .filter(|case| grammar.parse_symbolically(&case.words).failure.is_some())
                .count();
            let mut row = vec![
                grammar_name.into(),
                format!("{} {category}", cases.len()),
                symbolic_failure_count.to_string(),
            ];
            for is_success in
                [TestCase::has_expected_tree, TestCase::has_expected_tree_and_is_weaker]
            {
                let success_counts: Vec<usize> = models
                    .iter()
                    .map(|model| cases.iter().filter(|case| is_success(case, model)).count())
                    .collect();
                row.extend(format_success_counts(&success_counts, cases.len()));
            }
            table.add_row(row);
        }
    }
    Ok(table)
}

impl TestCase {
    fn has_expected_tree(&self, model: &DeterministicModel) -> bool {
        let parse = model.parse(&self.words);
        parse.failure.is_none() && parse.structure.to_brackets() == self.expected_tree
    }

    /// Returns whether `model` builds the expected tree with a lower strength than the control's.
    fn has_expected_tree_and_is_weaker(&self, model: &DeterministicModel) -> bool {
        self.has_expected_tree(model)
            && model.parse(&self.words).strength() < model.parse(&self.control_words).strength()
    }
}

/// Reads `{category}.tsv` in the directory of the grammar `grammar_name`.
fn load_test_cases(grammar_name: &str, category: &str) -> Result<Vec<TestCase>> {
    let file_name = format!("{category}.tsv");
    let mut cases = Vec::new();
    for row in read_grammar_file(grammar_name, &file_name)?.lines().skip(1) {
        let [sentence, control, tree] = row.split('\t').collect::<Vec<_>>()[..] else {
            bail!("a row of {file_name} does not have three columns: {row}");
        };
        cases.push(TestCase {
            words: read_plain_text(sentence).concat(),
            control_words: read_plain_text(control).concat(),
            expected_tree: tree.into(),
        });
    }
    Ok(cases)
}

/// Returns two table cells: the first of `counts`, and the mean and range of all of them. Each
/// includes its percentage of `case_count`.
fn format_success_counts(counts: &[usize], case_count: usize) -> [String; 2] {
    let to_percentage = |count: f64| 100.0 * count / case_count as f64;
    let mean = counts.iter().sum::<usize>() as f64 / counts.len() as f64;
    let min = counts.iter().min().unwrap_or(&0);
    let max = counts.iter().max().unwrap_or(&0);
    [
        format!("{} = {:.0}%", counts[0], to_percentage(counts[0] as f64)),
        format!("{mean:.1} = {:.0}% ({min}–{max})", to_percentage(mean)),
    ]
}
