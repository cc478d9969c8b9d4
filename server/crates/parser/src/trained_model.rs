//! [`Model`], the public interface to a corpus's trained classifiers.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use rayon::prelude::*;
use treewright_base::Symbol;
use treewright_network::{ModelFile, ModelFileError, Temperature};
use treewright_syntax::{Action, ConlluConventions, EmptyElement, Morphology, Tree, Word};
use treewright_transition::{MorphologyColumn, ParserConfig, RuleTarget, State, StateArena, Task};

use crate::encoder::sentence_encoder::SentenceEncoder;
use crate::inference::calibration::Calibration;
use crate::inference::parse::Parse;
use crate::inference::proposal::{ProposalOptions, ProposedSentence};
use crate::inference::request::ParseRequest;
use crate::inference::search::Parser;
use crate::inference::segmentation::TokenizedSentence;
use crate::inference::{empty_elements, morphology, ranking, search, segmentation, tagging};
use crate::model::classifier_set::ClassifierSet;
use crate::model::file::{ModelMetadata, load_model, save_model};
use crate::model::predictor::Predictor;

/// The trained networks of one corpus, with their metadata. Clones share the weights.
#[derive(Clone, Debug)]
pub struct Model {
    pub(crate) classifiers: ClassifierSet,
    /// Maps the network outputs for a new sentence to probabilities; `None` if it was not fitted.
    pub calibration: Option<Calibration>,
    /// The conventions of the training corpus, if that was CoNLL-U and the model file records them.
    pub conllu_conventions: Option<ConlluConventions>,
    /// Helps to parse and tag new sentences, unless it did not improve held-out ones.
    pub encoder: Option<SentenceEncoder>,
}

impl Model {
    /// Creates a model with no network, which splits text by Unicode's rules.
    pub fn new_untrained(config: ParserConfig) -> Self {
        let by_task = Task::ALL.map(|_| None);
        Self::from_classifiers(ClassifierSet { config, by_task, max_unary_chain: 0 })
    }

