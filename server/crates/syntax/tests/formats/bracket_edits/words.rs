//! Splitting and merging words.

use treewright_syntax::TreeEdit;

use crate::bracket_edits::fixture::Fixture;

/// Asserts that splitting the `N` of `text` into `forms` gives `expected`, and that merging the
/// parts restores `text`.
fn assert_split_and_merge(text: &str, forms: [&str; 2], expected: &str) {
    let file = Fixture::repairing(text);
    let split =
        TreeEdit::SplitWord { node: file.find_node("N"), forms: forms.map(String::from).into() };
    assert_eq!(file.apply_edits(&[split]).unwrap(), expected);
    let file = Fixture::repairing(expected);
    let merge = TreeEdit::MergeWords { first: file.find_node("N"), last: file.find_node("_") };
    assert_eq!(file.apply_edits(&[merge]).unwrap(), text);
}

#[test]
fn split_word_keeps_its_class_on_the_first_part() {
    assert_split_and_merge("(S (N dog's) (V ran))", ["dog", "'s"], "(S (N dog) (_ 's) (V ran))");
}

#[test]
fn historical_dialect_marks_both_sides_of_a_split() {
    assert_split_and_merge(
        "( (IP (NP *con*) (N bóndanum-bóndi) (. .-.)) (ID a))",
        ["bónda", "num"],
        "( (IP (NP *con*) (N bónda$-bóndi) (_ $num-_) (. .-.)) (ID a))",
    );
}

#[test]
fn merging_across_phrases_removes_the_emptied_phrase() {
    let file = Fixture::repairing("(S (NP (N a)) (VP (V b)) (. .))");
    let merge = TreeEdit::MergeWords { first: file.find_node("N"), last: file.find_node("V") };
    assert_eq!(file.apply_edits(&[merge]).unwrap(), "(S (NP (N ab)) (. .))");
}
