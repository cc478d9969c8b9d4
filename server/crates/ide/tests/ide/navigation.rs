//! Definitions, references, highlights, rename, sentence IDs and selection ranges.

use treewright_base::{CancellationToken, TextEdit};
use treewright_ide::{
    FileRange, RenameError, compute_highlights, compute_rename_edits, compute_selection_ranges,
    find_definition, find_references, find_sentences_by_id,
};

use crate::fixture::Fixture;

const CONLLU_SENTENCE: &str = "1\tthe\t_\tD\t_\t_\t2\tdet\t_\t_\n\
                               2\tdog\t_\tN\t_\t_\t3\tnsubj\t_\t_\n\
                               3\tran\t_\tV\t_\t_\t0\troot\t_\t_\n";

/// Two sentences with every column filled. Spaces stand for tabs.
const FULL_ROWS: &str = "1 who who PRON WP Case=Gen|PronType=Int,Rel 2 obl 2:obl:in Gloss=who
2 saw see VERB VBD Mood=Ind|Tense=Past 0 root 0:root SpaceAfter=No

1 see see VERB VB PronType=Gen|Tense=Pres 0 root 0:root _
2 me I PRON PRP Case=Gen 1 obl:agent 1:obl|1:obl:agent:by Tense=Past
";

/// Returns [`FULL_ROWS`] with the first occurrence of `marked_text` given its cursor mark.
fn mark_rows(marked_text: &str) -> String {
    FULL_ROWS.replacen(&marked_text.replace("$0", ""), marked_text, 1).replace(' ', "\t")
}

/// Returns [`FULL_ROWS`] after the name marked in `marked_text` is renamed to `new_text`.
fn rename_in_rows(marked_text: &str, new_text: &str) -> Result<String, RenameError> {
    Ok(apply_rename("conllu", &mark_rows(marked_text), new_text)?.replace('\t', " "))
}

/// Returns the text of the definition of the cursor of `text`.
fn find_definition_text(extension: &str, text: &str) -> Option<String> {
    let fixture = create_fixture(extension, text);
    let range = find_definition(fixture.context(), fixture.cursor_offset)?;
    Some(fixture.get_text()[range.to_range()].into())
}

fn create_fixture(extension: &str, text: &str) -> Fixture {
    Fixture::new(&format!("//- a.{extension}\n{text}"))
}

/// Returns the line number and the text of each reference to the cursor of `text`.
fn format_references(extension: &str, text: &str) -> Vec<String> {
    let fixture = create_fixture(extension, text);
    let (text, token) = (fixture.get_text(), CancellationToken::default());
    let references = find_references(fixture.context(), fixture.cursor_offset, &token).unwrap();
    let format_location = |FileRange { range, .. }| {
        let line_number = text[..range.start as usize].split('\n').count();
        format!("{line_number} {}", &text[range.to_range()])
    };
    references.unwrap().locations.into_iter().map(format_location).collect()
}

/// Returns the edits that rename the name at the cursor, in the only file of `fixture`.
fn compute_file_rename_edits(
    fixture: &Fixture,
    new_text: &str,
) -> Result<Vec<TextEdit>, RenameError> {
    let token = CancellationToken::default();
    compute_rename_edits(fixture.context(), fixture.cursor_offset, new_text, &token)
        .map(|mut file_edits| file_edits.remove(0).edits)
}

/// Returns `text` after the name at its cursor is renamed to `new_text`.
fn apply_rename(extension: &str, text: &str, new_text: &str) -> Result<String, RenameError> {
    let fixture = create_fixture(extension, text);
    Ok(fixture.apply_edits(&compute_file_rename_edits(&fixture, new_text)?))
}

/// Returns the text of each selection range at the cursor of `text`.
fn collect_selected_texts(extension: &str, text: &str) -> Vec<String> {
    let fixture = create_fixture(extension, text);
    let text = fixture.get_text();
    let ranges = compute_selection_ranges(fixture.context(), fixture.cursor_offset);
    ranges.iter().map(|range| text[range.to_range()].into()).collect()
}

#[test]
fn name_references_have_correct_offsets_in_every_block_batch() {
    let trees = "(S (N a) (V b))\n".repeat(200).replacen("N", "$0N", 1);
    let expected: Vec<String> = (1..=200).map(|line_number| format!("{line_number} N")).collect();
    assert_eq!(format_references("mrg", &trees), expected);
}

