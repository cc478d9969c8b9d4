//! UD validation: its tests, profiles, data, fixes and incremental updates.

use proptest::prelude::*;
use treewright_base::{Finding, TextEdit};
use treewright_lint::checks::ud::TEST_DESCRIPTORS;

use crate::fixture::Fixture;

const FILE_NAME: &str = "xx_test-ud-train.conllu";
const LEVEL_3: &str = "[ud]\nlevel = 3";
const LEVEL_5: &str = "[ud]\nlevel = 5\ndata-directory = 'data'";

/// A valid sentence. In a row, a space stands for a tab and `~` for a space.
const SENTENCE: &str = "\
# sent_id = a
# text = The dog barks.
1 The the DET _ PronType=Art 2 det _ _
2 dog dog NOUN _ Case=Nom|Number=Sing 3 nsubj _ _
3 barks bark VERB _ _ 0 root _ SpaceAfter=No
4 . . PUNCT _ _ 3 punct _ _

";

const DATA_FILES: &str = r#"//- data/feats.json
{"features": {"xx": {
  "Case": {"permitted": 1, "uvalues": ["Nom", "Acc"], "byupos": {"NOUN": {"Nom": 1}}},
  "Number": {"permitted": 1, "uvalues": ["Sing"], "byupos": {"NOUN": {"Sing": 1}}},
  "PronType": {"permitted": 1, "uvalues": ["Art"], "byupos": {"DET": {"Art": 1}}},
  "Tense": {"permitted": 0}}}}
//- data/deprels.json
{"deprels": {"xx": {"det": {"permitted": 1}, "nsubj": {"permitted": 1}, "root": {"permitted": 1},
  "punct": {"permitted": 1}, "cop": {"permitted": 1}}}}
//- data/edeprels.json
{"edeprels": {}}
//- data/data.json
{"auxiliaries": {"xx": {"will": {"functions": [{"function": "Tense=Fut"}]}}}}
//- data/tospace.json
{"expressions": {"xx": {"[0-9]+ [0-9]+": {}}}}
"#;

fn convert_to_conllu(text: &str) -> String {
    let convert_line = |line: &str| match line.starts_with('#') {
        true => line.replace('~', " "),
        false => line.replace(' ', "\t").replace('~', " "),
    };
    text.split_inclusive('\n').map(convert_line).collect()
}

fn create_fixture(settings: &str, text: &str) -> Fixture {
    let text = convert_to_conllu(text);
    Fixture::new(&format!("//- treewright.toml\n{settings}\n{DATA_FILES}//- {FILE_NAME}\n{text}"))
}

/// Returns [`SENTENCE`] with the first `old` replaced by `new`.
fn mutate(old: &str, new: &str) -> String {
    assert!(SENTENCE.contains(old), "{old}");
    SENTENCE.replacen(old, new, 1)
}

/// Returns the findings that are not contradictions between the parser's rules.
fn collect_findings(fixture: &Fixture) -> Vec<Finding> {
    let mut findings = fixture.collect_findings();
    findings.retain(|finding| finding.code.name() != "contradiction");
    findings
}

fn list_codes(fixture: &Fixture) -> String {
    let findings = collect_findings(fixture);
    let mut codes: Vec<_> =
        findings.iter().map(|finding| finding.code.name().trim_start_matches("ud/")).collect();
    codes.sort_unstable();
    codes.join(" ")
}