    /// Loads a model from the `bytes` of a model file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelFileError> {
        Self::from_file(&ModelFile::from_bytes(bytes)?)
    }

    /// Loads a model from `file`, which must be of the kind
    /// [`MultiTask`](treewright_network::ModelKind::MultiTask).
    pub fn from_file(file: &ModelFile<'_>) -> Result<Self, ModelFileError> {
        let (classifiers, metadata) = load_model(file)?;
        Ok(Self {
            classifiers,
            calibration: metadata.calibration.map(Calibration::from),
            conllu_conventions: metadata.conllu_conventions,
            encoder: metadata.encoder,
        })
    }

    /// Writes the model to `path` atomically. The same model always gives the same bytes.
    pub fn save(&self, path: &Path) -> io::Result<()> {
        let metadata = ModelMetadata {
            calibration: self.calibration.map(Calibration::into),
            conllu_conventions: self.conllu_conventions,
            encoder: self.encoder.clone(),
        };
        save_model(&self.classifiers, metadata, path)
    }

    /// Returns the transition system and window that the model was trained with.
    pub fn config(&self) -> ParserConfig {
        self.classifiers.config
    }

    /// Returns whether the model has a trained network for `task`.
    pub fn has_task(&self, task: Task) -> bool {
        self.classifiers.get(task).is_some()
    }

    /// Returns the classes that the parser has input units for or that the tagger predicts.
    pub fn collect_classes(&self) -> BTreeSet<Symbol> {
        self.classifiers.collect_classes()
    }

    /// Returns the numbers of input, hidden and output units of the network of `task`, with the
    /// exception units counted as hidden; empty if there is no such network.
    pub fn get_layer_sizes(&self, task: Task) -> Vec<usize> {
        let Some(classifier) = self.classifiers.get(task) else { return Vec::new() };
        let [input_size, hidden_size, output_size] = classifier.network.layer_sizes();
        vec![input_size, hidden_size + classifier.network.exception_unit_count(), output_size]
    }

    /// Returns the number of windows of `task` that have a dedicated hidden unit.
    pub fn count_exception_units(&self, task: Task) -> usize {
        self.classifiers.get(task).map_or(0, |classifier| classifier.network.exception_unit_count())
    }

    /// Returns whether the parser was trained on a sentence with the forms and classes of `words`.
    pub fn is_trained_on(&self, words: &[Word]) -> bool {
        self.classifiers.is_trained_on(words)
    }

    /// Returns the temperature for scoring `words`: low for a training sentence, otherwise normal.
    pub fn select_temperature(&self, words: &[Word]) -> Temperature {
        if self.is_trained_on(words) { Temperature::Low } else { Temperature::Normal }
    }

    /// Creates a predictor for `task`; `None` if the model has no network for it.
    pub fn create_predictor(&self, task: Task, temperature: Temperature) -> Option<Predictor<'_>> {
        self.classifiers.create_predictor(task, temperature)
    }

    /// Returns the best parse for `request`; `None` only if there are no words.
    ///
    /// A training sentence is parsed greedily, so that the beam cannot override the derivation that
    /// training verified.
    pub fn parse(&self, request: &ParseRequest<'_>) -> Option<Parse> {
        self.parse_n_best(request, 1).pop()
    }

    /// Returns at most `parse_count` parses for `request` with distinct trees, best first.
    pub fn parse_n_best(&self, request: &ParseRequest<'_>, parse_count: usize) -> Vec<Parse> {
        let encoder =
            self.get_active_encoder().map(|encoder| (&encoder.scorer, encoder.calibration));
        let parser =
            Parser { classifiers: &self.classifiers, calibration: self.calibration, encoder };
        search::parse_n_best(parser, request, parse_count)
    }

    /// Returns `words` with their missing classes and senses predicted, and the confidence of each
    /// class.
    pub fn tag_words(&self, words: &[Word]) -> (Vec<Word>, Vec<f32>) {
        let scorer = self.get_active_encoder().map(|encoder| &encoder.scorer);
        tagging::tag_words(&self.classifiers, scorer, words)
    }

    /// Returns an entry for each of `words`, which have classes. It has the values of `given`, which
    /// may be empty. A column that has no value in `given` is predicted, if the corpus uses it.
    pub fn complete_morphology(&self, words: &[Word], given: &[Morphology]) -> Vec<Morphology> {
        morphology::complete_morphology(&self.classifiers, words, given)
    }

    /// Like [`complete_morphology`](Self::complete_morphology), but predicts each missing value for
    /// whose column and word index `is_requested` returns true.
    pub fn predict_morphology(
        &self,
        words: &[Word],
        given: &[Morphology],
        is_requested: impl Fn(MorphologyColumn, usize) -> bool,
    ) -> Vec<Morphology> {
        morphology::predict_morphology(&self.classifiers, words, given, is_requested)
    }

    /// Returns the likely values of `column` for the word at `position`, with their confidences,
    /// best first. The blank value means no features.
    pub fn rank_morphology(
        &self,
        column: MorphologyColumn,
        words: &[Word],
        given: &[Morphology],
        position: usize,
    ) -> Vec<(Symbol, f32)> {
        morphology::rank_morphology(&self.classifiers, column, words, given, position)
    }

    /// Splits the running `text` into sentences and words as the training corpus does. A blank line
    /// always ends a sentence.
    pub fn segment_text(&self, text: &str) -> Vec<TokenizedSentence> {
        segmentation::segment_text(&self.classifiers, text)
    }

    /// Returns the sentences of the running `text`, each with its tree and with every column that
    /// the training corpus uses.
    pub fn propose_sentences(&self, text: &str, options: ProposalOptions) -> Vec<ProposedSentence> {
        let sentences = self.segment_text(text);
        sentences
            .into_par_iter()
            .filter_map(|sentence| self.propose_sentence(sentence, options))
            .collect()
    }

    /// Returns the complete annotation of `sentence`; `None` only if it has no words.
    pub fn propose_sentence(
        &self,
        sentence: TokenizedSentence,
        options: ProposalOptions,
    ) -> Option<ProposedSentence> {
        let (words, class_confidences) = self.tag_words(&sentence.words);
        let morphology = self.complete_morphology(&words, &[]);
        let beam_width = options.beam_width;
        let request =
            ParseRequest { morphology: &morphology, beam_width, ..ParseRequest::new(&words) };
        let mut parse = self.parse(&request)?;
        parse.confidence.apply_class_confidences(class_confidences);
        let elements = self.predict_empty_elements(&words, &parse.tree);
        let conventions = options.conllu_conventions;
        Some(ProposedSentence::new(sentence, parse, morphology, elements, conventions))
    }

    /// Returns the traces and other empty elements of the complete `tree` over `words`, with their
    /// antecedents. There are none unless the training corpus has some.
    pub fn predict_empty_elements(&self, words: &[Word], tree: &Tree) -> Vec<EmptyElement> {
        let Tree::Phrases(phrases) = tree else { return Vec::new() };
        empty_elements::predict_empty_elements(&self.classifiers, words, phrases)
    }

    /// Returns every target of `task`, legal or not, with its confidence at `window`, best first.
    pub fn rank_targets(
        &self,
        task: Task,
        window: &[Symbol],
        temperature: Temperature,
    ) -> Vec<(RuleTarget, f32)> {
        ranking::rank_targets(&self.classifiers, task, window, temperature)
    }

    /// Returns the labels of `task` with their confidences at `window`, best first.
    pub fn rank_labels(&self, task: Task, window: &[Symbol]) -> Vec<(Symbol, f32)> {
        ranking::rank_labels(&self.classifiers, task, window)
    }

    /// Returns the actions that are legal in `state` with their confidences, best first.
    pub fn rank_legal_actions(
        &self,
        arena: &StateArena,
        state: State,
        temperature: Temperature,
    ) -> Vec<(Action, f32)> {
        ranking::rank_legal_actions(&self.classifiers, arena, state, temperature)
    }

    /// Returns the classes with their confidences for the word at `position`, best first.
    pub fn rank_classes(&self, words: &[Word], position: usize) -> Vec<(Symbol, f32)> {
        ranking::rank_classes(&self.classifiers, words, position)
    }

    /// Returns the senses that the training corpus has for the word at `position`, with their
    /// confidences, best first.
    pub fn rank_senses(&self, words: &[Word], position: usize) -> Vec<(Symbol, f32)> {
        ranking::rank_senses(&self.classifiers, words, position)
    }

    /// Creates an uncalibrated model with no conventions.
    pub(crate) fn from_classifiers(classifiers: ClassifierSet) -> Self {
        Self { classifiers, calibration: None, conllu_conventions: None, encoder: None }
    }

    fn get_active_encoder(&self) -> Option<&SentenceEncoder> {
        self.encoder.as_ref().filter(|encoder| encoder.report.is_improvement())
    }
}