#[test]
fn step_references_are_the_occurrences_of_its_window() {
    let wca = "a n shift $0unary x\n\nb n shift unary y\n\nc v shift unary x\n";
    assert_eq!(format_references("wca", wca), ["1 unary x", "3 unary y"]);
    let trees = "(NP (D a) (N b)$0)\n(XP (D a) (N b))\n(NP (D a) (V c))\n";
    assert_eq!(format_references("mrg", trees), ["1 NP", "2 XP"]);
    let rows = format!("{}\n{CONLLU_SENTENCE}", CONLLU_SENTENCE.replace("3\tnsubj", "$03\tnsubj"));
    assert_eq!(format_references("conllu", &rows), ["2 3", "6 3"]);
}

#[test]
fn name_references_are_its_occurrences_of_the_same_kind() {
    assert_eq!(
        format_references("wca", "x x shift unary x$0\n\nb n shift unary @x\n"),
        ["1 x", "3 x"]
    );
    assert_eq!(format_references("mrg", "(N (N $0N))\n(V N)\n(N a)"), ["1 N", "2 N"]);
    assert_eq!(format_references("mrg", "(N ($0N N))\n(V N)\n(N-1 a)"), ["1 N", "3 N"]);
}

#[test]
fn rename_preserves_tags_and_indices_and_includes_empty_nodes() {
    let tree = "( (S (NP-SBJ-1 (NP NP)) (NP-SBJ=2 (-NONE- *T*)) /* (NP x) */ (NPX (V b))) (ID NP))";
    let renamed_label = apply_rename("mrg", &tree.replacen("NP", "$0NP", 1), "DP").unwrap();
    assert_eq!(renamed_label, tree.replace("NP-", "DP-"));
    let renamed_tag = apply_rename("mrg", &tree.replacen("SBJ", "$0SBJ", 1), "SUB").unwrap();
    assert_eq!(renamed_tag, tree.replace("SBJ", "SUB"));
    let renamed_class = apply_rename("psd", "(CP ($0C 0) (C that) (C-1 as))", "K").unwrap();
    assert_eq!(renamed_class, "(CP (K 0) (K that) (K-1 as))");
}

#[test]
fn rename_preserves_partial_prefixes_and_senses_and_escapes_the_new_name() {
    let wca = "a n%x shift\nb n shift reduce @np\nc v shift reduce np\n";
    let renamed_label = apply_rename("wca", &wca.replace("@", "@$0"), "x,y").unwrap();
    assert_eq!(renamed_label, wca.replace("np", "x\\,y"));
    let renamed_class = apply_rename("wca", &wca.replace("b n", "b $0n"), "a b").unwrap();
    assert_eq!(renamed_class, wca.replace(" n%", " a\\ b%").replace(" n ", " a\\ b "));
    assert_eq!(
        apply_rename("conllu", &CONLLU_SENTENCE.replace("det", "$0det"), "x").unwrap(),
        CONLLU_SENTENCE.replace("det", "x")
    );
}

#[test]
fn large_rename_merges_adjacent_edits() {
    let trees = "(S (NP-SBJ (N é)) (NP (N NP)))\r\n".repeat(3_000);
    let fixture = create_fixture("mrg", &trees.replacen("NP", "$0NP", 1));
    let edits = compute_file_rename_edits(&fixture, "DP").unwrap();
    assert_eq!(edits.len(), 1);
    assert!(fixture.apply_edits(&edits) == trees.replace("(NP", "(DP"));
}

#[test]
fn rename_rejects_invalid_names_and_unreadable_occurrences() {
    assert_eq!(apply_rename("mrg", "($0NP (N a))", " "), Err(RenameError::EmptyName));
    for new_text in ["N P", "N(", "NP-X", "@NP", "ROOT", "ID", "_"] {
        let result = apply_rename("mrg", "($0NP (N a))", new_text);
        assert!(matches!(result, Err(RenameError::InvalidName { .. })), "{new_text}");
    }
    assert!(apply_rename("wca", "a n shift unary @$0x", "shift").is_err());
    assert!(apply_rename("mrg", "(NP-$0SBJ (N a))", "1").is_err());
    assert!(apply_rename("conllu", &CONLLU_SENTENCE.replace("det", "$0det"), "root").is_err());
    assert_eq!(apply_rename("mrg", "(NP (N $0a))", "b"), Err(RenameError::NotRenamable));
    let expected_error = RenameError::UnreadableText { file_name: "a.mrg".into(), line: 2 };
    assert_eq!(apply_rename("mrg", "($0NP (N a))\n(NP (N a) x (N b))", "DP"), Err(expected_error));
}

