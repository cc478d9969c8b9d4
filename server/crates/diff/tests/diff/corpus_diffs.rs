//! The changes that are reported between two corpora.

use fastrand::Rng;
use treewright_base::TextEdit;
use treewright_diff::{
    CorpusAlignment, apply_differences, collect_sentences, collect_tree_changes,
};
use treewright_syntax::Format;

use crate::documents::{build_conllu, build_first_tree, describe_differences, read_document};
use crate::generators::{Choices, GENERATORS};
use crate::random_edits::Corpus;

fn describe_changes(format: Format, old: &str, new: &str) -> Vec<String> {
    let [old, new] = [old, new].map(|text| read_document(format, text));
    let alignment = CorpusAlignment::new([&old], [&new]);
    let diffs = alignment.collect_diffs();
    diffs.iter().flat_map(|diff| &diff.changes).map(|change| change.describe()).collect()
}

#[test]
fn changes_inside_a_split_or_merged_sentence_are_reported() {
    let whole = build_conllu("1 a 0 root; 2 b 1 parataxis; 3 a 2 obj");
    let parts = build_conllu("1 a 0 root") + &build_conllu("1 b 0 root; 2 a 1 obl");
    let expected = [
        "sentence split: a b a → a ‖ b a",
        "head of “b”: 1 → 0",
        "deprel of “b”: parataxis → root",
        "deprel of “a”: obj → obl",
    ];
    assert_eq!(describe_changes(Format::Conllu, &whole, &parts), expected);
    assert_eq!(describe_changes(Format::Conllu, &parts, &whole).len(), expected.len());
}

#[test]
fn change_of_unreadable_text_is_reported() {
    let [old, new] = ["x", "y"].map(|row| format!("{row}\n{}", build_conllu("1 a 0 root")));
    assert_eq!(describe_changes(Format::Conllu, &old, &new), ["sentence edited"]);
}

#[test]
fn comments_and_the_id_of_a_bracketed_tree_are_compared() {
    let describe = |new| describe_changes(Format::Brackets, ";; a\n( (S (N b)) (ID c))\n", new);
    assert_eq!(describe(";; x\n( (S (N b)) (ID c))\n"), ["comment changed: ;; a → ;; x"]);
    assert_eq!(describe("( (S (N b)) (ID c))\n"), ["comment removed: ;; a"]);
    assert_eq!(describe(";; a\r\n( (S (N b)) (ID x))\r\n"), ["metadata of “x”: c → x"]);
}

#[test]
fn formatting_and_line_endings_give_an_empty_diff() {
    for (format, generate_sentence) in GENERATORS {
        let sentences = (0..60).flat_map(Choices::create_pair);
        let text: String = sentences.map(|mut choices| generate_sentence(&mut choices)).collect();
        let edits = read_document(format, &text).format_document_expanded();
        let formatted = TextEdit::apply_all(&edits, &text).replace('\n', "\r\n");
        let formatted = format!("\u{feff}{}", formatted.trim_end());
        assert_eq!(describe_changes(format, &text, &formatted), [""; 0]);
    }
}

#[test]
fn diff_of_a_randomly_edited_corpus_is_exactly_the_edits() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let corpus = Corpus::generate(&mut rng);
        let edits = corpus.choose_edits(&mut rng);
        let [old, new] = [&[][..], &edits].map(|edits| corpus.write_text(edits));
        let mut expected: Vec<String> =
            edits.iter().map(|edit| corpus.describe_edit(edit)).collect();
        let mut actual = describe_changes(corpus.format, &old, &new);
        expected.sort();
        actual.sort();
        assert_eq!(actual, expected, "seed {seed}\n{old}\n{new}");
    }
}

#[test]
fn one_difference_is_applied_without_the_others() {
    let old = "(S (NP-SBJ (D a) (N b)) (V c) (N d) (PP (P e)))";
    let new = "(S (PP-LOC (D a) (V b)) (VP (V c) (N d) (NP (-NONE- *))))";
    let [old, new] = [old, new].map(|text| read_document(Format::Brackets, text));
    let (source, new) = (collect_sentences([&old])[0], build_first_tree(&new));
    let apply_change = |description: &str| {
        let changes = collect_tree_changes(&source.build_tree(), &new);
        let change = changes.into_iter().find(|change| change.describe().starts_with(description));
        let edits = apply_differences(source, &new, change.unwrap().difference.as_slice());
        TextEdit::apply_all(&edits.unwrap(), source.content())
    };
    assert_eq!(apply_change("category"), "(S (PP-SBJ (D a) (N b)) (V c) (N d) (PP (P e)))");
    assert_eq!(apply_change("class"), "(S (NP-SBJ (D a) (V b)) (V c) (N d) (PP (P e)))");
    assert_eq!(apply_change("word removed"), "(S (NP-SBJ (D a) (N b)) (V c) (N d))");
    assert_eq!(
        apply_change("phrase added: VP"),
        "(S (NP-SBJ (D a) (N b)) (VP (V c) (N d)) (PP (P e)))"
    );
}

#[test]
fn head_that_cannot_change_alone_takes_the_arcs_that_it_requires() {
    let old = build_conllu("1 a 2 nsubj; 2 b 0 root; 3 c 2 obj");
    let new = build_conllu("1 a 0 root; 2 b 1 cop; 3 c 2 obl");
    let [old, new] = [old, new].map(|text| read_document(Format::Conllu, &text));
    let (source, new) = (collect_sentences([&old])[0], build_first_tree(&new));
    let changes = collect_tree_changes(&source.build_tree(), &new);
    let edits = apply_differences(source, &new, changes[0].difference.as_slice()).unwrap();
    let edited = read_document(Format::Conllu, &TextEdit::apply_all(&edits, &source.block().text));
    assert_eq!(describe_differences(&build_first_tree(&edited), &new), ["Relation: obj -> obl"]);
}
