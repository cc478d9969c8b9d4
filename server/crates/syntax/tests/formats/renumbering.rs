//! Updates of the word references in MISC when CoNLL-U words are renumbered.

use treewright_syntax::Format::Conllu;

use crate::assertions::{apply_all_fixes, read_document};

/// Returns a sentence whose second word has `id` and `misc`.
fn build_sentence(id: u32, misc: &str) -> String {
    format!("1 a _ X _ _ 0 root _ _\n{id} b _ X _ _ 1 dep _ {misc}\n").replace(' ', "\t")
}

#[test]
fn word_references_in_misc_are_renumbered() {
    for misc in [
        "CopyOf=ID",
        "CopyOf=-1|CorrectForm=5",
        "CheckAttachment=ID|SpaceAfter=No",
        "Cxn=Question#5|CxnElt=1:Question#5.Clause,ID:Question.Word,ID.1:Question.Verb",
    ] {
        let [misnumbered, expected] =
            [5, 2].map(|id| build_sentence(id, &misc.replace("ID", &id.to_string())));
        assert_eq!(apply_all_fixes(Conllu, &misnumbered), expected);
    }
}

#[test]
fn renumbering_is_not_offered_if_misc_refers_to_a_missing_word() {
    assert_eq!(read_document(Conllu, &build_sentence(3, "CopyOf=2")).collect_errors()[0].fix, None);
}
