//! Matching, adding and pruning waivers.

use treewright_base::{Code, Finding, Severity, TextRange};
use treewright_lint::WaiverError;
use treewright_workspace::WAIVERS_FILE;

use crate::fixture::Fixture;

pub const MAJORITY_TREE: &str = "(S (NP (D the) (N dog)) (V ran))\n";
pub const MINORITY_TREE: &str = "(S (XP (D the) (N dog)) (V ran))\n";
pub const WAIVER_ENTRY: &str = "[[waiver]]\ncode = \"contradiction\"\nsentence = \"the dog ran\"\n\
                                at = \"phrase 1 over words 1-2\"\nreason = \"Meant.\"\n";

/// Returns a corpus with one contradiction in `b.mrg`, and a waivers file with `waivers_text`.
pub fn create_contradiction_fixture(waivers_text: &str) -> Fixture {
    let majority = MAJORITY_TREE.repeat(2);
    Fixture::new(&format!(
        "//- a.mrg\n{majority}//- b.mrg\n{MINORITY_TREE}//- {WAIVERS_FILE}\n{waivers_text}"
    ))
}

#[test]
fn waiver_matches_after_moving_and_reformatting_in_every_format() {
    let build_rows = |relation| {
        format!("1\tdogs\t_\tN\t_\t_\t2\t{relation}\t_\t_\n2\tbark\t_\tV\t_\t_\t0\troot\t_\t_\n\n")
    };
    let subject_rows = build_rows("nsubj");
    let object_rows = build_rows("obj");
    let commented_rows = format!("# sent_id = 1\n{object_rows}").replace('\n', "\r\n");
    let cases = [
        ("mrg", MAJORITY_TREE, MINORITY_TREE, "( (S\n  (XP (D the)\n      (N dog))\n  (V ran)))"),
        (
            "wca",
            "\"é\" n shift\nbark v shift reduce s\n\n",
            "\"é\" n shift\nbark v shift reduce x\n",
            "# moved\nword: \"e\u{301}\" bark\nclass: n v\naction: shift, shift, reduce x\n",
        ),
        ("conllu", &subject_rows, &object_rows, &commented_rows),
    ];
    for (extension, majority, minority, reformatted) in cases {
        let majority = majority.repeat(2);
        let [first_name, second_name] = ["a", "b"].map(|stem| format!("{stem}.{extension}"));
        let mut fixture =
            Fixture::new(&format!("//- {first_name}\n{majority}//- {second_name}\n{minority}"));
        assert_eq!(fixture.collect_findings().len(), 1, "{extension}");
        fixture.waive_findings(&second_name).unwrap();
        assert_eq!(fixture.collect_findings(), [], "{extension}");
        fixture.write_file(&second_name, "");
        fixture.write_file(&first_name, &format!("{majority}{reformatted}"));
        assert_eq!(fixture.collect_findings(), [], "{extension}");
    }
}

#[test]
fn waiver_does_not_match_another_position_or_sentence() {
    let mut fixture = create_contradiction_fixture(WAIVER_ENTRY);
    let other_sentence = (MAJORITY_TREE.repeat(2) + MINORITY_TREE).replace("dog", "cat");
    for (text, line) in [("(X (NP (D the) (N dog)) (V ran))", 1), (&other_sentence, 3)] {
        fixture.write_file("c.mrg", text);
        assert_eq!(fixture.list_codes(), [format!("c.mrg:{line} contradiction")]);
    }
}

#[test]
fn adding_preserves_existing_bytes_and_line_endings() {
    let old_text = "\u{feff}# comment\r\n# no line ending";
    let mut fixture = create_contradiction_fixture(old_text);
    fixture.waive_findings("b.mrg").unwrap();
    let entry = WAIVER_ENTRY.replace('\n', "\r\n");
    assert_eq!(fixture.read_file(WAIVERS_FILE), format!("{old_text}\r\n\r\n{entry}"));
}

