//! Word / class / action files.

mod tree_edits;

use treewright_syntax::Format::Wca;
use treewright_syntax::MAX_WORDS;

use crate::assertions::{apply_all_fixes, assert_sentences, assert_single_error, read_document};

const VALID_SENTENCE: &str = "dogs n shift\nbark v shift reduce s\n";

#[test]
fn both_layouts_read_as_the_same_sentence() {
    for text in [
        VALID_SENTENCE,
        "dogs n shift\nbark v shift\u{a0}reduce\u{a0}s",
        "dogs\tn\nbark\tv\tSHIFT, Shift,reduce s",
        "word: dogs bark\nclass: n v\naction: shift shift reduce s",
        "Words:dogs bark\n# why\nCLASSES: n v\nactions: shift, shift\nactions: reduce s",
    ] {
        assert_sentences(Wca, text, &["dogs/n | bark/v [shift, shift, reduce s]"]);
    }
}

#[test]
fn actions_and_classes_are_optional() {
    let text = "dogs n\nbark _\nloudly\n\nword: dogs bark\n";
    assert_sentences(Wca, text, &["dogs/n | bark/? | loudly/? []", "dogs/? | bark/? []"]);
}

#[test]
fn id_comment_sets_the_sentence_id() {
    let document = read_document(Wca, &format!("# a note\n\n#id= first one \n{VALID_SENTENCE}"));
    let ids: Vec<_> = document
        .blocks()
        .iter()
        .map(|block| block.sentence.as_ref().map(|sentence| sentence.id.as_deref()))
        .collect();
    assert_eq!(ids, [None, Some(Some("first one"))]);
}

#[test]
fn class_field_may_have_a_sense() {
    assert_sentences(Wca, "light n%lamp\n% \\%\n5 a\\%b\n", &["light/n/lamp | %/% | 5/a%b []"]);
}

#[test]
fn any_word_form_is_representable() {
    for (written, word) in [
        (r"\#", "#"),
        (r"\word:", "word:"),
        (r"New\ York", "New York"),
        ("10\u{a0}000", "10\u{a0}000"),
        (r"1\/2", r"1\/2"),
    ]
    .into_iter()
    .chain(["shift", "`", "<b>", "[x](y)", "😀", "كلب", "犬", ",", "."].map(|word| (word, word)))
    {
        assert_sentences(Wca, &format!("{written} x shift"), &[&format!("{word}/x [shift]")]);
    }
}

#[test]
fn comma_is_a_valid_class() {
    assert_sentences(Wca, ", , shift\n", &[",/, [shift]"]);
}

#[test]
fn invalid_sentence_gives_one_fixable_error_and_other_sentences_are_read() {
    for (sentence, expected_error, expected_text) in [
        ("dog shift", "1:5: `dog` has no class", "dog _ shift"),
        ("dog reduce np", "1:5: `dog` has no class", "dog _ reduce np"),
        ("犬 n shift redcue np", "1:11: `redcue` is not an action", "犬 n shift reduce np"),
        ("dog\u{a0}n\u{a0}shift", "1:1: No-break spaces", "dog n shift"),
        ("word:\u{a0}a\u{a0}b", "1:1: No-break spaces", "word: a b"),
        ("dog n shfit", "1:7: `shfit` is not an action", "dog n shift"),
        ("a x\nword: n shift", "2:1: `word:` starts a line", "a x\n\\word: n shift"),
        ("word: a\nword: b", "2:1: This sentence already has", "word: a\n\nword: b"),
        ("word: a\nshift", "2:1: In the three-line layout", "word: a\naction: shift"),
    ] {
        let text = format!("{sentence}\n\n{VALID_SENTENCE}");
        assert_single_error(Wca, &text, expected_error, 1);
        assert_eq!(apply_all_fixes(Wca, &text), format!("{expected_text}\n\n{VALID_SENTENCE}"));
    }
}

#[test]
fn error_without_a_fix_has_a_specific_message() {
    for (sentence, expected_error) in [
        ("word: a b c d e\nclass: w x y z", "2:1: This sentence has 5 words but 4 classes"),
        ("a x shift reduce", "1:11: `reduce` needs a label"),
        ("a x shift left shift", "1:11: `left` needs a role"),
        ("a x shift # sure?", "1:11: `#` is not an action. A comment needs a line"),
        ("a x shift # is this the right one", "1:11: `#` is not an action"),
        ("New York n shift", "1:10: `n` is not an action"),
        ("a x shift reduce(np)", "1:11: `reduce(np)` is not an action"),
        ("class: n\naction: shift", "1:1: This sentence has no words"),
        ("(S (N I) (V ran))", "1:1: This is a bracketed tree"),
        ("1\ta\t_\tX\t_\t_\t0\troot\t_\t_", "1:1: This is a row of CoNLL-U"),
    ] {
        assert_single_error(Wca, &format!("{sentence}\n\n{VALID_SENTENCE}"), expected_error, 1);
    }
}

#[test]
fn exceeding_the_word_limit_gives_one_error() {
    let text = format!("{}\n{VALID_SENTENCE}", "a x shift\n".repeat(MAX_WORDS + 5));
    assert_single_error(Wca, &text, "10001:1: This sentence has more than 10000 words", 1);
}
