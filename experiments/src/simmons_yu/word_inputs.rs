//! Section 5.1: the 1990 network with word forms as inputs. One experiment trains it on word
//! classes, and the second on classes and parser actions jointly.

use anyhow::{Context, Result};
use ndarray::Array1;
use treewright_base::Symbol;
use treewright_network::{Activation, DenseNetwork, DensePatterns};
use treewright_parser::{Codebook, Model};
use treewright_syntax::{Action, Sentence, Word};
use treewright_transition::{
    CLASS_WINDOW_RADIUS, Derivation, DerivationStatus, Task, fill_class_window,
};

use crate::simmons_yu::dataset::{Dataset, PARSER_CONFIG};
use crate::simmons_yu::seeds::run_with_ten_seeds;
use crate::simmons_yu::training::{
    MAX_EPSILON, MIN_EPSILON, Schedule, TrainingHistory, compute_exact_match_rate,
    format_convergence, train_network,
};
use crate::statistics::{compute_success_rate, format_mean_percentage};
use crate::table::Table;

/// The size that the paper used for its smallest grammar.
const HIDDEN_UNIT_COUNT: usize = 30;

const SAMPLE_WORD_COUNT: usize = 150;

/// Encodes windows of word forms as network inputs, and classes and labels as targets.
struct WordEncoder {
    form_codes: Codebook,
    /// The codes of classes and phrase labels.
    symbol_codes: Codebook,
}

/// Returns the training accuracy of word classification under each schedule, and that of the
/// default tagger.
pub fn evaluate_word_classes() -> Result<Table> {
    let dataset = Dataset::load_bundled_texts(&["hepatitis", "measles"])?;
    let sample = take_first_words(&dataset, SAMPLE_WORD_COUNT);
    let encoder = WordEncoder::new(&sample, &dataset)?;
    let patterns: DensePatterns = sample
        .iter_sentences()
        .flat_map(|sentence| encoder.encode_class_patterns(&sentence.words))
        .collect();
    let mut table = Table::new(
        format!("{} words in a seven-word window, over ten seeds.", patterns.inputs.nrows()),
        &["Training", "Paper", "Correct at the end", "Runs and epochs to 100%"],
    );
    for (name, paper_result, schedule) in [
        ("1990 network, plain for 500 epochs", "99.4%", Schedule::Plain { epoch_count: 500 }),
        ("1990 network, descending epsilon", "expects 100%", Schedule::DescendingEpsilon),
    ] {
        let (_, histories) = train_ten_networks(&patterns, schedule)?;
        table.add_row([
            name.into(),
            paper_result.into(),
            format_mean_percentage(histories.iter().map(TrainingHistory::final_accuracy)),
            format_convergence(&histories, MAX_EPSILON),
        ]);
    }
    let tagger_accuracies = run_with_ten_seeds(|seed| {
        let (model, _) = sample.train_model(Task::Class, None, seed)?;
        Ok(compute_tagging_accuracy(&model, &sample))
    })?;
    table.add_row(["Default tagger", "–", &format_mean_percentage(tagger_accuracies), "–"]);
    Ok(table)
}