#[test]
fn rename_matches_any_unicode_normal_form() {
    let result = apply_rename("mrg", "(S ($0\u{958} a) (\u{915}\u{93c} b))", "N");
    assert_eq!(result.unwrap(), "(S (N a) (N b))");
    let result = apply_rename("mrg", "(S ($0K a))\n(S (\u{212a} b))", "N");
    assert_eq!(result.unwrap(), "(S (N a))\n(S (N b))");
    let result = apply_rename("mrg", "(S ($0\u{e9} a))\n(S (e\u{301} a) x (N b))", "N");
    assert_eq!(result, Err(RenameError::UnreadableText { file_name: "a.mrg".into(), line: 2 }));
}

#[test]
fn selection_expands_one_phrase_at_a_time() {
    assert_eq!(
        collect_selected_texts("mrg", "(S (NP (D the) (N $0dog)) (V ran))"),
        ["dog", "(N dog)", "(NP (D the) (N dog))", "(S (NP (D the) (N dog)) (V ran))"]
    );
    let lines = "word: the $0dog ran\nclass: d n v\naction: shift shift reduce np shift reduce s";
    assert_eq!(collect_selected_texts("wca", lines)[..3], ["dog", "the dog", "the dog ran"]);
    let rows = collect_selected_texts("conllu", &CONLLU_SENTENCE.replace("the", "$0the"));
    assert_eq!(rows.iter().map(|text| text.lines().count()).collect::<Vec<_>>(), [1, 1, 2, 3]);
}

#[test]
fn references_cover_lemmas_xpos_features_and_misc_keys() {
    let find = |marked_text| format_references("conllu", &mark_rows(marked_text));
    assert_eq!(find("saw $0see"), ["2 see", "4 see"]);
    assert_eq!(find("$0VB "), ["4 VB"]);
    assert_eq!(find("$0Tense"), ["2 Tense", "4 Tense"]);
    assert_eq!(find("Case=$0Gen"), ["1 Gen", "5 Gen"]);
    assert_eq!(find("Int,R$0el"), ["1 Rel"]);
    assert_eq!(find("by $0Tense"), ["5 Tense"]);
}

#[test]
fn references_match_escaped_and_decomposed_text() {
    let trees = "(S (N $0caf\u{e9}))\n(S (N cafe\u{301}))\n(S (N cafe))";
    assert_eq!(format_references("mrg", trees), ["1 caf\u{e9}", "2 cafe\u{301}"]);
    let trees = "(S (N $0a-LRB-s-RRB-))\n(S (N a\\(s\\)))";
    assert_eq!(format_references("mrg", trees), ["1 a-LRB-s-RRB-", "2 a\\(s\\)"]);
}

#[test]
fn index_references_and_highlights_stay_in_their_sentence() {
    let tree = "(S (NP-1 (N a))\n (NP=1 (N b))\n (NP (-NONE- *T*-1)))\n";
    let trees = format!("{tree}{}", tree.replacen("-1", "-$01", 1));
    assert_eq!(format_references("mrg", &trees), ["4 1", "5 1", "6 1"]);
    let count_highlights = |text: &str| {
        let fixture = create_fixture("mrg", text);
        compute_highlights(fixture.context(), fixture.cursor_offset).len()
    };
    assert_eq!(count_highlights(&trees), 3);
    assert_eq!(count_highlights(&tree.repeat(2).replacen("NP", "$0NP", 1)), 6);
}