#[test]
fn each_mutation_fails_its_tests() {
    for (old, new, expected) in [
        ("", "", ""),
        ("2 dog", "# note\n2 dog", "misplaced-comment"),
        ("2 dog", "~2 dog", "invalid-line"),
        ("det _ _", "det _", "number-of-columns"),
        ("2 dog", "3 dog", "word-id-sequence"),
        ("2 dog", "1-2 x _ _ _ _ _ _ _ _\n2 dog", "misplaced-word-interval"),
        ("2 det", "9 det", "unknown-head"),
        ("2 det", "0 det", "multiple-roots"),
        ("3 nsubj", "1 nsubj", "non-tree"),
        ("2 det", "2 root", "root-is-not-0"),
        ("NOUN", "NN", "unknown-upos"),
        ("Case=Nom", "Case", "invalid-feature"),
        ("Case=Nom", "Case=Acc|Case=Nom", "repeated-feature"),
        ("nsubj", "subj", "unknown-udeprel"),
        ("= a", "= a b", "invalid-sent-id missing-sent-id"),
        ("= a", "= a\n# parallel_id = x/1/alt2", "parallel-id-alt"),
        ("PronType=Art", "_", "pron-det-without-prontype"),
        ("DET", "ADJ", "rel-upos-det"),
        ("2 det", "3 nsubj", "too-many-subjects"),
        ("2 det", "2 obl", "obl-should-be-nmod"),
        ("3 punct", "1 punct", "punct-is-nonproj"),
        (
            "bark VERB _ _ 0 root _ SpaceAfter=No\n4 . . PUNCT _ _ 3 punct",
            "bark PROPN _ _ 0 root _ SpaceAfter=No\n4 . . X _ _ 3 fixed",
            "fixed-without-extpos rel-upos-fixed",
        ),
        ("3 nsubj", "3 cc", "leaf-cc rel-upos-cc"),
        ("det _", "det 2:det", "edeps-identical-to-basic-trees unconnected-egraph"),
    ] {
        assert_eq!(list_codes(&create_fixture(LEVEL_3, &mutate(old, new))), expected, "{new}");
    }
}

#[test]
fn levels_4_and_5_read_the_language_of_the_file_name() {
    for (old, new, expected) in [
        ("", "", ""),
        ("Case=Nom", "Color=Red", "feature-unknown"),
        ("Number=Sing", "Tense=Past", "feature-not-permitted"),
        ("Case=Nom", "Case=Erg", "feature-value-unknown"),
        ("Case=Nom", "Case=Acc", "feature-value-upos-not-permitted"),
        ("PronType=Art", "Case=Nom|PronType=Art", "feature-upos-not-permitted"),
        ("nsubj _ _", "nsubj _ Lang=yy", "unknown-lang"),
        ("nsubj", "nsubj:pass", "unknown-deprel"),
        ("dog NOUN", "a~b NOUN", "invalid-word-with-space"),
        ("dog NOUN", "10~000 NOUN", ""),
        ("VERB", "AUX", "aux-lemma"),
        ("the DET _ PronType=Art 2 det", "will AUX _ _ 2 cop", "cop-lemma"),
    ] {
        assert_eq!(list_codes(&create_fixture(LEVEL_5, &mutate(old, new))), expected, "{new}");
    }
}

#[test]
fn unusable_data_gives_one_finding_and_level_3_still_runs() {
    let assert_reason = |fixture: &Fixture, expected: &str| {
        assert_eq!(list_codes(fixture), "rel-upos-det ud");
        assert!(fixture.format_findings().contains(expected), "{}", fixture.format_findings());
    };
    let text = mutate("DET", "ADJ");
    assert_reason(&create_fixture("[ud]\nlevel = 4", &text), "no data directory is set");
    assert_reason(&create_fixture("ud.data-directory = 'x'", &text), "feats.json cannot be read");
    let settings = format!("{LEVEL_5}\nlanguage = 'yy'");
    assert_reason(&create_fixture(&settings, &text), "the data has no language `yy`");
    let files = format!("{text}//-~b.conllu\n//-~data/deprels.json\n[1]");
    assert_reason(&create_fixture(LEVEL_5, &files), "deprels.json is malformed at line 1");
}

