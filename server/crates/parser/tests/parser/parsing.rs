//! Parsing: training sentences, constraints and n-best lists.

use treewright_base::{Symbol, TokenRange};
use treewright_parser::{ConfidenceKind, ParseRequest, PartialAnalysis, Preset};
use treewright_syntax::{Action, Dependency, Phrase, Tree};
use treewright_transition::{Derivation, DerivationStatus};

use crate::fixture::{
    ACTIONS, DEPENDENCIES, PHRASES, create_settings, create_words, format_phrases, parse_text,
};

fn create_phrase(label: &str, tags: &str, start: usize, end: usize) -> Phrase {
    Phrase {
        label: Symbol::new(label),
        tags: Symbol::new(tags),
        words: TokenRange::new(start, end),
    }
}

#[test]
fn training_sentences_parse_back_to_their_annotation_at_any_beam_width() {
    let preset = Some(Preset::SimmonsYu);
    for (corpus, preset) in
        [(PHRASES, None), (DEPENDENCIES, None), (ACTIONS, None), (ACTIONS, preset)]
    {
        let model = corpus.train_model(preset);
        for block in corpus.read_blocks() {
            let sentence = block.valid_sentence().unwrap();
            for beam_width in [1, 32] {
                let request = ParseRequest { beam_width, ..ParseRequest::new(&sentence.words) };
                let parse = model.parse(&request).unwrap();
                assert_eq!(parse.tree, Derivation::build_annotated_tree(corpus.config, sentence));
                assert_eq!(parse.confidence.kind, ConfidenceKind::Fit);
            }
        }
    }
}

#[test]
fn new_words_with_known_classes_get_the_trained_structure() {
    let parse = parse_text(&ACTIONS.train_model(None), "a/art bell/n rang/v");
    assert_eq!(format_phrases(&parse.tree), ["snt 0..3", "np 0..2"]);
}

#[test]
fn missing_classes_and_senses_are_predicted_and_specified_ones_are_preserved() {
    let model = ACTIONS.train_model(None);
    let parse = parse_text(&model, "morning light came/n");
    let classes: Vec<_> = parse.words.iter().map(|word| word.class.unwrap().as_str()).collect();
    assert_eq!(classes, ["adj", "n", "n"]);
    assert_eq!(parse.confidence.classes[2], 1.0);
    let parse = parse_text(&model, "morning light came");
    let senses: Vec<_> = parse.words.iter().map(|word| word.sense.map(Symbol::as_str)).collect();
    assert_eq!(senses, [None, Some("daylight"), None]);
}

#[test]
fn empty_sentence_has_no_parse() {
    assert!(ACTIONS.train_model(None).parse(&ParseRequest::new(&[])).is_none());
}

#[test]
fn untrained_model_completes_a_tree_with_fallback_actions() {
    let model = ACTIONS.create_trainer(None, create_settings(None)).model();
    let parse = parse_text(&model, "a/art bell/n rang/v");
    assert_eq!(format_phrases(&parse.tree), ["X 0..3", "X 1..3"]);
    assert_eq!(parse.confidence.sentence, 0.0);
}

#[test]
fn action_prefix_overrides_the_trained_derivation() {
    let words = create_words("the/art light/n broke/v");
    let prefix = vec![Action::Shift, Action::Shift, Action::Shift, Action::Reduce("vp".into())];
    let constraint = PartialAnalysis::Actions(prefix.clone());
    let request = ParseRequest { constraint, ..ParseRequest::new(&words) };
    let parse = ACTIONS.train_model(None).parse(&request).unwrap();
    assert_eq!(parse.derivation.actions().take(4).collect::<Vec<_>>(), prefix);
    assert_eq!(parse.confidence.steps[3], 1.0);
    assert_eq!(parse.derivation.status(), DerivationStatus::Finished);
}

#[test]
fn required_phrase_is_preserved_with_its_function_tags() {
    let words = create_words("the/D dog/N ran/V fast/R");
    let required = create_phrase("ODD", "-TAG", 1, 3);
    let constraint = PartialAnalysis::Tree(Tree::Phrases(vec![required]));
    let request = ParseRequest { constraint, ..ParseRequest::new(&words) };
    let phrases = format_phrases(&PHRASES.train_model(None).parse(&request).unwrap().tree);
    assert!(phrases.contains(&"ODD-TAG 1..3".to_owned()), "{phrases:?}");
    assert!(phrases[0].ends_with("0..4"), "{phrases:?}");
}

#[test]
fn placeholder_label_of_a_required_phrase_is_predicted() {
    let words = create_words("a/D big/J cat/N slept/V");
    let constraint = PartialAnalysis::Tree(Tree::Phrases(vec![create_phrase("_", "", 0, 3)]));
    let request = ParseRequest { constraint, ..ParseRequest::new(&words) };
    let parse = PHRASES.train_model(None).parse(&request).unwrap();
    assert_eq!(format_phrases(&parse.tree), ["S 0..4", "NP-SBJ 0..3", "VP 3..4"]);
}

#[test]
fn required_arcs_and_relations_override_the_trained_tree() {
    let words = create_words("cats/NOUN chase/VERB the/DET mice/NOUN");
    let required = Some(Dependency { head: Some(0), relation: "appos".into() });
    let request = ParseRequest {
        constraint: PartialAnalysis::Tree(Tree::Dependencies(vec![None, None, None, required])),
        relations: vec!["vocative".into()],
        ..ParseRequest::new(&words)
    };
    let parse = DEPENDENCIES.train_model(None).parse(&request).unwrap();
    let Tree::Dependencies(arcs) = &parse.tree else { panic!("expected dependency structure") };
    assert_eq!(arcs[3], required);
    assert_eq!(arcs[0].unwrap().relation.as_str(), "vocative");
    assert_eq!(arcs.iter().filter(|arc| arc.unwrap().head.is_none()).count(), 1);
    assert_eq!(parse.derivation.status(), DerivationStatus::Finished);
    assert_eq!(parse.confidence.steps.len(), parse.derivation.steps().len());
}

#[test]
fn n_best_parses_are_distinct_and_start_with_the_best_parse() {
    let model = PHRASES.train_model(None);
    let words = create_words("we/N found/V a/D box/N with/P keys/N");
    let request = ParseRequest::new(&words);
    let parses = model.parse_n_best(&request, 3);
    assert_eq!(parses.len(), 3);
    assert_eq!(parses[0].tree, model.parse(&request).unwrap().tree);
    for (index, parse) in parses.iter().enumerate() {
        assert!(parses[..index].iter().all(|better| better.tree != parse.tree));
    }
}

#[test]
fn unary_chains_are_no_longer_than_in_the_corpus() {
    let words = create_words("slept/V fast/R nuts/N");
    let parses = PHRASES.train_model(None).parse_n_best(&ParseRequest::new(&words), 20);
    let max_chain = parses.iter().map(|parse| parse.derivation.max_unary_chain()).max();
    assert_eq!(max_chain, Some(1));
}
