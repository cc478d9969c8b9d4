//! The differences that are reported between two trees.

use treewright_syntax::{Format, MAX_WORDS};

use crate::documents::{build_conllu, build_first_tree, describe_differences, read_document};

fn compare_texts(format: Format, old: &str, new: &str) -> Vec<String> {
    let documents = [old, new].map(|text| read_document(format, text));
    let [old, new] = documents.each_ref().map(build_first_tree);
    describe_differences(&old, &new)
}

fn compare_brackets(old: &str, new: &str) -> Vec<String> {
    compare_texts(Format::Brackets, old, new)
}

fn compare_rows(old: &str, new: &str) -> Vec<String> {
    compare_texts(Format::Conllu, &build_conllu(old), &build_conllu(new))
}

#[test]
fn layout_and_renumbered_indices_are_no_difference() {
    let old = "(S (NP-1 (N a)) (NP-2 (N b)) (NP (-NONE- *T*-1)) (NP=2 (-NONE- *)))";
    let new = "(S (NP-2 (N a))\n   (NP-1 (N b))\n   (NP (-NONE- *T*-2))\n   (NP=1 (-NONE- *)))";
    assert_eq!(compare_brackets(old, new), [""; 0]);
}

#[test]
fn unicode_normal_form_is_no_difference() {
    assert_eq!(compare_brackets("(S (N caf\u{e9}))", "(S (N cafe\u{301}))"), [""; 0]);
}

#[test]
fn trace_with_another_antecedent_is_one_difference() {
    let old = "(S (NP-1 (N a)) (NP-2 (N b)) (NP (-NONE- *T*-1)))";
    let new = "(S (NP-1 (N a)) (NP-2 (N b)) (NP (-NONE- *T*-2)))";
    assert_eq!(compare_brackets(old, new), ["Index: 1 -> 2"]);
}

#[test]
fn moved_constituent_is_one_difference() {
    let high = "(VP (V saw) (NP (NP (N men))) (PP (P with) (NP (N hats))))";
    let low = "(VP (V saw) (NP (NP (N men)) (PP (P with) (NP (N hats)))))";
    assert_eq!(compare_brackets(high, low), ["Parent: VP -> NP"]);
    assert_eq!(compare_brackets(low, high), ["Parent: NP -> VP"]);
}

#[test]
fn added_phrase_does_not_change_its_children() {
    let differences = compare_brackets("(S (D a) (N b) (V c))", "(S (NP (D a) (N b)) (V c))");
    assert_eq!(differences, ["Node(Phrase): _ -> NP"]);
}

#[test]
fn trace_moves_rather_than_the_word_that_it_passes() {
    let differences = compare_brackets("(S (NP (-NONE- *)) (V go))", "(S (V go) (NP (-NONE- *)))");
    assert_eq!(differences, ["Position: _ -> _"]);
}

#[test]
fn labels_and_metadata_are_compared_by_their_parts() {
    let old = "( (S (NP-SBJ (N a)) (V b)) (ID one))";
    let new = "( (S (PP-SBJ-LOC (N a)) (V b)) (ID two))";
    let expected = ["Category: NP -> PP", "FunctionTag LOC: _ -> LOC", "Form: one -> two"];
    assert_eq!(compare_brackets(old, new), expected);
}

#[test]
fn inserted_word_does_not_change_renumbered_heads() {
    let old = "1 dogs 2 nsubj 2:nsubj; 2 bark 0 root 0:root";
    let new = "1 the 2 det 2:det; 2 dogs 3 nsubj 3:nsubj; 3 bark 0 root 0:root";
    assert_eq!(compare_rows(old, new), ["Node(Word): _ -> the"]);
    assert_eq!(compare_rows(new, old), ["Node(Word): the -> _"]);
}

#[test]
fn retokenization_is_found_between_other_changes() {
    let old = "1 x 0 root; 2 , 1 dep; 3 e-mail 1 dep; 4 , 1 dep; 5 y 1 dep";
    let new = "1 z 0 root; 2 , 1 dep; 3 e 1 dep; 4 - 3 dep; 5 mail 3 dep; 6 , 1 dep; 7 w 1 dep";
    let expected = ["Form: x -> z", "Tokenization: e-mail -> e - mail", "Form: y -> w"];
    assert_eq!(compare_rows(old, new), expected);
}

#[test]
fn every_column_and_kind_of_row_is_compared() {
    let old = "1 a 0 root 0:root Case=Nom; 2 b 1 obl 1:obl; 3 c 1 dep 1:dep";
    let new = "1-2 ab; 1 a 0 root 0:root Case=Acc; 2 b 3 nmod 3:nmod; 2.1 e; 3 c 1 dep 1:dep";
    let expected = [
        "Node(MultiwordToken): _ -> ab",
        "Feature Case: Nom -> Acc",
        "Parent: 1 -> 3",
        "Relation: obl -> nmod",
        "EnhancedArc: 1:obl -> 3:nmod",
        "Node(EmptyElement): _ -> e",
    ];
    assert_eq!(compare_rows(old, new), expected);
}

#[test]
fn longest_sentences_with_no_common_word_are_aligned_by_position() {
    let [old, new] = ["a", "b"].map(|prefix| {
        let words: String = (0..MAX_WORDS).map(|index| format!(" (N {prefix}{index})")).collect();
        format!("(S{words})")
    });
    assert_eq!(compare_brackets(&old, &new).len(), MAX_WORDS);
}

#[test]
fn reference_in_misc_differs_only_if_it_is_to_another_word() {
    let add_reference =
        |rows, id| build_conllu(rows).replacen("\t_\n", &format!("\tCxnElt={id}:c\n"), 1);
    let old = add_reference("1 a 0 root; 2 b 1 obj", 2);
    let compare_with = |id| {
        compare_texts(Format::Conllu, &old, &add_reference("1 a 0 root; 2 x 3 det; 3 b 1 obj", id))
    };
    assert_eq!(compare_with(3), ["Node(Word): _ -> x"]);
    assert_eq!(compare_with(2), ["Misc CxnElt: 2:c -> 2:c", "Node(Word): _ -> x"]);
}