#[test]
fn default_profile_keeps_general_codes_and_reports_each_cause_once() {
    for (old, new, expected) in [
        ("DET", "ADJ", "rel-upos-det"),
        ("2 det", "0 det", "syntax"),
        ("The dog", "A dog", "text-form-mismatch"),
        ("DET _ PronType=Art 2 det", "_ _ _ _ _", "unfinished"),
        ("PronType=Art 2 det", "_ _ _", "unfinished"),
        ("DET _ PronType=Art 2 det", "DT _ _ _ _", "unfinished unknown-upos"),
        ("# sent_id", "\u{feff}# sent_id", ""),
    ] {
        assert_eq!(list_codes(&create_fixture("", &mutate(old, new))), expected, "{new}");
    }
    let unattached = mutate("2 det _ _", "_ _ _ _").replace("3 nsubj", "_ _");
    assert_eq!(list_codes(&create_fixture(LEVEL_3, &unattached)), "invalid-head unknown-head");
}

#[test]
fn other_schemes_are_not_validated_as_ud() {
    let invalid = convert_to_conllu(&mutate("DET", "ADJ"));
    let list_file_codes = |text: &str| list_codes(&Fixture::new(&format!("//- a.conllu\n{text}")));
    assert_eq!(list_file_codes(&invalid), "rel-upos-det");
    assert_eq!(list_file_codes(&invalid.replace("nsubj", "subj")), "");
    assert_eq!(list_file_codes(invalid.replace("# sent_id = a\n", "").trim_end()), "");
    assert_eq!(list_codes(&create_fixture("ud.level = 0", &mutate("DET", "ADJ"))), "");
    assert_eq!(
        list_codes(&create_fixture(
            LEVEL_3,
            "# global.columns = ID FORM UPOS HEAD DEPREL\n1 a x 0 y"
        )),
        ""
    );
}

#[test]
fn sentences_are_compared() {
    let second = SENTENCE.replace("= a", "= b");
    let enhanced = "# sent_id = c\n# text = a\n1 a a X _ _ 0 root 0:root:x _\n\n";
    let unspaced = mutate("punct _ _", "punct _ SpaceAfter=No");
    for (text, expected) in [
        (SENTENCE.repeat(3), "non-unique-sent-id non-unique-sent-id"),
        (format!("{SENTENCE}{enhanced}{second}"), "edeps-only-sometimes"),
        (format!("{unspaced}# newpar\n{second}"), "spaceafter-newdocpar"),
        (format!("{SENTENCE}{second}").replace('\n', "\r\n"), "non-unix-newline"),
    ] {
        assert_eq!(list_codes(&create_fixture(LEVEL_3, &text)), expected);
    }
}

/// Returns the text after the fix of the first finding that has one, and whether that is safe.
fn apply_first_fix(text: &str) -> (String, bool) {
    let findings = collect_findings(&create_fixture(LEVEL_3, text));
    let fix = findings.iter().find_map(|finding| finding.fixes.first()).expect(text);
    (TextEdit::apply_all(&fix.edits, &convert_to_conllu(text)), fix.preserves_analysis)
}

#[test]
fn fixes_restore_the_valid_sentence() {
    for (old, new, preserves_analysis) in [
        ("Case=Nom|Number=Sing", "Number=Sing|Case=Nom", true),
        ("Case=Nom", "Case=Nom,Nom", true),
        ("# text = The dog barks.\n", "", true),
        ("barks.\n", "barks.~\n", true),
        ("SpaceAfter=No", "_", true),
        ("SpaceAfter=No", "SpaceAfter=No|", true),
        ("nsubj _ _", "nsubj _ SpaceAfter=Yes", true),
        ("punct _ _\n\n", "punct _ _", true),
        ("punct _ _\n\n", "punct _ _\n\n\n", true),
        ("dog NOUN _", "dog NOUN ", true),
        ("barks.\n", "barks. Loudly\n", false),
        ("NOUN", "Noun", false),
        ("0 root", "0 dep", false),
    ] {
        let expected = (convert_to_conllu(SENTENCE), preserves_analysis);
        assert_eq!(apply_first_fix(&mutate(old, new)), expected, "{new}");
    }
    let (text, _) = apply_first_fix(&mutate("# sent_id = a\n", ""));
    assert_eq!(text, convert_to_conllu(&mutate("= a", "= xx_test-ud-train-1")));
}