/// Returns the training and held-out accuracies of joint tagging and parsing under each schedule.
pub fn evaluate_parsing_from_words() -> Result<Table> {
    let train_set = Dataset::load_bundled_texts(&["hepatitis"])?;
    let test_set = Dataset::load_bundled_texts(&["measles"])?;
    let combined = Dataset::from_datasets([&train_set, &test_set]);
    let encoder = WordEncoder::new(&combined, &combined)?;
    let [train_patterns, test_patterns]: [DensePatterns; 2] =
        [&train_set, &test_set].map(|dataset| {
            dataset
                .iter_sentences()
                .flat_map(|sentence| encoder.encode_parser_patterns(sentence))
                .collect()
        });
    let mut table = Table::new(
        format!(
            "The {} rules of the hepatitis text, with words on the input side, over ten seeds. The \
             paper needed about 2,000 epochs for 250 rules.",
            train_patterns.inputs.nrows()
        ),
        &[
            "Training",
            "Correct at the end",
            "Runs and epochs to 100%",
            "To ε = 0.05",
            "Parse back from words",
            "Measles rules",
        ],
    );
    for (name, schedule) in [
        ("Plain for 2,000 epochs", Schedule::Plain { epoch_count: 2000 }),
        ("Descending epsilon", Schedule::DescendingEpsilon),
    ] {
        let (networks, histories) = train_ten_networks(&train_patterns, schedule)?;
        let sentence_accuracies = networks.iter().map(|network| {
            let sentences = train_set.iter_sentences();
            compute_success_rate(
                sentences.map(|sentence| is_parsed_correctly(sentence, network, &encoder)),
            )
        });
        let test_accuracies =
            networks.iter().map(|network| compute_exact_match_rate(network, &test_patterns));
        table.add_row([
            name.into(),
            format_mean_percentage(histories.iter().map(TrainingHistory::final_accuracy)),
            format_convergence(&histories, MAX_EPSILON),
            format_convergence(&histories, MIN_EPSILON),
            format_mean_percentage(sentence_accuracies),
            format_mean_percentage(test_accuracies),
        ]);
    }
    Ok(table)
}

/// Returns the first `word_count` words of `dataset` in their sentences, without actions.
fn take_first_words(dataset: &Dataset, word_count: usize) -> Dataset {
    let mut sentences = Vec::new();
    let mut remaining_count = word_count;
    for sentence in dataset.iter_sentences() {
        let length = sentence.words.len().min(remaining_count);
        remaining_count -= length;
        if length > 0 {
            sentences.push((&sentence.words[..length], Vec::new()));
        }
    }
    Dataset::from_sentences(sentences)
}

/// Trains a new network on `patterns` for each seed. Returns the networks and their histories.
fn train_ten_networks(
    patterns: &DensePatterns,
    schedule: Schedule,
) -> Result<(Vec<DenseNetwork>, Vec<TrainingHistory>)> {
    let layer_sizes = [patterns.inputs.ncols(), HIDDEN_UNIT_COUNT, patterns.targets.ncols()];
    let runs = run_with_ten_seeds(|seed| {
        let mut network = DenseNetwork::new(layer_sizes, Activation::Unipolar, seed);
        let history = train_network(&mut network, patterns, schedule, seed)?;
        Ok((network, history))
    })?;
    Ok(runs.into_iter().unzip())
}

/// Returns the fraction of the words of `dataset` whose class `model` predicts.
fn compute_tagging_accuracy(model: &Model, dataset: &Dataset) -> f64 {
    compute_success_rate(dataset.iter_sentences().flat_map(|sentence| {
        let (tagged_words, _) = model.tag_words(&strip_annotation(&sentence.words));
        let pairs = tagged_words.into_iter().zip(&sentence.words);
        pairs.map(|(predicted, gold)| predicted.class == gold.class)
    }))
}

/// Returns whether greedy parsing with `network` reproduces the classes and actions of `sentence`
/// from its word forms alone.
fn is_parsed_correctly(sentence: &Sentence, network: &DenseNetwork, encoder: &WordEncoder) -> bool {
    let mut words = strip_annotation(&sentence.words);
    let mut actions: Vec<Action> = Vec::new();
    loop {
        let steps = actions.iter().map(|&action| action.into());
        let derivation = Derivation::from_steps(PARSER_CONFIG, &words, steps);
        if derivation.status() != DerivationStatus::Unfinished {
            break;
        }
        let inputs = Array1::from_vec(encoder.encode_window(&derivation, actions.len(), &words));
        let bits = network.compute_outputs(inputs.view()).mapv(f32::round).to_vec();
        let is_reduce = bits[0] == 1.0;
        let Some(top_symbol) = encoder.decode_symbol(&bits[1..]) else { return false };
        if is_reduce {
            actions.push(Action::Reduce(top_symbol));
        } else {
            if let Some(word) = words.get_mut(derivation.last_state().next_word()) {
                word.class = Some(top_symbol);
            }
            actions.push(Action::Shift);
        }
    }
    Derivation::from_sentence(PARSER_CONFIG, sentence).actions().eq(actions)
        && words.iter().zip(&sentence.words).all(|(predicted, gold)| predicted.class == gold.class)
}

