//! Completion of each kind of field.

use insta::assert_snapshot;
use treewright_base::TextEdit;
use treewright_ide::compute_completions;

use crate::corpora::{BRACKETS_CORPUS, WCA_CORPUS, build_conllu_corpus, format_conllu};
use crate::fixture::Fixture;

/// Returns the best item at the cursor of `text`, the other items in alphabetical order, and the
/// cursor's line after the best item is applied. The model is trained only on `training_corpus`.
fn format_completions(training_corpus: &str, file_name: &str, text: &str) -> String {
    let fixture = Fixture::new(&format!("{training_corpus}//- {file_name}\n{text}"));
    let model = Fixture::new(training_corpus).train_model();
    let list = compute_completions(fixture.context(), fixture.cursor_offset, Some(&model));
    let Some(list) = list.filter(|list| !list.items.is_empty()) else { return "nothing".into() };
    let mut item_texts: Vec<&str> = list.items.iter().map(|item| &*item.text).collect();
    item_texts[1..].sort_unstable();
    let edited_text =
        fixture.apply_edits(&[TextEdit { range: list.range, text: item_texts[0].into() }]);
    let line_index = fixture.context().file.document.rope().byte_to_line(fixture.cursor_offset);
    let line = edited_text.lines().nth(line_index).unwrap();
    format!("{} => {}", item_texts.join(", "), line.replace('\t', " "))
}

fn complete_wca(text: &str) -> String {
    format_completions(WCA_CORPUS, "a.wca", text)
}

#[test]
fn only_legal_actions_are_listed() {
    assert_snapshot!(complete_wca("the art $0\ndog n\nran v\n"), @r"shift => the art shift");
    assert_snapshot!(complete_wca("the art shift\ndog n shift $0\nran v\n"), @r"reduce np, reduce snt, shift, unary => dog n shift reduce np");
    assert_snapshot!(complete_wca("the art shift\ndog n shift reduce np\nran v shift $0"), @r"reduce snt, reduce np, unary => ran v shift reduce snt");
    assert_eq!(complete_wca("the art shift reduce np\ndog n $0\nran v\n"), "nothing");
}

#[test]
fn partly_typed_action_is_completed() {
    let typed_actions = ["red$0", "reduce$0", "reduce $0", "reduce n$0", "re$0duce snt"];
    for action in typed_actions {
        let result = complete_wca(&format!("the art shift\r\ndog n shift {action}\r\nran v\r\n"));
        assert!(result.ends_with("=> dog n shift reduce np"), "{action}: {result}");
    }
    assert_snapshot!(complete_wca("the art shift\ndog n shift reduce $0\nran v\n"), @"np, snt => dog n shift reduce np");
    assert_snapshot!(complete_wca("word: the dog ran\nclass: art n v\naction: shift,shift,r$0\n"), @"reduce np, reduce snt, shift, unary => action: shift,shift,reduce np");
}

#[test]
fn other_syntax_errors_in_the_sentence_do_not_prevent_completion() {
    assert_snapshot!(complete_wca("the art shfit\ndog n shift r$0\nran v shift reduce\n"), @r"reduce np, reduce snt, shift, unary => dog n shift reduce np");
}

#[test]
fn classes_are_ranked_by_the_tagger() {
    assert_snapshot!(complete_wca("the _\ndog _$0\nran _\n"), @r"n, art, v => dog n");
    assert_snapshot!(complete_wca("word: the dog ran\nclass: art $0\n"), @r"n, art, v => class: art n");
    assert_eq!(complete_wca("the art\ndo$0g n\n"), "nothing");
    assert_eq!(complete_wca("# the $0\ndog n\n"), "nothing");
}

#[test]
fn senses_are_completed_after_a_percent_sign() {
    let training_corpus = "//- trained.wca\nthe art shift\nlight n%lamp shift reduce np\n";
    assert_snapshot!(format_completions(training_corpus, "a.wca", "the art\nlight n%$0\n"), @r"lamp => light n%lamp");
    assert_snapshot!(format_completions(training_corpus, "a.wca", "the art\nlight x$0%glow\n"), @r"n, art => light n%glow");
}

