//! A rename or a contradiction fix keeps the columns of a CoNLL-U row consistent.

use treewright_base::{CancellationToken, TextEdit};
use treewright_ide::{CodeActionEffect, FileEdits, RenameError, compute_rename_edits};

use crate::fixture::Fixture;

/// Returns a sentence. Each of `rows` has `FORM UPOS XPOS FEATS HEAD DEPREL DEPS`.
fn format_rows(rows: &[&str]) -> String {
    let format_row = |(id, row): (u32, &&str)| format!("{id} {} _\n", row.replacen(' ', " _ ", 1));
    (1..).zip(rows).map(format_row).collect::<String>().replace(' ', "\t") + "\n"
}

/// Returns the title and the result of adopting the analysis of `majority` at the first finding in
/// `minority` that has this fix.
fn adopt_majority(majority: &str, minority: &str) -> (String, String) {
    let fixture =
        Fixture::new(&format!("//- a.conllu\n{}//- b.conllu\n{minority}", majority.repeat(3)));
    let findings = fixture.context().collect_findings();
    let action = findings
        .iter()
        .flat_map(|finding| fixture.collect_actions(finding.range.start as usize, None))
        .find(|action| action.title.starts_with("Adopt the other side"))
        .unwrap();
    let CodeActionEffect::EditFile(edits) = &action.effect else { panic!("expected a file edit") };
    (action.title.replace("Adopt the other side's analysis: ", ""), fixture.apply_edits(edits))
}

/// Returns the text of each edited file after the name at the cursor is renamed to `new_text`.
fn apply_rename(fixture_text: &str, new_text: &str) -> Result<Vec<String>, RenameError> {
    let fixture = Fixture::new(fixture_text);
    let (context, token) = (fixture.context(), CancellationToken::default());
    let file_edits = compute_rename_edits(context, fixture.cursor_offset, new_text, &token)?;
    let apply_edits = |file_edits: &FileEdits| {
        let text = context.corpus.get_file(file_edits.file).unwrap().document.rope().to_string();
        TextEdit::apply_all(&file_edits.edits, &text)
    };
    Ok(file_edits.iter().map(apply_edits).collect())
}

const ROOT_ROW: &str = "go VERB _ _ 0 root 0:root";

#[test]
fn rename_rewrites_deps_except_for_subtypes_that_are_relations() {
    let build_sentence = |name: &str, cursor: &str| {
        format_rows(&[
            ROOT_ROW,
            &format!("a X _ _ 1 {cursor}{name} 1:{name}"),
            &format!("b X _ _ 1 {name} 1:{name}:in"),
            &format!("c X _ _ 3 conj 1:{name}:on|3:conj:and"),
            "d X _ _ 1 obl:agent 1:obl:agent:by",
            "e X _ _ 1 oblique 1:oblique|2:nmod:obl",
        ])
    };
    let result = apply_rename(&format!("//- a.conllu\n{}", build_sentence("obl", "$0")), "adv");
    assert_eq!(result.unwrap(), [build_sentence("adv", "")]);
}

#[test]
fn rename_of_a_subtype_reaches_an_empty_node_in_a_file_without_the_deprel() {
    let first = format_rows(&[ROOT_ROW, "a X _ _ 1 $0obl:agent 1:obl:agent:by"]);
    let second = format_rows(&[ROOT_ROW]).replace("\n\n", "\n")
        + &"1.1 a _ X _ _ _ _ 1:obl:agent _\n".replace(' ', "\t");
    let result = apply_rename(&format!("//- a.conllu\n{first}//- b.conllu\n{second}"), "agent");
    let expected = [first, second].map(|text| text.replace("$0", "").replace("obl:", ""));
    assert_eq!(result.unwrap(), expected);
}

#[test]
fn rename_keeps_deps_sorted_and_without_duplicates() {
    let sentence = format_rows(&[ROOT_ROW, "a X _ _ 1 $0obl 1:nsubj|1:obl"]);
    let fixture_text = format!("//- a.conllu\n{sentence}");
    for (new_text, deps) in [("dep", "1:dep|1:nsubj"), ("nsubj", "1:nsubj")] {
        let expected = format_rows(&[ROOT_ROW, &format!("a X _ _ 1 {new_text} {deps}")]);
        assert_eq!(apply_rename(&fixture_text, new_text).unwrap(), [expected]);
    }
    assert!(matches!(apply_rename(&fixture_text, "a|b"), Err(RenameError::InvalidName { .. })));
}