#[test]
fn direction_fix_moves_the_arcs_to_the_first_word() {
    let header = "# sent_id = a\n# text = Ann Lee Wu left\n";
    let reversed = "1 Ann _ PROPN _ _ 3 flat 3:flat _\n2 Lee _ PROPN _ _ 3 flat 3:flat _\n\
                    3 Wu _ PROPN _ _ 4 nsubj 4:nsubj _\n4 left _ VERB _ _ 0 root 0:root:x _\n\n";
    let expected = "1 Ann _ PROPN _ _ 4 nsubj 4:nsubj _\n2 Lee _ PROPN _ _ 1 flat 1:flat _\n\
                    3 Wu _ PROPN _ _ 1 flat 1:flat _\n4 left _ VERB _ _ 0 root 0:root:x _\n\n";
    assert_eq!(
        apply_first_fix(&format!("{header}{reversed}")),
        (convert_to_conllu(&format!("{header}{expected}")), false)
    );
}

#[test]
fn direction_fix_moves_the_additional_enhanced_arcs() {
    let header = "# sent_id = a\n# text = Ann Wu came left\n";
    let verbs = "3 came _ VERB _ _ 0 root 0:root _\n4 left _ VERB _ _ 3 conj 3:conj _\n\n";
    let reversed =
        "1 Ann _ PROPN _ _ 2 flat 2:flat _\n2 Wu _ PROPN _ _ 3 nsubj 3:nsubj|4:nsubj _\n";
    let expected =
        "1 Ann _ PROPN _ _ 3 nsubj 3:nsubj|4:nsubj _\n2 Wu _ PROPN _ _ 1 flat 1:flat _\n";
    let (actual, _) = apply_first_fix(&[header, reversed, verbs].concat());
    assert_eq!(actual, convert_to_conllu(&[header, expected, verbs].concat()));
}

#[test]
fn a_test_can_be_waived_or_turned_off() {
    let text = mutate("DET", "ADJ");
    assert_eq!(list_codes(&create_fixture("severity.'ud/rel-upos-det' = 'off'", &text)), "");
    let mut fixture = create_fixture("", &text);
    fixture.waive_findings(FILE_NAME).unwrap();
    assert_eq!(list_codes(&fixture), "");
}

#[test]
fn validation_page_lists_every_test() {
    let page = include_str!("../../../../../docs/validation.md");
    for descriptor in TEST_DESCRIPTORS {
        let id = descriptor.code.name().trim_start_matches("ud/");
        assert!(page.contains(&format!("`{id}`")), "{id}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 200,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_edits_equal_a_fresh_load(
        settings in prop::sample::select(vec!["", LEVEL_5]),
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), 0..4usize, "[_012ab|:=#./ \t\r\n-]{0,2}|\n\n|0:root"),
            1..6,
        ),
    ) {
        let enhanced = mutate("= a", "= b\n# parallel_id = x/1").replace("root _", "root 0:root");
        let mut fixture = create_fixture(settings, &format!("{SENTENCE}{enhanced}{SENTENCE}"));
        let file_id = fixture.get_file_id(FILE_NAME);
        for (index, length, replacement) in edits {
            let text_length = fixture.get_text(file_id).len();
            let start = index.index(text_length);
            fixture.edit_file(FILE_NAME, start..text_length.min(start + length), &replacement);
        }
        let text = fixture.get_text(file_id);
        let files = format!("//- treewright.toml\n{settings}\n{DATA_FILES}//- {FILE_NAME}\n{text}");
        prop_assert_eq!(fixture.format_findings(), Fixture::new(&files).format_findings());
    }
}
