//! Stale files, files with many findings, and checks that are not built in.

use treewright_base::{Code, Finding, Severity, Symbol};
use treewright_lint::checks::unfinished;
use treewright_lint::{CorpusLints, FileContext, LintConstructor, LintDescriptor, SentenceLint};
use treewright_workspace::{
    Corpus, CorpusChange, CorpusObserver, SETTINGS_FILE, SentenceContext, StaleFiles, WAIVERS_FILE,
    Workspace,
};

use crate::fixture::Fixture;
use crate::waivers::{WAIVER_ENTRY, create_contradiction_fixture};

#[test]
fn edit_makes_the_files_that_refer_to_the_edited_file_stale() {
    let mut fixture = create_contradiction_fixture("");
    fixture.write_file("c.mrg", "(S (N cats) (V sat))\n");
    fixture.edit_file("a.mrg", 0..0, "\n");
    fixture.workspace.take_stale_files();
    fixture.edit_file("a.mrg", 0..0, "\n");
    let expected = ["a.mrg", "b.mrg"].map(|name| fixture.get_file_id(name));
    assert_eq!(fixture.workspace.take_stale_files(), expected.into());
}

#[test]
fn corpus_files_become_stale_only_if_the_waivers_change() {
    let mut fixture = create_contradiction_fixture("");
    let file_id = fixture.get_file_id("b.mrg");
    fixture.workspace.take_stale_files();
    fixture.write_file(WAIVERS_FILE, WAIVER_ENTRY);
    assert!(fixture.workspace.take_stale_files().contains(&file_id));
    fixture.write_file(WAIVERS_FILE, WAIVER_ENTRY);
    assert!(!fixture.workspace.take_stale_files().contains(&file_id));
}

#[test]
fn file_with_many_findings_returns_the_findings_around_an_offset() {
    const SENTENCE: &str = "dogs n\n\n";
    let mut fixture = Fixture::new(&format!("//- a.wca\n{}", SENTENCE.repeat(100)));
    assert_eq!(fixture.get_context("a.wca").collect_findings_near(0), None);

    fixture.write_file("a.wca", &SENTENCE.repeat(200));
    let context = fixture.get_context("a.wca");
    let findings = context.collect_findings();
    assert_eq!(context.collect_findings_near(0).unwrap(), findings[..40]);
    let nearby_findings = context.collect_findings_near(100 * SENTENCE.len()).unwrap();
    assert!(nearby_findings == findings[80..120] || nearby_findings == findings[81..121]);

    fixture.write_file(SETTINGS_FILE, "[severity]\nunfinished = 'off'\n");
    assert_eq!(fixture.get_context("a.wca").collect_findings_near(0), None);
}

#[test]
fn sentences_with_a_code_are_listed_in_corpus_order() {
    let fixture = Fixture::new("//- b.wca\nd n\n//- a.wca\na n\n\nb n shift shift\n\nc n\n");
    let FileContext { corpus, lints, .. } = fixture.get_context("a.wca");
    let forms: Vec<&str> = (lints.find_sentences_with_code(corpus, unfinished::CODE).into_iter())
        .map(|id| SentenceContext::from_id(corpus, id).unwrap().words()[0].form.as_str())
        .collect();
    assert_eq!(forms, ["a", "c", "d"]);
}

/// Reports each word whose form is the part of `code` after `no-`.
#[derive(Debug)]
struct ForbiddenWordLint {
    code: Code,
}

impl SentenceLint for ForbiddenWordLint {
    fn check_sentence(&self, context: &SentenceContext<'_>, findings: &mut Vec<Finding>) {
        for word in context.words() {
            if self.code.name().strip_prefix("no-") == Some(word.form.as_str()) {
                let file_id = context.file.id;
                findings.push(Finding::new(file_id, word.range, self.code, Severity::Warning, ""));
            }
        }
    }
}

struct CustomLints(CorpusLints);

impl CorpusObserver for CustomLints {
    fn new(corpus: &Corpus) -> Self {
        let descriptors = ["cats", "dogs"].map(|form| LintDescriptor {
            code: Code::new(Symbol::new(&format!("no-{form}")).as_str()),
            default_severity: Severity::Warning,
            manual_page: "",
            is_waivable: true,
            needs_model: false,
            constructor: LintConstructor::Sentence(|code, _| Box::new(ForbiddenWordLint { code })),
        });
        Self(CorpusLints::from_descriptors(corpus, &descriptors))
    }

    fn update(&mut self, corpus: &Corpus, change: &CorpusChange, stale_files: &mut StaleFiles) {
        self.0.update(corpus, change, stale_files);
    }
}

#[test]
fn engine_runs_checks_whose_codes_are_created_at_run_time() {
    let fixture = Fixture::new(&format!(
        "//- a.wca\ndogs n\ncats n\n//- {SETTINGS_FILE}\n[severity]\nno-cats = 'error'\n"
    ));
    let workspace = Workspace::<CustomLints>::load(fixture.workspace.scope().clone());
    let (corpus, CustomLints(lints)) = workspace.iter_observers().next().unwrap();
    let context = FileContext { corpus, file: corpus.files().next().unwrap(), lints };
    let findings = context.collect_findings();
    let actual: Vec<_> =
        findings.iter().map(|finding| (finding.code.name(), finding.severity)).collect();
    assert_eq!(actual, [("no-dogs", Severity::Warning), ("no-cats", Severity::Error)]);
}
