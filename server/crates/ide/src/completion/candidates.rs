//! Generates the candidates for each kind of field, and ranks them with the model.

use std::iter::successors;

use rustc_hash::FxHashMap;
use treewright_base::Symbol;
use treewright_lint::messages::quote_words;
use treewright_parser::{Model, ParseRequest, PartialAnalysis};
use treewright_syntax::{Action, Dependency, PartialArc, Phrase, Tree, Word};
use treewright_transition::{Derivation, TagWindows, Task, strip_partial_prefix};
use treewright_workspace::Corpus;

use crate::partial_analysis::{replay_actions, resolve_partial_arcs};

/// The number of n-best parses that vote on a word's head.
const VOTING_PARSE_COUNT: usize = 8;

/// Less probable function tags are listed only after their label has been typed.
const MIN_TAG_PROBABILITY: f32 = 0.01;

/// One candidate for a field.
#[derive(Clone, Debug, PartialEq)]
pub struct CompletionItem {
    /// The text to insert, serialized for the file's format.
    pub text: String,
    /// For a HEAD, the word that `text` refers to.
    pub head_word: Option<String>,
    /// The probability given the rest of the sentence, or `None` if the model gives none.
    pub probability: Option<f32>,
}

impl CompletionItem {
    /// Creates an item that inserts `text`.
    pub fn new(text: String, probability: Option<f32>) -> Self {
        Self { text, head_word: None, probability }
    }

    /// Returns whether its text or its head word starts with `prefix`, in any letter case.
    pub fn matches_prefix(&self, prefix: &str) -> bool {
        let head_word = self.head_word.as_deref().map(|word| word.trim_start_matches('“'));
        let mut texts = [&*self.text].into_iter().chain(head_word);
        texts.any(|text| text.to_lowercase().starts_with(&prefix.to_lowercase()))
    }
}

/// Ranks the candidates for a field of one sentence, most probable first.
pub(crate) struct CandidateRanker<'a> {
    corpus: &'a Corpus,
    words: &'a [Word],
    model: Option<&'a Model>,
    /// `words`, with missing classes predicted by `model`.
    tagged_words: Vec<Word>,
}

impl<'a> CandidateRanker<'a> {
    pub fn new(corpus: &'a Corpus, words: &'a [Word], model: Option<&'a Model>) -> Self {
        let tagged_words = model.map_or_else(|| words.to_vec(), |model| model.tag_words(words).0);
        Self { corpus, words, model, tagged_words }
    }

    pub fn rank_classes(&self, word_index: usize) -> Option<Vec<CompletionItem>> {
        let ranking = self.model?.rank_classes(self.words, word_index);
        Some(self.build_label_items(ranking))
    }

    pub fn rank_senses(&self, word_index: usize) -> Option<Vec<CompletionItem>> {
        Some(self.build_label_items(self.model?.rank_senses(&self.tagged_words, word_index)))
    }

    /// Returns the legal actions after `preceding_actions`, followed by the legal keywords that the model
    /// does not know. Returns `None` if an earlier action is illegal.
    pub fn rank_actions(&self, preceding_actions: &[Action]) -> Option<Vec<CompletionItem>> {
        let step_index = preceding_actions.len();
        let derivation =
            replay_actions(self.corpus.config(), &self.tagged_words, preceding_actions)?;
        let ranking = self.rank_legal_actions(&derivation, step_index);
        let mut items = Vec::new();
        for &(action, probability) in &ranking {
            if action != Action::Stop {
                items.extend(self.build_action_item(action, Some(probability)));
            }
        }
        // A small corpus has not used every kind of action yet.
        let unlabelled_actions = [
            Action::Shift,
            Action::Swap,
            Action::Reduce(Symbol::BLANK),
            Action::Unary(Symbol::BLANK),
            Action::Left(Symbol::BLANK),
            Action::Right(Symbol::BLANK),
        ];
        let state = derivation.state_before(step_index);
        for action in unlabelled_actions {
            let is_ranked = ranking.iter().any(|(ranked, _)| ranked.keyword() == action.keyword());
            if !is_ranked && derivation.arena().check_action(state, action).is_ok() {
                items.extend(self.build_action_item(action, None));
            }
        }
        Some(items)
    }

    /// Returns the labels for `action`, or `None` if one of `preceding_actions` is illegal.
    pub fn rank_action_labels(
        &self,
        preceding_actions: &[Action],
        action: Action,
    ) -> Option<Vec<CompletionItem>> {
        let derivation =
            replay_actions(self.corpus.config(), &self.tagged_words, preceding_actions)?;
        Some(self.rank_keyword_labels(action, &derivation, preceding_actions.len()))
    }

