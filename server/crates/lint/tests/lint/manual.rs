//! Runs the examples of the manual, and checks that `docs/findings.md` contains its pages.

use std::path::Path;
use std::{env, fs};

use treewright_lint::{BUILTIN_LINTS, LintDescriptor};
use treewright_workspace::WAIVERS_FILE;

use crate::audit::{WCA_TEMPLATE, create_audited_fixture};
use crate::fixture::Fixture;

/// Returns whether the fenced code block `example` has a finding with the code of `descriptor`.
fn has_finding(descriptor: &LintDescriptor, example: &str) -> bool {
    let (extension, text) = example.split_once('\n').unwrap();
    let fixture = if extension == "toml" {
        Fixture::new(&format!("//- a.wca\ndogs n shift\n//- {WAIVERS_FILE}\n{text}"))
    } else if extension == "ini" {
        Fixture::new(&format!("//- a.conllu\n//- treewright.toml\n{text}"))
    } else if extension == "labels" {
        Fixture::new(&format!("//- a.wca\ndogs n shift\n//- treewright.toml\n[labels]\n{text}"))
    } else if descriptor.needs_model {
        create_audited_fixture(extension, WCA_TEMPLATE, text)
    } else {
        Fixture::new(&format!("//- a.{extension}\n{text}"))
    };
    fixture.collect_findings().iter().any(|finding| finding.code == descriptor.code)
}

#[test]
fn each_manual_page_has_an_example_with_its_finding_and_one_without() {
    for descriptor in BUILTIN_LINTS {
        let LintDescriptor { code, manual_page, .. } = descriptor;
        assert!(manual_page.starts_with(&format!("## {code}\n")), "{code}");
        let examples = manual_page.split("```").skip(1).step_by(2);
        let results: Vec<bool> = examples.map(|example| has_finding(descriptor, example)).collect();
        assert_eq!(results, [true, false], "{code}");
    }
}

#[test]
fn findings_page_ends_with_the_manual() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../docs/findings.md");
    let actual = fs::read_to_string(&path).unwrap();
    let (introduction, _) = actual.split_once("## syntax").unwrap();
    let pages: Vec<&str> = BUILTIN_LINTS.iter().map(|descriptor| descriptor.manual_page).collect();
    let expected = format!("{introduction}{}", pages.join("\n"));
    if env::var_os("UPDATE_DOCS").is_some() {
        fs::write(&path, expected).unwrap();
    } else {
        assert!(
            actual == expected,
            "docs/findings.md is outdated; run this test with UPDATE_DOCS=1"
        );
    }
}