/// Returns `words` with only their forms.
fn strip_annotation(words: &[Word]) -> Vec<Word> {
    words.iter().map(|word| Word { form: word.form, ..Word::default() }).collect()
}

impl WordEncoder {
    /// Assigns the shortest distinct codes to the forms of `form_source`, and 6-bit codes to the
    /// classes and labels of `symbol_source`.
    fn new(form_source: &Dataset, symbol_source: &Dataset) -> Result<Self> {
        let words = form_source.iter_sentences().flat_map(|sentence| &sentence.words);
        let forms: Vec<Symbol> = words.map(|word| word.form).collect();
        let form_codes = (1..16)
            .find_map(|bit_count| Codebook::new(bit_count).with_symbols(&forms))
            .context("a text has too many words")?;
        Ok(Self { form_codes, symbol_codes: symbol_source.build_codebook()? })
    }

    /// Returns the inputs and targets for each of `words`: its seven-word window, and its class.
    fn encode_class_patterns(&self, words: &[Word]) -> Vec<(Vec<f32>, Vec<f32>)> {
        let mut patterns = Vec::new();
        let mut window = Vec::new();
        for (word_index, word) in words.iter().enumerate() {
            fill_class_window(words, word_index, &mut window);
            let forms = &window[..=2 * CLASS_WINDOW_RADIUS];
            let inputs = forms.iter().flat_map(|&form| self.form_codes.encode_symbol(form));
            let targets = self.symbol_codes.encode_symbol(word.class.unwrap_or_default());
            patterns.push((inputs.collect(), targets.collect()));
        }
        patterns
    }

    /// Returns the inputs and targets for each step of `sentence`. The targets are a bit that is 1
    /// for a reduction, and the code of the symbol on top of the stack after the step.
    fn encode_parser_patterns(&self, sentence: &Sentence) -> Vec<(Vec<f32>, Vec<f32>)> {
        let derivation = Derivation::from_sentence(PARSER_CONFIG, sentence);
        let mut patterns = Vec::new();
        for (step_index, step) in derivation.steps().iter().enumerate() {
            let label = step.action.label();
            let next_word = sentence.words.get(derivation.state_before(step_index).next_word());
            let top_symbol = label.or(next_word.and_then(|word| word.class)).unwrap_or_default();
            let mut targets = vec![f32::from(label.is_some())];
            targets.extend(self.symbol_codes.encode_symbol(top_symbol));
            patterns.push((self.encode_window(&derivation, step_index, &sentence.words), targets));
        }
        patterns
    }

    /// Returns the inputs for the state before `step_index`: the labels of the top five stack items,
    /// and the forms of the next five of `words`.
    fn encode_window(
        &self,
        derivation: &Derivation,
        step_index: usize,
        words: &[Word],
    ) -> Vec<f32> {
        let state = derivation.state_before(step_index);
        let (stack_width, input_width) = PARSER_CONFIG.window.widths();
        let mut window = Vec::new();
        derivation.arena().fill_window(state, &mut window);
        let mut inputs = Vec::new();
        for &label in &window[..stack_width] {
            inputs.extend(self.symbol_codes.encode_symbol(label));
        }
        for word_index in state.next_word()..state.next_word() + input_width {
            let form = words.get(word_index).map(|word| word.form).unwrap_or_default();
            inputs.extend(self.form_codes.encode_symbol(form));
        }
        inputs
    }

    /// Returns the class or label whose code equals `bits`.
    fn decode_symbol(&self, bits: &[f32]) -> Option<Symbol> {
        let mut symbols = self.symbol_codes.symbols();
        symbols.find(|&symbol| self.symbol_codes.encode_symbol(symbol).eq(bits.iter().copied()))
    }
}
