//! Merging of the errors of one kind that occur throughout a file.

use treewright_syntax::Format::{Conllu, Wca};
use treewright_syntax::{FixKind, SyntaxErrorKind};

use crate::assertions::{apply_all_fixes, format_errors, read_document};
use crate::conllu::build_rows;

#[test]
fn systematic_error_is_reported_and_fixed_once() {
    let valid_text = build_rows("1 a X 0 root;").repeat(200);
    let spaced = valid_text.replace('\t', " ");
    let errors = format_errors(&read_document(Conllu, &spaced));
    assert!(matches!(&errors[..], [only] if only.ends_with("at 199 more locations in this file.")));
    assert_eq!(apply_all_fixes(Conllu, &spaced), valid_text);
}

#[test]
fn infrequent_errors_are_reported_separately() {
    let text = build_rows("1 a X 0 root;;1 a X 0 root;;1 a X 2 dep;").repeat(20);
    assert_eq!(format_errors(&read_document(Conllu, &text)).len(), 20);
}

#[test]
fn errors_of_different_kinds_are_merged_separately() {
    let text = build_rows("1 a X 7 dep;;1 b X 88 dep;;1 a X x dep;").repeat(10);
    let errors = read_document(Conllu, &text).collect_errors();
    let kinds: Vec<_> = errors.iter().map(|error| error.kind).collect();
    assert_eq!(kinds, [SyntaxErrorKind::HeadOutOfRange, SyntaxErrorKind::NonNumericHead]);
}

#[test]
fn merged_fix_contains_only_fixes_of_the_first_kind() {
    let text = "a n shfit\n\nb n shift redcue np\n\n".repeat(10);
    let errors = read_document(Wca, &text).collect_errors();
    assert_eq!(errors.len(), 1);
    assert_eq!(errors[0].fix_kind, Some(FixKind::ReplaceWithKeyword("shift")));
    assert_eq!(errors[0].fix.as_ref().unwrap().title, "Change to `shift` throughout the file");
    assert_eq!(apply_all_fixes(Wca, &text), text.replace("shfit", "shift"));
}
