//! Trains each grammar, and compares the network's parses of generated sentences with the symbolic
//! parses.

use anyhow::{Result, ensure};
use treewright_deterministic::{DeterministicModel, Structure};
use treewright_syntax::{Word, read_plain_text};

use crate::faisal_kwasny::generator::{
    LARGE_RULES, MEDIUM_RULES, ProductionRules, SMALL_RULES, generate_sentences,
};
use crate::faisal_kwasny::training::{SEED_COUNT, train_models};
use crate::statistics::format_median_and_range;
use crate::table::Table;

/// A bundled grammar, with the paper's figures for its counterpart.
struct GrammarCase {
    name: &'static str,
    /// Generates the test sentences.
    production_rules: ProductionRules,
    paper_template_count: usize,
    paper_layer_sizes: &'static str,
    paper_presentation_count: usize,
}

const CASES: [GrammarCase; 3] = [
    GrammarCase {
        name: "small",
        production_rules: SMALL_RULES,
        paper_template_count: 13,
        paper_layer_sizes: "44-15-5",
        paper_presentation_count: 200_000,
    },
    GrammarCase {
        name: "medium",
        production_rules: MEDIUM_RULES,
        paper_template_count: 22,
        paper_layer_sizes: "35-20-20",
        paper_presentation_count: 500_000,
    },
    GrammarCase {
        name: "large",
        production_rules: LARGE_RULES,
        paper_template_count: 73,
        paper_layer_sizes: "66-40-40",
        paper_presentation_count: 1_000_000,
    },
];

const SENTENCE_COUNT: usize = 1_000;
const GENERATOR_SEED: u64 = 1;

/// Returns the size, the training length and the accuracy of each grammar's network.
pub fn measure_convergence() -> Result<Table> {
    let caption = format!(
        "Each grammar's network, and its trees for {SENTENCE_COUNT} generated sentences against \
         those of the templates alone. Medians and ranges of {SEED_COUNT} seeds; the paper's \
         figures in brackets."
    );
    let headings = [
        "Grammar",
        "Templates",
        "Layers",
        "Presentations",
        "Until ε = 0.5",
        "Templates right",
        "Same tree",
    ];
    let mut table = Table::new(caption, &headings);
    for case in CASES {
        let name = case.name;
        let runs = train_models(name)?;
        let (first_model, first_progress) = &runs[0];
        let grammar = first_model.grammar();
        let sentences =
            generate_sentences(grammar, case.production_rules, SENTENCE_COUNT, GENERATOR_SEED)?;
        let mut expected_parses = Vec::new();
        for sentence in sentences {
            let words = read_plain_text(&sentence).concat();
            let parse = grammar.parse_symbolically(&words);
            ensure!(parse.failure.is_none(), "the {name} grammar cannot parse: {sentence}");
            expected_parses.push((words, parse.structure));
        }
        let layer_sizes = first_model.layer_sizes().map(|size| size.to_string()).join("-");
        let presentations_to_first_level: Option<Vec<usize>> =
            runs.iter().map(|(_, progress)| progress.presentations_to_first_level).collect();
        let match_counts =
            runs.iter().map(|(model, _)| count_matching_parses(model, &expected_parses));
        table.add_row([
            name.into(),
            format!("{} [{}]", grammar.counts().rules, case.paper_template_count),
            format!("{layer_sizes} [{}]", case.paper_layer_sizes),
            format!("{} [{}]", first_progress.presentations, case.paper_presentation_count),
            presentations_to_first_level
                .map_or("not with every seed".into(), format_median_and_range),
            format_median_and_range(runs.iter().map(|(_, progress)| progress.correct_count)),
            format_median_and_range(match_counts),
        ]);
    }
    Ok(table)
}

/// Returns for how many of `expected_parses` `model` finishes with the expected structure.
fn count_matching_parses(
    model: &DeterministicModel,
    expected_parses: &[(Vec<Word>, Structure)],
) -> usize {
    expected_parses
        .iter()
        .filter(|(words, expected)| {
            let parse = model.parse(words);
            parse.failure.is_none() && parse.structure == *expected
        })
        .count()
}