#[test]
fn pruning_removes_unused_waivers_and_preserves_comments() {
    let unused = WAIVER_ENTRY.replace("dog", "cat");
    let commented = unused.replace("\nat", "\n# inside\nat").replace("t.\"", "t.\" # after");
    let fixture = create_contradiction_fixture(&format!(
        "{unused}\n{WAIVER_ENTRY}\n{unused}\n# above\n{commented}"
    ));
    let expected = [1, 13, 20].map(|line| format!("{WAIVERS_FILE}:{line} unused-waiver"));
    assert_eq!(fixture.list_codes(), expected);
    assert_eq!(fixture.prune_waivers(), 3);
    let expected = format!("\n{WAIVER_ENTRY}\n# above\n# inside\n# after\n");
    assert_eq!(fixture.read_file(WAIVERS_FILE), expected);
}

#[test]
fn invalid_file_is_reported_and_not_modified() {
    for invalid_text in ["<<<<<<< HEAD\n", "waiver = []\n", "[waiver]\n"] {
        let mut fixture = create_contradiction_fixture(invalid_text);
        let expected = ["b.mrg:1 contradiction", &format!("{WAIVERS_FILE}:1 syntax")];
        assert_eq!(fixture.list_codes(), expected);
        assert!(matches!(fixture.waive_findings("b.mrg"), Err(WaiverError::InvalidSyntax)));
        assert_eq!(fixture.read_file(WAIVERS_FILE), invalid_text);
    }
}

#[test]
fn invalid_entry_does_not_affect_other_entries() {
    let cases = [("reason", "raeson", 5), ("Meant.", "", 1), ("contradiction", "syntax", 2)];
    for (valid, invalid, line) in cases {
        let waivers_text = WAIVER_ENTRY.replace(valid, invalid) + WAIVER_ENTRY;
        let fixture = create_contradiction_fixture(&waivers_text);
        assert_eq!(fixture.list_codes(), [format!("{WAIVERS_FILE}:{line} syntax")]);
    }
}

#[test]
fn waiver_of_an_unfinished_sentence_is_not_unused() {
    let mut fixture = create_contradiction_fixture(WAIVER_ENTRY);
    fixture.write_file("b.mrg", &MINORITY_TREE.replace("V ran", "_ ran"));
    assert_eq!(fixture.list_codes(), ["b.mrg:1 unfinished"]);
}

#[test]
fn contradiction_waiver_is_kept_while_the_other_side_is_unfinished() {
    let cases = [
        ("wca", "a n shift\nb v shift reduce s\n", "s\n", "x\n", " reduce s", ""),
        ("mrg", MAJORITY_TREE, "NP", "XP", "NP", "_"),
        (
            "conllu",
            "1\ta\t_\tN\t_\t_\t2\tnsubj\t_\t_\n2\tb\t_\tV\t_\t_\t0\troot\t_\t_\n",
            "nsubj",
            "obj",
            "2\tnsubj",
            "_\t_",
        ),
    ];
    for (extension, sentence, label, other_label, annotation, placeholder) in cases {
        let [first_name, second_name] = ["a", "b"].map(|stem| format!("{stem}.{extension}"));
        let conflicting = sentence.replace(label, other_label);
        let mut fixture =
            Fixture::new(&format!("//- {first_name}\n{sentence}//- {second_name}\n{conflicting}"));
        fixture.waive_findings(&second_name).unwrap();

        fixture.write_file(&first_name, &sentence.replace(annotation, placeholder));
        let codes: Vec<_> =
            fixture.collect_findings().iter().map(|finding| finding.code.name()).collect();
        assert_eq!(codes, ["unfinished"], "{extension}");
        assert_eq!(fixture.prune_waivers(), 0, "{extension}");

        fixture.write_file(&first_name, &conflicting);
        assert_eq!(fixture.prune_waivers(), 1, "{extension}");
    }
}