    /// Returns the labels, with function tags, for `phrases[node]`. `typed_label` is its current
    /// text.
    pub fn rank_phrase_labels(
        &self,
        mut phrases: Vec<Phrase>,
        node: usize,
        typed_label: &str,
    ) -> Option<Vec<CompletionItem>> {
        let model = self.model?;
        let mut label_weights = Vec::new();
        for label in collect_phrase_labels(model) {
            phrases[node].label = label;
            label_weights.push((label, self.compute_phrase_probability(&phrases, node)));
        }
        let mut ranking = Vec::new();
        for (label, label_probability) in normalize_and_sort(label_weights) {
            phrases[node].label = label;
            let is_typing_tags =
                typed_label.strip_prefix(label.as_str()).is_some_and(|tags| tags.starts_with('-'));
            for (tags, probability) in rank_function_tags(model, &self.tagged_words, &phrases, node)
            {
                if is_typing_tags || tags == Symbol::BLANK || probability >= MIN_TAG_PROBABILITY {
                    let tagged_label = Symbol::new(&[label.as_str(), tags.as_str()].concat());
                    ranking.push((tagged_label, label_probability * probability));
                }
            }
        }
        ranking.sort_by(|(_, left), (_, right)| right.total_cmp(left));
        Some(self.build_label_items(ranking))
    }

    /// Returns the heads for word `word_index` that create no cycle and no second root: those that
    /// the parser predicts, and then the others by distance.
    pub fn rank_heads(
        &self,
        partial_arcs: &[PartialArc],
        word_index: usize,
    ) -> Vec<CompletionItem> {
        let mut partial_arcs = partial_arcs.to_vec();
        partial_arcs[word_index] = PartialArc::default();
        let arcs = resolve_partial_arcs(&partial_arcs, self.corpus.root_relations());
        let heads = collect_valid_heads(&arcs, word_index);

        let mut votes: FxHashMap<Option<u32>, f32> = FxHashMap::default();
        if let Some(parser) = self.get_parser() {
            for parse in parser.parse_n_best(&self.build_parse_request(arcs), VOTING_PARSE_COUNT) {
                if let Tree::Dependencies(parsed_arcs) = &parse.tree {
                    let head = parsed_arcs[word_index].and_then(|arc| arc.head);
                    *votes.entry(head).or_default() += parse.confidence.sentence;
                }
            }
        }
        let head_weights = heads.iter().filter_map(|head| Some((*head, *votes.get(head)?)));
        let mut items = Vec::new();
        for (head, probability) in normalize_and_sort(head_weights.collect()) {
            items.push(self.build_head_item(head, Some(probability)));
        }
        for head in heads.into_iter().filter(|head| !votes.contains_key(head)) {
            items.push(self.build_head_item(head, None));
        }
        items
    }

    /// Returns the relations of word `word_index` to its head, or else to its predicted head.
    pub fn rank_relations(
        &self,
        partial_arcs: &[PartialArc],
        word_index: usize,
    ) -> Option<Vec<CompletionItem>> {
        let build_root_items = || {
            let relation = self.corpus.root_relations().get_most_frequent();
            vec![CompletionItem::new(relation.to_string(), None)]
        };
        let mut partial_arcs = partial_arcs.to_vec();
        partial_arcs[word_index].relation = None;
        let arcs = resolve_partial_arcs(&partial_arcs, self.corpus.root_relations());
        if arcs[word_index].is_some_and(|arc| arc.head.is_none()) {
            return Some(build_root_items());
        }
        let derivation = self.get_parser()?.parse(&self.build_parse_request(arcs))?.derivation;
        let (_, node_steps) = derivation.build_tree_with_steps();
        let step_index = node_steps[word_index].start as usize;
        Some(match derivation.steps().get(step_index)?.action {
            Action::Stop => build_root_items(),
            action => self.rank_keyword_labels(action, &derivation, step_index),
        })
    }

    /// Returns the labels that the keyword of `action` can have at `step_index` of `derivation`.
    fn rank_keyword_labels(
        &self,
        action: Action,
        derivation: &Derivation,
        step_index: usize,
    ) -> Vec<CompletionItem> {
        let label_weights = self
            .rank_legal_actions(derivation, step_index)
            .into_iter()
            .filter(|(candidate, _)| candidate.keyword() == action.keyword())
            .filter_map(|(candidate, probability)| Some((candidate.label()?, probability)));
        self.build_label_items(normalize_and_sort(label_weights.collect()))
    }

    fn rank_legal_actions(&self, derivation: &Derivation, step_index: usize) -> Vec<(Action, f32)> {
        let Some(model) = self.model else { return Vec::new() };
        let state = derivation.state_before(step_index);
        let temperature = model.select_temperature(&self.tagged_words);
        model.rank_legal_actions(derivation.arena(), state, temperature)
    }