#[test]
fn bracket_completion_includes_function_tags_and_preserves_indices() {
    let apply_best_item = |text| {
        format_completions(BRACKETS_CORPUS, "a.mrg", text).split_once("=> ").unwrap().1.to_owned()
    };
    assert_snapshot!(apply_best_item("(S (X$0-1 (D a) (N cat)) (VP (V ran)))"), @r"(S (NP-SBJ-1 (D a) (N cat)) (VP (V ran)))");
    assert_snapshot!(apply_best_item("(S (NP (D a) (X$0-1 cat)) (V ran) (N *ICH*-1))"), @r"(S (NP (D a) (N-1 cat)) (V ran) (N *ICH*-1))");
    assert_snapshot!(apply_best_item("(S (NP (D a) (N cat)) ($0 (V ran)))"), @r"(S (NP (D a) (N cat)) (VP (V ran)))");
    assert_snapshot!(apply_best_item("(S (NP (D a) (N cat)) (V$0 (V ran))"), @r"(S (NP (D a) (N cat)) (VP (V ran))");
    assert_snapshot!(format_completions(BRACKETS_CORPUS, "a.mrg", "(_ (_ a) ($0 cat) (_ ran))"), @r"N, D, J, V => (_ (_ a) (N cat) (_ ran))");
}

#[test]
fn completion_replaces_exactly_the_class_in_any_normal_form() {
    // NFC lengthens U+0958 and shortens `e` with U+0301.
    for class in ["\u{958}", "e\u{301}", "\u{958}-x"] {
        for (index, trace) in [("", ""), ("-1", " (N *ICH*-1)")] {
            let format_tree =
                |class: &str| format!("(S (NP (D a) ({class}{index} cat)) (V ran){trace})");
            let result =
                format_completions(BRACKETS_CORPUS, "a.mrg", &format_tree(&format!("$0{class}")));
            assert_eq!(result.split_once("=> ").unwrap().1, format_tree("N"));
        }
    }
}

#[test]
fn conllu_completion_lists_classes_relations_and_acyclic_heads() {
    let complete_conllu =
        |rows| format_completions(&build_conllu_corpus(), "a.conllu", &format_conllu(rows));
    assert_snapshot!(complete_conllu("the _ _ _ / dog $0 _ _ / ran _ _ _"), @r"NOUN, DET, VERB => 2 dog _ NOUN _ _ _ _ _ _");
    assert_snapshot!(complete_conllu("the DET 2 _ / dog NOUN _$0 _ / ran VERB _ _"), @r"3, 0 => 2 dog _ NOUN _ _ 3 _ _ _");
    assert_snapshot!(complete_conllu("the DET $0 _ / dog NOUN _ _ / ran VERB 0 root"), @r"2, 3 => 1 the _ DET _ _ 2 _ _ _");
    assert_snapshot!(complete_conllu("the DET 2 det / dog NOUN 3 nsubj / ran VERB $0 root"), @r"0 => 3 ran _ VERB _ _ 0 root _ _");
    assert_snapshot!(complete_conllu("the DET _ _ / dog NOUN 3 n$0 / ran VERB _ _"), @r"nsubj, det => 2 dog _ NOUN _ _ 3 nsubj _ _");
    assert_snapshot!(complete_conllu("the DET _ _ / dog NOUN _ _ / ran VERB 0 $0"), @r"root => 3 ran _ VERB _ _ 0 root _ _");
}

#[test]
fn keywords_are_listed_without_a_model() {
    let fixture = Fixture::new("//- a.wca\nthe art shift\ndog n shift $0\nran v\n");
    let list = compute_completions(fixture.context(), fixture.cursor_offset, None).unwrap();
    assert_eq!(
        list.items.iter().map(|item| &item.text).collect::<Vec<_>>(),
        ["shift", "reduce", "unary"]
    );
}

