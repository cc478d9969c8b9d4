//! Splitting running text as a corpus does.

use treewright_parser::{Model, ProposalOptions};
use treewright_syntax::write_annotation_tree;
use treewright_transition::Task;

use crate::fixture::{Corpus, DEPENDENCIES, PHRASES, create_settings, train_to_completion};

const NOUNS: [&str; 8] = ["dog", "cat", "king", "ship", "bird", "road", "hill", "farm"];

/// Returns a CoNLL-U sentence with `text`. In `tokens`, `|` separates tokens, and `zum>zu+dem` is a
/// multiword token.
fn write_conllu(text: &str, tokens: &str) -> String {
    let mut rows = format!("# text = {text}\n");
    let mut id = 0;
    for token in tokens.split('|') {
        let (form, words) = token.split_once('>').unwrap_or((token, token));
        if form != words {
            rows += &format!(
                "{}-{}\t{form}{}\n",
                id + 1,
                id + words.split('+').count(),
                "\t_".repeat(8)
            );
        }
        for word in words.split('+') {
            id += 1;
            let arc = if id == 1 { "0\troot" } else { "1\tdep" };
            rows += &format!("{id}\t{word}\t_\tX\t_\t_\t{arc}\t_\t_\n");
        }
    }
    rows + "\n"
}

/// Concatenates the results of `write_sentence` for every pair of nouns.
fn write_noun_pairs(write_sentence: impl Fn(&str, &str) -> String) -> String {
    let pairs = NOUNS.into_iter().flat_map(|left| NOUNS.map(|right| (left, right)));
    pairs.map(|(left, right)| write_sentence(left, right)).collect()
}

fn train_on_conllu(text: &str) -> Model {
    Corpus { text, ..DEPENDENCIES }.train_model(None)
}

/// Returns the words of each sentence of `text`, separated by `|`.
fn segment_text(model: &Model, text: &str) -> Vec<String> {
    let sentences = model.segment_text(text).into_iter();
    sentences
        .map(|sentence| {
            sentence.words.iter().map(|word| word.form.as_str()).collect::<Vec<_>>().join("|")
        })
        .collect()
}

#[test]
fn clitics_abbreviations_and_letter_apostrophes_are_learned() {
    let model = train_on_conllu(&write_noun_pairs(|left, right| {
        write_conllu(
            &format!("The {left}'s ka'a met Prof. {right} zum {left}=ni."),
            &format!("The|{left}|'s|ka'a|met|Prof.|{right}|zum>zu+dem|{left}=ni|."),
        )
    }));
    assert_eq!(
        segment_text(
            &model,
            "The cow's ka'a met Prof. owl\nzum cow=ni. The hen's ka'a met Prof. cow."
        ),
        ["The|cow|'s|ka'a|met|Prof.|owl|zu|dem|cow=ni|.", "The|hen|'s|ka'a|met|Prof.|cow|."]
    );
}

#[test]
fn words_with_spaces_are_learned() {
    let model = train_on_conllu(&write_noun_pairs(|left, right| {
        write_conllu(
            &format!("A {left} con trai {right}."),
            &format!("A|{left}|con trai|{right}|."),
        )
    }));
    assert_eq!(segment_text(&model, "A cow con trai dog."), ["A|cow|con trai|dog|."]);
}

#[test]
fn split_markers_and_spacing_are_learned_from_leaves() {
    let text = write_noun_pairs(|left, right| {
        format!("(S (N {left}$) (D $inn) (V sá) (N {right}) (, ,) (N {left}) (. .))\n")
    });
    let model = Corpus { text: &text, ..PHRASES }.train_model(None);
    assert_eq!(segment_text(&model, "hestinn sá dog, cat."), ["hest$|$inn|sá|dog|,|cat|."]);
}

#[test]
fn a_small_corpus_supplies_a_word_list() {
    let text = write_conllu("Vgl. a=b zum 北京大学.", "Vgl.|a=b|zum>zu+dem|北京|大学|.");
    assert_eq!(
        segment_text(&train_on_conllu(&text), "Zum 大学北京, vgl. Anna a=b. Ja!"),
        ["Zu|dem|大学|北京|,|vgl.|Anna|a=b|.", "Ja|!"]
    );
}

#[test]
fn the_first_multiword_token_starts_its_task_on_the_whole_corpus() {
    let mut trainer = DEPENDENCIES.create_trainer(None, create_settings(None));
    train_to_completion(&mut trainer);
    assert!(!trainer.model().has_task(Task::Expansion));
    let text = write_conllu("zum", "zum>zu+dem");
    let added = Corpus { text: &text, ..DEPENDENCIES }.read_blocks();
    trainer.set_blocks([trainer.blocks(), &added].concat()).unwrap();
    train_to_completion(&mut trainer);
    // One output is the expansion. The other, a single word, occurs only in the earlier sentences.
    assert_eq!(trainer.model().get_layer_sizes(Task::Expansion)[2], 2);
}

#[test]
fn a_proposal_has_text_multiword_tokens_and_spacing() {
    let text = write_conllu("zum!", "zum>zu+dem|!");
    let proposals =
        train_on_conllu(&text).propose_sentences("\u{feff} zum!\r\n", ProposalOptions::default());
    assert_eq!((proposals.len(), proposals[0].range.clone()), (1, 4..8));
    assert_eq!(
        write_annotation_tree(&proposals[0].tree, &[], None) + "\n",
        text.replacen("_\n", "SpaceAfter=No\n", 1)
    );
}

#[test]
fn tokens_spell_any_text() {
    let learned = write_noun_pairs(|left, right| {
        write_conllu(
            &format!("{left}'s cannot {right}."),
            &format!("{left}'s>{left}+'s|can|not|{right}|."),
        )
    });
    let pieces = [
        "dog", "'s", "CANNOT", "cannot", " ", "\n", "\r\n", ".", "İ", "ß", "字", "$", "3", "\"",
        "\u{a0}",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for model in [train_on_conllu(&learned), DEPENDENCIES.train_model(None)] {
        for _ in 0..300 {
            let text: String =
                (0..random.usize(..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let sentences = model.segment_text(&text);
            let tokens = sentences.iter().flat_map(|sentence| &sentence.tokens);
            let spelled: String = tokens.map(|token| token.form.as_str()).collect();
            assert_eq!(spelled, text.split_whitespace().collect::<String>(), "{text:?}");
        }
    }
}
