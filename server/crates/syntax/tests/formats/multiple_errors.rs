//! Tests that a sentence has one error for each cause, and that their fixes can be combined.

use treewright_syntax::Format;
use treewright_syntax::SyntaxErrorKind::{self, *};

use crate::annotation_tree::replace_spaces_with_tabs;
use crate::assertions::{apply_all_fixes, read_document};

fn collect_kinds(format: Format, text: &str) -> Vec<SyntaxErrorKind> {
    read_document(format, text).collect_errors().iter().map(|error| error.kind).collect()
}

#[test]
fn class_that_is_joined_to_its_word_is_not_removed() {
    for (node, has_fix) in [("(NNlaser)", false), ("(NP)", true)] {
        let text = format!("(NP {node} (NN scan))\n");
        let document = read_document(Format::Brackets, &text);
        assert_eq!(document.blocks()[0].errors[0].fix.is_some(), has_fix, "{node}");
    }
}

#[test]
fn independent_conllu_errors_are_all_reported() {
    let text = replace_spaces_with_tabs(
        "1 a _ X _ _ 1 dep _ _\n2 b _ X _ _ 9 dep _ _\n3 c _ X _ 0 root _ _\n\
         4 d  X _ _ x dep _ _\n5-9 e _ _ _ _ _ _ _ _\n5 e _ X _ _ 5 dep _ _\n",
    );
    assert_eq!(
        collect_kinds(Format::Conllu, &text),
        [
            HeadCycle,
            HeadOutOfRange,
            WrongColumnCount,
            EmptyColumn(2),
            NonNumericHead,
            InvalidRange,
            HeadCycle
        ]
    );
}

#[test]
fn deleted_row_is_one_error() {
    let text = replace_spaces_with_tabs("2 b _ X _ _ 3 dep _ _\n3 c _ X _ _ 2 dep _ _\n");
    assert_eq!(collect_kinds(Format::Conllu, &text), [MisnumberedWord]);
}

#[test]
fn column_missing_from_every_row_is_one_error() {
    let text = replace_spaces_with_tabs("1 a _ X _ _ 0 root _\n2 b _ X _ _ 1 dep _\n");
    assert_eq!(collect_kinds(Format::Conllu, &text), [WrongColumnCount]);
    assert_eq!(collect_kinds(Format::Conllu, &apply_all_fixes(Format::Conllu, &text)), []);
}

#[test]
fn independent_bracket_errors_are_all_fixed() {
    let text = "(S (NP ) (V a) b (N c)";
    assert_eq!(collect_kinds(Format::Brackets, text), [UnclosedTree, EmptyNode, WordBetweenNodes]);
    assert_eq!(apply_all_fixes(Format::Brackets, text), "(S (V a) (_ b) (N c))");
    assert_eq!(collect_kinds(Format::Brackets, "(@S (@NP (N a)) (V b))"), [PartialPhraseLabel; 2]);
}

#[test]
fn independent_wca_errors_are_all_reported() {
    let text = "a x shfit, reduse np\nb shift\nc x shift # d e\n";
    assert_eq!(
        collect_kinds(Format::Wca, text),
        [MistypedAction, MistypedAction, MissingClass, InlineComment]
    );
}
