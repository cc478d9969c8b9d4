//! The review of a file against another version.

use treewright_base::TextEdit;
use treewright_ide::compute_file_review;
use treewright_syntax::{Document, Format, ReadOptions};

#[test]
fn taking_the_old_side_of_every_change_restores_the_old_text() {
    let old_text = "(S (N a) (V b))\n(S (N c) (N d))\n(S (N e))\n(S (N last))\n";
    let mut text =
        String::from("(S (N added))\n(S (NP (P a)) (V b))\n(S (N c))\n(S (N d))\n(S (N e))");
    let read_document =
        |text: &str| Document::read(Format::Brackets, text, &ReadOptions::default());
    let mut descriptions = Vec::new();
    for _ in 0..10 {
        if let Some(sentence) =
            compute_file_review(&read_document(old_text), &read_document(&text), 0).selected
        {
            let change = &sentence.changes[0];
            text = TextEdit::apply_all(change.revert_edits.as_ref().unwrap(), &text);
            descriptions.push(change.description.clone());
        }
    }
    let expected = [
        "sentence added: added",
        "phrase added: NP",
        "class of “a”: N → P",
        "sentence split: c d → c ‖ d",
        "sentence removed: last",
    ];
    assert_eq!((descriptions, text.as_str()), (expected.map(String::from).to_vec(), old_text));
}