/// Returns the items for `row`, in order. It follows a corpus with all columns. Spaces stand for tabs.
fn complete_row(row: &str) -> Vec<String> {
    let rows = "1 dogs dog NOUN NNS Number=Plur 0 root _ Gloss=dog\n\n\
                1 saw saw NOUN NN Number=Sing 0 root _ _\n\n\
                1 saw see VERB VBD Mood=Ind|Tense=Past 0 root _ SpaceAfter=No\n\n\
                1 sit sit VERB VB Tense=Pres 0 root _ _\n\n";
    let fixture =
        Fixture::new(&format!("//- a.conllu\n{}", [rows, row].concat().replace(' ', "\t")));
    let list = compute_completions(fixture.context(), fixture.cursor_offset, None).unwrap();
    list.items.into_iter().map(|item| item.text).collect()
}

#[test]
fn lemmas_and_xpos_of_the_same_word_come_first() {
    assert_eq!(complete_row("1 saw _$0 VERB _ _ _ _ _ _"), ["see", "saw"]);
    assert_eq!(complete_row("1 sat s$0"), ["saw", "see", "sit"]);
    assert_eq!(complete_row("1 saw _ VERB $0"), ["VBD", "NN", "VB", "NNS"]);
}

#[test]
fn feature_names_values_and_misc_keys_are_completed() {
    assert_eq!(complete_row("1 sat _ VERB _ Mood=Ind|$0 _ _ _ _"), ["Tense", "Number"]);
    assert_eq!(complete_row("1 sit _ VERB _ Tense=P$0 _ _ _ _"), ["Pres", "Past"]);
    assert_eq!(complete_row("1 dogs _ _ _ Number=Sing,$0"), ["Plur", "Sing"]);
    assert_eq!(complete_row("1 dogs _ _ _ _ _ _ _ Sp$0"), ["SpaceAfter", "Gloss"]);
}

#[test]
fn rare_value_outside_the_sample_is_found_by_its_prefix() {
    let format_rows = |count, value| format!("1 a _ X _ Case={value} 0 root _ _\n\n").repeat(count);
    let rows = [format_rows(301, "Nom"), format_rows(1, "Voc"), format_rows(300, "Nom")].concat();
    assert_eq!(complete_row(&format!("{rows}1 b _ X _ Case=$0")), ["Nom", "Voc"]);
}

#[test]
fn lemmas_are_completed_in_brackets() {
    let text = "(S (N dogs-dog) (V sit-sit) (. .-.))\n(S (N dogs-d$0) (V sat-sit) (. .-.))";
    let fixture = Fixture::new(&format!("//- a.psd\n{text}"));
    let list = compute_completions(fixture.context(), fixture.cursor_offset, None).unwrap();
    assert_eq!(list.items.iter().map(|item| &item.text).collect::<Vec<_>>(), ["dog"]);
}

#[test]
fn heads_are_completed_in_a_sentence_with_a_cycle() {
    let rows = "1 a _ X _ _ 2 x _ _\n2 b _ X _ _ 1 x _ _\n3 c _ X _ _ $0";
    assert_eq!(complete_row(rows), ["0", "2", "1"]);
}

#[test]
fn empty_ud_corpus_offers_the_universal_values() {
    let is_offered = |file_name: &str, columns: &str, expected: &str| {
        let row = format!("1 dogs _ {columns} _ _\n2 bark _ _ _ _ _ _ _ _\n").replace(' ', "\t");
        let fixture = Fixture::new(&format!("//- {file_name}\n{row}"));
        compute_completions(fixture.context(), fixture.cursor_offset, None)
            .is_some_and(|list| list.items.iter().any(|item| item.text == expected))
    };
    for (columns, expected) in [
        ("_$0 _ _ _ _", "NOUN"),
        ("_ _ _$0 _ _", "Number"),
        ("_ _ Number=$0 _ _", "Plur"),
        ("_ _ _ 2 _$0", "nsubj"),
        // The typed text is a relation of the corpus, and is not universal.
        ("_ _ _ 2 ns$0", "nsubj"),
    ] {
        assert!(is_offered("en_new-ud-train.conllu", columns, expected), "{columns}");
        assert!(!is_offered("other.conllu", columns, expected), "{columns}");
    }
}
