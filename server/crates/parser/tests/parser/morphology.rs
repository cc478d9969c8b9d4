//! Lemmas, secondary tags and features.

use treewright_base::Symbol;
use treewright_parser::Model;
use treewright_syntax::{Morphology, Word};
use treewright_transition::{MorphologyColumn, Task};

use crate::fixture::{Corpus, DEPENDENCIES, create_words, serialize_model};

/// Trains on a one-word sentence for each of `rows`, which have the columns from FORM to FEATS.
fn train_on_rows(rows: impl IntoIterator<Item = String>) -> Model {
    let write_sentence = |row: String| format!("1\t{}\t0\troot\t_\t_\n\n", row.replace(' ', "\t"));
    let text: String = rows.into_iter().map(write_sentence).collect();
    Corpus { text: &text, ..DEPENDENCIES }.train_model(None)
}

fn train_on_nouns() -> Model {
    let stems = ["dog", "cat", "tree", "book", "lamp", "road", "hill", "farm"];
    train_on_rows(stems.into_iter().flat_map(|stem| {
        [
            format!("{stem} {stem} NOUN NN Number=Sing"),
            format!("{stem}s {stem} NOUN NNS Number=Plur"),
        ]
    }))
}

fn format_entry(entry: Morphology) -> [&'static str; 3] {
    [entry.lemma, entry.secondary_tag, entry.features]
        .map(|value| value.map_or("_", Symbol::as_str))
}

#[test]
fn a_saved_model_predicts_every_column_of_a_new_word() {
    let model = Model::from_bytes(&serialize_model(&train_on_nouns())).unwrap();
    let morphology = model.complete_morphology(&create_words("Boats/NOUN"), &[]);
    assert_eq!(format_entry(morphology[0]), ["boat", "NNS", "Number=Plur"]);
}

#[test]
fn a_column_with_one_given_value_is_not_predicted() {
    let given = [
        Morphology { lemma: Some("hound".into()), ..Morphology::default() },
        Morphology::default(),
    ];
    let morphology =
        train_on_nouns().complete_morphology(&create_words("dogs/NOUN cats/NOUN"), &given);
    assert_eq!(format_entry(morphology[0]), ["hound", "NNS", "Number=Plur"]);
    assert_eq!(morphology[1].lemma, None);
}

#[test]
fn a_corpus_without_a_column_has_no_network_for_it() {
    let model = train_on_rows(["dogs dog NOUN _ _".into()]);
    assert_eq!(
        MorphologyColumn::ALL.map(|column| model.has_task(column.into())),
        [false, false, true]
    );
    let morphology = model.complete_morphology(&create_words("dogs/NOUN"), &[]);
    assert_eq!(format_entry(morphology[0]), ["dog", "_", "_"]);
}

#[test]
fn thousands_of_feature_bundles_fit_a_small_output_layer() {
    let bundle_count = 5_200;
    let model =
        train_on_rows((0..bundle_count).map(|index| format!("w{index} _ NOUN _ Case=C{index}")));
    assert!(model.get_layer_sizes(Task::Features)[2] < 600);
    for index in 0..bundle_count {
        let words = [Word::new(&format!("w{index}"), Some("NOUN"))];
        let features = model.complete_morphology(&words, &[])[0].features;
        assert_eq!(features, Some(Symbol::new(&format!("Case=C{index}"))));
    }
}