#[test]
fn adopted_class_includes_xpos_and_features() {
    let build_sentence = |tags: &str| format_rows(&[ROOT_ROW, &format!("home {tags} 1 dep _")]);
    let (adverb, noun) = (build_sentence("ADV RB _"), build_sentence("NOUN NN Number=Sing"));
    let expected_title = "the class `ADV` instead of `NOUN`, \
                          XPOS `RB` instead of `NN`, no FEATS `Number=Sing` for “home”";
    assert_eq!(adopt_majority(&adverb, &noun), (expected_title.into(), adverb.clone()));
    assert_eq!(adopt_majority(&noun, &adverb).1, noun);
}

#[test]
fn adopted_xpos_class_includes_features() {
    let build_sentence =
        |tags: &str| format_rows(&["go _ VB _ 0 root _", &format!("home _ {tags} 1 dep _")]);
    let noun = build_sentence("NN Number=Sing");
    let expected_title = "the class `NN` instead of `RB`, FEATS `Number=Sing` for “home”";
    assert_eq!(adopt_majority(&noun, &build_sentence("RB _")), (expected_title.into(), noun));
}

#[test]
fn adopted_arc_is_the_arc_of_the_other_side() {
    let build_sentence = |arcs: [(u32, &str); 3]| {
        let words = ["Birds NOUN", "eat VERB", "seeds NOUN"].into_iter().zip(arcs);
        let rows: Vec<String> = words
            .map(|(word, (head, relation))| {
                format!("{word} _ _ {head} {relation} {head}:{relation}")
            })
            .collect();
        format_rows(&rows.iter().map(String::as_str).collect::<Vec<_>>())
    };
    let transitive = build_sentence([(2, "nsubj"), (0, "root"), (2, "obj")]);
    for arcs in [
        [(2, "nsubj"), (0, "root"), (1, "nmod")],
        [(2, "nsubj"), (0, "root"), (2, "obl")],
        [(0, "root"), (1, "acl"), (2, "obj")],
    ] {
        let other = build_sentence(arcs);
        assert_eq!(adopt_majority(&transitive, &other).1, transitive);
        assert_eq!(adopt_majority(&other, &transitive).1, other);
    }
}

#[test]
fn adopted_arc_is_aligned_by_state_and_leaves_other_differences() {
    let majority = format_rows(&[
        "Birds NOUN _ _ 2 nsubj _",
        "eat VERB _ _ 0 root _",
        "seeds NOUN _ _ 2 obj _",
        ". PUNCT _ _ 2 punct _",
    ]);
    let build_sentence = |arc: &str| {
        format_rows(&[
            "The DET _ _ 2 det _",
            "Birds NOUN _ _ 3 nsubj _",
            "eat VERB _ _ 0 root _",
            &format!("seeds NOUN _ _ {arc} _"),
            ". PUNCT _ _ 3 dep _",
        ])
    };
    // The `classes` window ignores the determiner, which is already attached.
    let minority = build_sentence("2 nmod") + "//- treewright.toml\nwindow = 'classes'\n";
    assert_eq!(adopt_majority(&majority, &minority).1, build_sentence("3 obj"));
}

#[test]
fn edits_follow_declared_columns() {
    let header = "# global.columns = ID FORM DEPS FEATS UPOS HEAD DEPREL\n";
    let build_rows = |tags: &str, relation: &str, cursor: &str| {
        format!("1 go 0:root _ VERB 0 root\n2 home 1:{relation}:to {tags} 1 {cursor}{relation}\n\n")
            .replace(' ', "\t")
    };
    let noun = build_rows("Number=Sing NOUN", "obl", "");
    let adverb = format!("{header}{}", build_rows("_ ADV", "obl", ""));
    let expected = format!("{header}{noun}");
    assert_eq!(adopt_majority(&expected, &adverb).1, expected);
    let fixture_text = format!("//- a.conllu\n{header}{}", build_rows("_ ADV", "obl", "$0"));
    assert_eq!(apply_rename(&fixture_text, "adv").unwrap(), [adverb.replace("obl", "adv")]);
}
