//! Line endings, encodings, merge conflicts and pasted text, in every format.

use treewright_syntax::Format;

use crate::assertions::{assert_single_error, collect_annotations, format_errors, read_document};
use crate::conllu::build_rows;

/// Returns each format with a valid and an invalid sentence.
fn build_samples() -> [(Format, String, String); 3] {
    [
        (Format::Wca, "# c\ncafé n shift\nb v shift reduce s\n\n".into(), "a n shfit\n\n".into()),
        (Format::Brackets, "( (S (N café)\n  (V b)))\n\n".into(), "(S (N a) x)\n\n".into()),
        (
            Format::Conllu,
            build_rows("# c;1 café X 0 root;2 b X 1 dep;"),
            build_rows("1 a X 7 dep;"),
        ),
    ]
}

#[test]
fn line_endings_normalization_and_byte_order_marks_do_not_affect_reading() {
    for (format, valid_text, invalid_text) in build_samples() {
        let text = format!("{valid_text}{invalid_text}{valid_text}");
        let baseline = read_document(format, &text);
        assert_eq!((collect_annotations(&baseline).len(), format_errors(&baseline).len()), (2, 1));
        for variant in [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', " \t\n"),
            text.replace('é', "e\u{301}"),
            text.trim_end().into(),
            format!("\u{feff}{valid_text}{invalid_text}\u{feff}{valid_text}\n\n"),
        ] {
            let document = read_document(format, &variant);
            assert_eq!(
                collect_annotations(&document),
                collect_annotations(&baseline),
                "{variant:?}"
            );
            assert_eq!(format_errors(&document), format_errors(&baseline), "{variant:?}");
        }
        let spaced = format!("\n\n{}", text.replace("\n\n", "\n\n \n\n"));
        assert_eq!(
            collect_annotations(&read_document(format, &spaced)),
            collect_annotations(&baseline)
        );
    }
}

#[test]
fn merge_conflict_gives_one_error() {
    for (format, valid_text, _) in build_samples() {
        let text = format!(
            "<<<<<<< HEAD\n{valid_text}=======\n{valid_text}>>>>>>> theirs\n\n{valid_text}"
        );
        assert_single_error(format, &text, "1:1: Git conflict markers", 1);
    }
}

#[test]
fn plain_text_paragraphs_give_one_error() {
    let plain_text =
        "It rained. We (all of us) stayed in,\nand left the dog out.\n\n\"Why?\" she asked.\n\n";
    for (format, valid_text, _) in build_samples() {
        let line = valid_text.lines().count() + 1;
        let text = format!("{valid_text}{plain_text}{valid_text}");
        assert_single_error(format, &text, &format!("{line}:1: This is plain text"), 2);
    }
}

#[test]
fn file_extension_is_case_insensitive() {
    assert_eq!(Format::from_extension("MRG"), Some(Format::Brackets));
    assert_eq!(Format::from_extension("txt"), None);
}
