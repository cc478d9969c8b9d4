//! The `morphology-contradiction` check.

use insta::assert_snapshot;

use crate::fixture::Fixture;

/// Returns a sentence whose first word has `columns`, from LEMMA to FEATS.
fn write_sentence(columns: &str) -> String {
    format!("1 dogs {columns} 2 nsubj _ _\n2 bark bark VERB _ Mood=Ind 0 root _ _\n\n")
        .replace(' ', "\t")
}

#[test]
fn the_minority_value_is_reported_until_the_majority_is_removed() {
    let majority = write_sentence("dog NOUN NNS Number=Plur").repeat(2);
    let minority = write_sentence("dog NOUN _ _");
    let mut fixture = Fixture::new(&format!("//- a.conllu\n{majority}//- b.conllu\n{minority}"));
    assert_snapshot!(fixture.format_findings(), @r"
    b.conllu:1 «dogs» information[morphology-contradiction]: Here no features for “dogs” (1× in this context), but elsewhere the features `Number=Plur` for “dogs” (2×). Compare “[dogs] bark”. The words are the same, so one side is probably wrong. The counts slightly favour the other side.
      a.conllu:1 «Number=Plur»: The other side has the features `Number=Plur` for “dogs”
    ");
    fixture.edit_file("a.conllu", 0..majority.len(), "");
    assert_eq!(fixture.format_findings(), "");
}

#[test]
fn a_contradiction_replaces_the_outlier_of_its_word() {
    let text = write_sentence("dog NOUN NNS _").repeat(20) + &write_sentence("dogs NOUN NNS _");
    let list_codes = |text: &str| Fixture::new(&format!("//- a.conllu\n{text}")).list_codes();
    assert_eq!(list_codes(&text), ["a.conllu:61 morphology-contradiction"]);
    let in_other_context = text.replacen("bark", "sleep", 40);
    assert_eq!(list_codes(&in_other_context), ["a.conllu:61 inconsistent-value"]);
}

#[test]
fn words_of_different_classes_are_not_compared() {
    let text = write_sentence("dog NOUN _ _") + &write_sentence("Dogs PROPN _ _");
    let codes = Fixture::new(&format!("//- a.conllu\n{text}")).list_codes();
    assert_eq!(codes, ["a.conllu:1 contradiction", "a.conllu:4 contradiction"]);
}