    /// Returns the product of the probabilities of the labelled steps that build `phrases[node]`.
    fn compute_phrase_probability(&self, phrases: &[Phrase], node: usize) -> f32 {
        let tree = Tree::Phrases(phrases.to_vec());
        let derivation = Derivation::from_tree(self.corpus.config(), &self.tagged_words, &tree);
        let mut product = 1.0;
        for (step_index, step) in derivation.steps().iter().enumerate() {
            if step.node == Some(node) && step.action.label().is_some() {
                let ranking = self.rank_legal_actions(&derivation, step_index);
                let entry = ranking.iter().find(|(action, _)| *action == step.action);
                product *= entry.map_or(0.0, |&(_, probability)| probability);
            }
        }
        product
    }

    /// Returns an item for each label of `ranking` that the file's format can serialize.
    fn build_label_items(&self, ranking: Vec<(Symbol, f32)>) -> Vec<CompletionItem> {
        let format = self.corpus.id().format;
        let build_item = |(label, probability)| {
            Some(CompletionItem::new(format.serialize_label(label)?, Some(probability)))
        };
        ranking.into_iter().filter_map(build_item).collect()
    }

    /// Returns the item for `action`, or `None` if the file's format cannot serialize its label.
    fn build_action_item(
        &self,
        action: Action,
        probability: Option<f32>,
    ) -> Option<CompletionItem> {
        let text = match action.label().filter(|&label| label != Symbol::BLANK) {
            Some(label) => {
                format!("{} {}", action.keyword(), self.corpus.id().format.serialize_label(label)?)
            }
            None => action.keyword().into(),
        };
        Some(CompletionItem::new(text, probability))
    }

    /// Returns the item for the word index `head`, or for the root if it is `None`.
    fn build_head_item(&self, head: Option<u32>, probability: Option<f32>) -> CompletionItem {
        let (number, word) = match head {
            Some(head) => (head + 1, quote_words(&self.tagged_words[head as usize..][..1])),
            None => (0, "root".into()),
        };
        CompletionItem { text: number.to_string(), head_word: Some(word), probability }
    }

    /// Returns the model if it has a trained parser.
    fn get_parser(&self) -> Option<&Model> {
        self.model.filter(|model| model.has_task(Task::Action))
    }

    /// Returns a request for a parse that keeps `arcs`.
    fn build_parse_request(&self, arcs: Vec<Option<Dependency>>) -> ParseRequest<'_> {
        let constraint = PartialAnalysis::Tree(Tree::Dependencies(arcs));
        ParseRequest { constraint, ..ParseRequest::new(&self.tagged_words) }
    }
}

/// Returns the heads for word `word_index` that create no cycle and no second root in `arcs`,
/// nearest first. `None` is the root.
fn collect_valid_heads(arcs: &[Option<Dependency>], word_index: usize) -> Vec<Option<u32>> {
    let get_head = |&dependent: &u32| arcs[dependent as usize]?.head;
    let is_in_subtree = |candidate: u32| {
        successors(Some(candidate), get_head).any(|ancestor| ancestor as usize == word_index)
    };
    let mut heads: Vec<Option<u32>> =
        (0..arcs.len() as u32).filter(|&candidate| !is_in_subtree(candidate)).map(Some).collect();
    if arcs.iter().flatten().all(|arc| arc.head.is_some()) {
        heads.push(None);
    }
    heads.sort_by_key(|head| head.map_or(0, |head| head.abs_diff(word_index as u32)));
    heads
}

/// Returns the sorted labels of the complete phrases that `model` can predict.
fn collect_phrase_labels(model: &Model) -> Vec<Symbol> {
    let blank_window = vec![Symbol::BLANK; Task::Action.window_width(model.config())];
    let mut labels: Vec<Symbol> = model
        .rank_labels(Task::Action, &blank_window)
        .into_iter()
        .map(|(label, _)| label)
        .filter(|&label| strip_partial_prefix(label).is_none())
        .collect();
    labels.sort_unstable();
    labels.dedup();
    labels
}

/// Returns the function tags for `phrases[node]` with their probabilities. If `model` knows no
/// tags, returns only the blank.
fn rank_function_tags(
    model: &Model,
    words: &[Word],
    phrases: &[Phrase],
    node: usize,
) -> Vec<(Symbol, f32)> {
    let mut window = Vec::new();
    TagWindows::new(words, phrases).fill_window(node, &mut window);
    let ranking = model.rank_labels(Task::Tags, &window);
    if ranking.is_empty() { vec![(Symbol::BLANK, 1.0)] } else { ranking }
}

/// Divides `weights` by their sum, and sorts them in descending order.
fn normalize_and_sort<T>(mut weights: Vec<(T, f32)>) -> Vec<(T, f32)> {
    let sum = weights.iter().map(|(_, weight)| weight).sum::<f32>().max(f32::MIN_POSITIVE);
    for (_, weight) in &mut weights {
        *weight /= sum;
    }
    weights.sort_by(|(_, left), (_, right)| right.total_cmp(left));
    weights
}
