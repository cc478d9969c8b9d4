//! The checks that `[[lints]]` entries define.

use treewright_base::TextEdit;
use treewright_workspace::{SETTINGS_FILE, Settings};

use crate::fixture::Fixture;

const TREE: &str = "(IP (NP-SBJ (N dogs)) (V chase) (NP-SBJ (A big) (N cats)))\n";
const TWO_SUBJECTS: &str = r#"[[lints]]
code = "my/two-subjects"
query = "/^IP/ < /^NP-SBJ/=first < (/^NP-SBJ/=second $-- =first)"
node = "second"
message = "{second} follows {first.label} {{1}}"
severity = "error"
fix = "relabel second NP-OB1"
"#;

fn create_fixture(settings: &str) -> Fixture {
    Fixture::new(&format!("//- a.psd\n{TREE}//- {SETTINGS_FILE}\n{settings}"))
}

#[test]
fn tregex_lint_has_a_message_and_a_fix_and_follows_edits() {
    let mut fixture = create_fixture(TWO_SUBJECTS);
    let expected =
        "a.psd:1 «NP-SBJ» error[my/two-subjects]: NP-SBJ “big cats” follows NP-SBJ {1}\n";
    assert_eq!(fixture.format_findings(), expected);
    let edits = &fixture.collect_findings()[0].fixes[0].edits;
    assert_eq!(TextEdit::apply_all(edits, TREE), TREE.replace("SBJ (A", "OB1 (A"));
    fixture.edit_file("a.psd", edits[0].range.to_range(), &edits[0].text);
    assert_eq!(fixture.collect_findings(), []);
}

#[test]
fn grew_lint_uses_a_word_list_and_ignores_phrase_structure() {
    let rows = "1\tgot\tget\tAUX\t_\t_\t2\tcop\t_\t_\n2\tbig\tbig\tADJ\t_\t_\t0\troot\t_\t_\n";
    let mut fixture = create_fixture(
        r#"word-lists.copulas = ["be"]
        [[lints]]
        code = "copula"
        query = "pattern { e: H -[cop]-> C; C [lemma <> $copulas] }"
        node = "e"
        message = "{C} ({C.lemma}, {C.Tense}) is no {e}"
        fix = "e.label = aux""#,
    );
    fixture.write_file("b.conllu", rows);
    let expected = "b.conllu:1 «cop» warning[copula]: “got” (get, _) is no cop\n";
    assert_eq!(fixture.format_findings(), expected);
    let edits = &fixture.collect_findings()[0].fixes[0].edits;
    assert_eq!(TextEdit::apply_all(edits, rows), rows.replace("cop", "aux"));
}

#[test]
fn lint_can_be_waived_and_turned_off() {
    let mut fixture = create_fixture(TWO_SUBJECTS);
    fixture
        .write_file(SETTINGS_FILE, &format!("severity.'my/two-subjects' = 'info'\n{TWO_SUBJECTS}"));
    assert!(fixture.format_findings().starts_with("a.psd:1 «NP-SBJ» information["));
    assert_eq!(fixture.collect_findings().len(), 1);
    fixture.waive_findings("a.psd").unwrap();
    assert_eq!(fixture.collect_findings(), []);
    fixture.write_file(SETTINGS_FILE, &TWO_SUBJECTS.replace("error", "off"));
    assert_eq!(fixture.collect_findings(), []);
    fixture.write_file(SETTINGS_FILE, "");
    assert_eq!(fixture.prune_waivers(), 1);
}

#[test]
fn invalid_entry_is_located_and_does_not_affect_others() {
    let cases = [
        ("my/two-subjects", "syntax", "\"syntax\""),
        ("my/two-subjects", "a b", "\"a b\""),
        ("/^IP/", "/(/", "/(/"),
        ("node = \"second", "node = \"third", "\"third\""),
        ("{second}", "{third}", "{third}"),
        ("relabel second", "relabel third", "third"),
        ("\"error\"", "\"fatal\"", "severity"),
        ("node =", "nodes =", "nodes"),
        ("code = \"my/two-subjects\"", "", "[[lints]]"),
    ];
    for (valid, invalid, expected) in cases {
        let settings = TWO_SUBJECTS.replace(valid, invalid) + &TWO_SUBJECTS.replace("my/", "");
        let findings = create_fixture(&settings).collect_findings();
        let codes: Vec<_> = findings.iter().map(|finding| finding.code.name()).collect();
        assert_eq!(codes, ["two-subjects", "syntax"], "{invalid}");
        assert_eq!(&settings[findings[1].range.to_range()], expected);
    }
}

#[test]
fn query_that_exceeds_the_step_limit_is_named_and_suspended() {
    let settings = r"lints = [{ code = 'slow', query = '/^(a*)*\1b(?=c)/', message = '' }]";
    let text = format!("(S (N {}))\n", "a".repeat(60)).repeat(100);
    let fixture = Fixture::new(&format!("//- a.mrg\n{text}//- {SETTINGS_FILE}\n{settings}"));
    let findings = fixture.collect_findings();
    assert!((10..100).contains(&findings.len()), "{}", findings.len());
    assert!(findings[0].message.starts_with("The query of `slow` exceeds"));
}

#[test]
fn appended_lint_reads_back_and_preserves_the_file() {
    let source = r#"[[lints]]
        code = "new"
        query = "pattern { X [form=\"'\\\\\"] }\nwithout { X -> Y }"
        message = "{X}"
        severity = "info""#;
    let lint = Settings::from_toml(source).lints.remove(0);
    for text in ["", "# comment\r\n[severity]", "lints = []\n", TWO_SUBJECTS] {
        let edit = lint.build_insertion(text).unwrap();
        assert!(edit.range.is_empty());
        let mut expected = Settings::from_toml(text);
        expected.lints.push(lint.clone());
        let edited = TextEdit::apply_all(&[edit], text).replace("\r\n", "\n");
        assert_eq!(Settings::from_toml(&edited), expected, "{text}");
    }
    assert_eq!(lint.build_insertion("lints = 1"), None);
}