#[test]
fn unfinished_sentence_does_not_keep_the_waiver_of_a_missing_sentence() {
    let mut fixture = create_contradiction_fixture(WAIVER_ENTRY);
    fixture.write_file("a.mrg", "");
    fixture.write_file("b.mrg", "(S (_ (D a) (N cat)) (V sat))\n");
    let expected = ["b.mrg:1 unfinished", &format!("{WAIVERS_FILE}:1 unused-waiver")];
    assert_eq!(fixture.list_codes(), expected);
}

#[test]
fn unannotated_sentence_or_another_corpus_does_not_keep_a_waiver() {
    for (name, text) in [("c.mrg", "(_ (_ cats) (_ sat))\n"), ("c.wca", "cats n shift\nsat v\n")] {
        let mut fixture = create_contradiction_fixture(WAIVER_ENTRY);
        fixture.write_file("b.mrg", MAJORITY_TREE);
        fixture.write_file(name, text);
        let expected = [format!("{name}:1 unfinished"), format!("{WAIVERS_FILE}:1 unused-waiver")];
        assert_eq!(fixture.list_codes(), expected);
    }
}

#[test]
fn key_names_the_attribute_also_in_a_block_with_a_syntax_error() {
    let valid_text = "# text = ab\n1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\n\
                      1\ta\tlemma\tN\t_\tCase=Nom\t2\tnsubj\t2:agent\tGloss=x\n\
                      2\tb\t_\tV\t_\t_\t0\troot\t0:root\t_\n\
                      2.1\tc\t_\tV\t_\t_\t_\t_\t2:conj\t_\n\n";
    let cases = [
        ("ab", "comment text of sentence"),
        ("1-2", "token 1-2"),
        ("1\ta", "row of word 1"),
        ("lemma", "lemma of word 1"),
        ("Nom", "feature Case of word 1"),
        ("nsubj", "link of word 1"),
        ("agent", "deps of word 1"),
        ("Gloss", "misc Gloss of word 1"),
        ("2.1", "empty element 1 after word 2"),
    ];
    for text in [valid_text, &valid_text.replace("0\troot", "1\troot")] {
        let fixture = Fixture::new(&format!("//- a.conllu\n{text}"));
        for (source, expected) in cases {
            let offset = text.find(source).unwrap();
            let (file_id, range) =
                (fixture.get_file_id("a.conllu"), TextRange::new(offset, offset));
            let finding =
                Finding::new(file_id, range, Code::new("group/name"), Severity::Error, "");
            let key = fixture.workspace.build_waiver_key(&finding).unwrap();
            assert_eq!((&*key.sentence, &*key.position), ("a b", expected));
        }
    }
}

#[test]
fn waiver_of_a_code_that_is_not_built_in_is_valid() {
    let waiver = WAIVER_ENTRY.replace("contradiction", "group/name");
    let fixture = create_contradiction_fixture(&(waiver + WAIVER_ENTRY));
    assert_eq!(fixture.list_codes(), [format!("{WAIVERS_FILE}:1 unused-waiver")]);
}

#[test]
fn waiver_is_not_unused_while_its_check_cannot_run() {
    let waiver = WAIVER_ENTRY.replace("contradiction", "own");
    let has_unused_waiver = |query: &str, text: &str| {
        let fixture = Fixture::new(&format!(
            "//- a.mrg\n{MAJORITY_TREE}{text}//- {WAIVERS_FILE}\n{waiver}//- treewright.toml\n\
             lints = [{{ code = 'own', query = '{query}', message = '' }}]"
        ));
        fixture.collect_findings().iter().any(|finding| finding.code.name() == "unused-waiver")
    };
    assert!(has_unused_waiver("ZP", ""));
    assert!(!has_unused_waiver("ZP", "(S (N unclosed)\n"));
    assert!(!has_unused_waiver("ZP <", ""));
    assert!(!has_unused_waiver(r"/^(a*)*\1b(?=c)/", &format!("(S (N {}))\n", "a".repeat(60))));
}
