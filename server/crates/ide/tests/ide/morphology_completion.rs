//! Completion of lemmas and features by the model.

use treewright_ide::compute_completions;

use crate::fixture::Fixture;

/// Returns the best item for `row`, which has a word that the corpus lacks. Spaces stand for tabs.
fn complete_new_word(row: &str) -> String {
    let write_rows = |stem| {
        format!(
            "1 {stem} {stem} NOUN _ Number=Sing 0 root _ _\n\n1 {stem}s {stem} NOUN _ Number=Plur 0 root _ _\n\n"
        )
    };
    let corpus = ["dog", "cat", "tree", "book", "lamp", "road"].map(write_rows).concat();
    let create_fixture =
        |rows: &str| Fixture::new(&format!("//- a.conllu\n{}", rows.replace(' ', "\t")));
    let model = create_fixture(&corpus).train_model();
    let fixture = create_fixture(&(corpus + row));
    let list = compute_completions(fixture.context(), fixture.cursor_offset, Some(&model)).unwrap();
    assert!(list.items[0].probability > Some(0.5), "{list:?}");
    list.items[0].text.clone()
}

#[test]
fn predicted_lemmas_and_features_come_first() {
    assert_eq!(complete_new_word("1 boats _$0 NOUN _ _ _ _ _ _"), "boat");
    assert_eq!(complete_new_word("1 boats _ NOUN _ Number=$0 _ _ _ _"), "Plur");
    assert_eq!(complete_new_word("1 boat _ NOUN _ Number=$0 _ _ _ _"), "Sing");
}