#[test]
fn rename_covers_lemmas_xpos_and_misc_keys() {
    let rename = |marked_text, new_text| rename_in_rows(marked_text, new_text).unwrap();
    assert_eq!(rename("saw $0see", "view"), FULL_ROWS.replace("see VERB", "view VERB"));
    assert_eq!(rename("$0VB ", "VBP"), FULL_ROWS.replace("VB ", "VBP "));
    assert_eq!(rename("$0Gloss", "Sense"), FULL_ROWS.replace("Gloss", "Sense"));
    let trees = "(S (N dogs-$0dog) (V ran-run) (N dog-dog) (. .-.))\n";
    assert_eq!(
        apply_rename("psd", trees, "hound").unwrap(),
        trees.replace("-$0dog", "-dog").replace("-dog", "-hound")
    );
}

#[test]
fn rename_keeps_features_and_their_values_sorted() {
    let rename = |marked_text, new_text| rename_in_rows(marked_text, new_text).unwrap();
    assert_eq!(
        rename("$0Mood", "VerbForm"),
        FULL_ROWS.replace("Mood=Ind|Tense=Past", "Tense=Past|VerbForm=Ind")
    );
    assert_eq!(rename("Case=$0Gen", "Dat"), FULL_ROWS.replace("Case=Gen", "Case=Dat"));
    assert_eq!(rename("Int,$0Rel", "Dem"), FULL_ROWS.replace("Int,Rel", "Dem,Int"));
    assert_eq!(rename("Int,$0Rel", "Int"), FULL_ROWS.replace("Int,Rel", "Int"));
}

#[test]
fn rename_of_a_relation_includes_its_enhanced_labels() {
    assert_eq!(
        rename_in_rows("$0obl ", "x").unwrap(),
        FULL_ROWS
            .replace("obl 2:obl", "x 2:x")
            .replace("1:obl|1:obl:agent:by", "1:obl:agent:by|1:x")
    );
    assert_eq!(rename_in_rows("$0obl:agent", "x").unwrap(), FULL_ROWS.replace("obl:agent", "x"));
}

#[test]
fn rename_rejects_collisions_and_invalid_values() {
    assert_eq!(
        rename_in_rows("$0Tense", "PronType").unwrap_err().to_string(),
        "a.conllu, line 4, already has the feature `PronType`. Remove one of the two first."
    );
    let result = apply_rename("mrg", "(NP-$0SBJ-TMP (N a))", "TMP");
    assert!(matches!(result, Err(RenameError::Collision { line: 1, .. })));
    for (marked_text, new_text) in [
        ("saw $0see", "_"),
        ("saw $0see", "a\tb"),
        ("$0Mood", "a=b"),
        ("$0Gloss", "a|b"),
        ("Case=$0Gen", "a|b"),
        ("$0VB ", "V B"),
    ] {
        let result = rename_in_rows(marked_text, new_text);
        assert!(matches!(result, Err(RenameError::InvalidName { .. })), "{new_text}: {result:?}");
    }
}

#[test]
fn definition_of_a_trace_is_its_antecedent() {
    let tree = "(S (WHNP-1 (W who)) (PP-2 (P to)) (NP (-NONE- *T*-1)) (XP=2 (X a)) (Y (-NONE- *)))";
    let find = |text: &str| find_definition_text("mrg", &tree.replace(text, &format!("$0{text}")));
    for text in ["*T*", "NP (-NONE-"] {
        assert_eq!(find(text).as_deref(), Some("WHNP-1"));
    }
    assert_eq!(find("XP").as_deref(), Some("PP-2"));
    assert_eq!([find("who"), find("WHNP"), find("Y")], [None, None, None]);
}

#[test]
fn definition_of_a_head_is_its_row() {
    let find = |marked_text| find_definition_text("conllu", &mark_rows(marked_text));
    assert_eq!(find("$02 obl").as_deref(), Some("saw"));
    assert_eq!(find("|$01:obl").as_deref(), Some("see"));
    assert_eq!([find("$00 root"), find("$00:root"), find("$0PRON")], [None, None, None]);
}

#[test]
fn sentences_are_found_by_id_with_exact_matches_first() {
    let sentences = ["s-10", "t-2", "S-1"].map(|id| format!("# sent_id = {id}\n{CONLLU_SENTENCE}"));
    let fixture = create_fixture("conllu", &sentences.join("\n"));
    let matches = find_sentences_by_id([fixture.context().corpus].into_iter(), "s-1");
    let ids: Vec<_> = matches.into_iter().filter_map(|(_, entry)| entry.id).collect();
    assert_eq!(ids, ["S-1", "s-10"]);
}
