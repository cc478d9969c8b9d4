//! The effect of the `[severity]` setting.

use treewright_base::{Code, Finding, Severity};
use treewright_workspace::{SETTINGS_FILE, WAIVERS_FILE};

use crate::fixture::Fixture;
use crate::waivers::{MAJORITY_TREE, WAIVER_ENTRY, create_contradiction_fixture};

fn list_severities(findings: &[Finding]) -> Vec<(&'static str, Severity)> {
    findings.iter().map(|finding| (finding.code.name(), finding.severity)).collect()
}

#[test]
fn each_level_overrides_the_severity_of_its_code_only() {
    let mut fixture = create_contradiction_fixture("");
    fixture.write_file("c.mrg", "(_ (N cats) (V sat))\n");
    let cases = [
        ("error", Some(Severity::Error)),
        ("warning", Some(Severity::Warning)),
        ("info", Some(Severity::Information)),
        ("off", None),
    ];
    for (level, severity) in cases {
        fixture.write_file(SETTINGS_FILE, &format!("[severity]\nunfinished = '{level}'\n"));
        let mut expected = vec![("contradiction", Severity::Error)];
        expected.extend(severity.map(|severity| ("unfinished", severity)));
        assert_eq!(list_severities(&fixture.collect_findings()), expected, "{level}");
    }
}

#[test]
fn overrides_apply_to_grammar_settings_and_waivers_files() {
    let fixture = Fixture::new(&format!(
        "//- a.cdp\nfeatures noun\nwords noun: dogs\ntemplate subject: first(nuon) -> attach\n\
         //- {WAIVERS_FILE}\n{WAIVER_ENTRY}\
         //- {SETTINGS_FILE}\nwindow = 3\n[severity]\n\
         unknown-name = 'warning'\nunused-waiver = 'error'\nsyntax = 'info'\n"
    ));
    let expected = [
        ("unknown-name", Severity::Warning),
        ("unused-waiver", Severity::Error),
        ("syntax", Severity::Information),
    ];
    assert_eq!(list_severities(&fixture.collect_findings()), expected);
}

#[test]
fn nearest_settings_file_determines_the_overrides() {
    let fixture = Fixture::new(&format!(
        "//- {SETTINGS_FILE}\n[severity]\nunfinished = 'off'\n//- a.wca\ndogs n\n\
         //- inner/{SETTINGS_FILE}\n//- inner/b.wca\ndogs n\n"
    ));
    assert_eq!(fixture.list_codes(), ["b.wca:1 unfinished"]);
}

#[test]
fn unknown_code_is_a_warning_on_its_key() {
    let fixture = Fixture::new(&format!(
        "//- a.wca\n//- {SETTINGS_FILE}\n[severity]\nunlikely = 'error'\ncontradictions = 'off'\n"
    ));
    insta::assert_snapshot!(fixture.format_findings(), @"treewright.toml:3 «contradictions» warning[syntax]: Unknown code `contradictions` in `[severity]`. `treewright explain --help` lists the codes.");
}

#[test]
fn waiver_of_a_disabled_code_is_not_unused() {
    let mut fixture = create_contradiction_fixture(WAIVER_ENTRY);
    fixture.write_file("b.mrg", MAJORITY_TREE);
    assert_eq!(fixture.list_codes(), [format!("{WAIVERS_FILE}:1 unused-waiver")]);
    fixture.write_file(SETTINGS_FILE, "[severity]\ncontradiction = 'off'\n");
    assert_eq!(fixture.collect_findings(), []);
    assert_eq!(fixture.prune_waivers(), 0);
}

#[test]
fn disabling_unfinished_does_not_make_a_dependent_waiver_unused() {
    let mut fixture = create_contradiction_fixture(WAIVER_ENTRY);
    fixture.write_file("a.mrg", &MAJORITY_TREE.replace("NP", "_"));
    fixture.write_file(SETTINGS_FILE, "[severity]\nunfinished = 'off'\n");
    assert_eq!(fixture.collect_findings(), []);
}

#[test]
fn default_findings_ignore_overrides() {
    let fixture = Fixture::new(&format!(
        "//- a.wca\ndogs n shfit\n//- {SETTINGS_FILE}\n[severity]\nsyntax = 'off'\n"
    ));
    let file_id = fixture.get_context("a.wca").file.id;
    let is_syntax_error =
        |finding: &Finding| finding.code == Code::SYNTAX && finding.severity == Severity::Error;
    assert!(!fixture.workspace.collect_findings(file_id).iter().any(is_syntax_error));
    assert!(fixture.workspace.collect_default_findings(file_id).iter().any(is_syntax_error));
}

#[test]
fn changing_an_override_makes_the_affected_files_stale() {
    let mut fixture = Fixture::new(&format!("//- a.cdp\n//- b.wca\ndogs n\n//- {SETTINGS_FILE}\n"));
    fixture.workspace.take_stale_files();
    fixture.write_file(SETTINGS_FILE, "[severity]\nunfinished = 'off'\n");
    let stale_files = fixture.workspace.take_stale_files();
    for name in ["a.cdp", "b.wca"] {
        assert!(stale_files.contains(&fixture.get_file_id(name)), "{name}");
    }
}
