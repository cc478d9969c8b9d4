//! The `unlikely` check, on a regular corpus with injected errors.

use std::sync::Arc;

use treewright_audit::{CrossValidationReport, CrossValidator, ValidationScope};
use treewright_base::{CancellationToken, Finding, Severity, TextEdit, TextRange};
use treewright_lint::checks::unlikely;
use treewright_lint::group_audit_findings;
use treewright_parser::TrainingSettings;
use treewright_workspace::Corpus;

use crate::fixture::Fixture;

const PENN_TEMPLATE: &str =
    "(S (NP-SBJ (DT the) (NN NOUN)) (VP (VBD VERB) (NP (DT a) (NN cake))))\n";
pub const WCA_TEMPLATE: &str = "the art shift\nNOUN n shift reduce np\nVERB v shift reduce snt\n\n";
const CONLLU_TEMPLATE: &str = "1\tthe\t_\tDET\t_\t_\t2\tdet\t_\t_\n\
                               2\tNOUN\t_\tN\t_\t_\t3\tnsubj\t_\t_\n\
                               3\tVERB\t_\tV\t_\t_\t0\troot\t_\t_\n\n";

fn fill_template(template: &str, noun: &str, verb: &str) -> String {
    template.replace("NOUN", noun).replace("VERB", verb)
}

/// Returns 320 instances of `template` that differ only in their noun and verb.
fn generate_sentences(template: &str) -> String {
    let generate_sentence = |index: usize| {
        fill_template(template, &format!("n{}", index / 16), &format!("v{}", index % 16))
    };
    (0..320).map(generate_sentence).collect()
}

/// Returns `count` `.wca` sentences, each with a different unknown class.
fn generate_class_errors(count: usize) -> String {
    let generate_sentence = |index| {
        WCA_TEMPLATE.replace("art", &format!("x{index}")).replace("NOUN", &format!("n{index}"))
    };
    (0..count).map(generate_sentence).collect()
}

fn create_validator(corpus: &Corpus, cancellation: &CancellationToken) -> Option<CrossValidator> {
    CrossValidator::from_blocks(
        corpus.config(),
        &corpus.collect_blocks(),
        ValidationScope::Audit,
        TrainingSettings::default(),
        cancellation,
    )
}

fn run_audit(corpus: &Corpus) -> CrossValidationReport {
    create_validator(corpus, &CancellationToken::default()).unwrap().run(|_| {}).unwrap()
}

fn update_audit_report(fixture: &mut Fixture) {
    let corpus_id = fixture.corpus().id().clone();
    let report = Arc::new(run_audit(fixture.corpus()));
    fixture.workspace.set_audit_report(&corpus_id, report);
}

fn visit_next_unlikely(fixture: &mut Fixture) -> Option<Finding> {
    let corpus_id = fixture.corpus().id().clone();
    fixture.workspace.visit_next_unlikely(&corpus_id)
}

/// Returns an audited corpus whose file `a` has the instances of `template`, and whose file `b` has
/// `text` with the noun `n0` and an unseen verb.
pub fn create_audited_fixture(extension: &str, template: &str, text: &str) -> Fixture {
    let sentences = generate_sentences(template);
    let text = fill_template(text, "n0", "ate");
    let mut fixture =
        Fixture::new(&format!("//- a.{extension}\n{sentences}//- b.{extension}\n{text}"));
    update_audit_report(&mut fixture);
    fixture
}

fn collect_unlikely_findings(fixture: &Fixture) -> Vec<Finding> {
    let mut findings = fixture.collect_findings();
    findings.retain(|finding| finding.code == unlikely::CODE);
    findings
}

/// Replaces `correct` by `incorrect` in one instance of `template`, and describes the only finding.
/// Asserts that its fix undoes the replacement.
fn describe_injected_error(
    extension: &str,
    template: &str,
    correct: &str,
    incorrect: &str,
) -> String {
    let fixture =
        create_audited_fixture(extension, template, &template.replace(correct, incorrect));
    describe_only_finding(&fixture, template)
}

fn describe_only_finding(fixture: &Fixture, template: &str) -> String {
    let [finding] = &collect_unlikely_findings(fixture)[..] else {
        panic!("{}", fixture.format_findings())
    };
    let text = fixture.get_text(finding.file);
    let fixed_text = TextEdit::apply_all(&finding.fixes[0].edits, &text);
    let expected = fill_template(template, "n0", "ate");
    assert!(fixed_text.split_whitespace().eq(expected.split_whitespace()), "{fixed_text}");
    let related = &finding.related[0];
    format!(
        "«{}» {}\n«{}» {}\n{}",
        &text[finding.range.to_range()],
        finding.message,
        &fixture.get_text(related.file)[related.range.to_range()],
        related.message,
        finding.fixes[0].title
    )
}

#[test]
fn wrong_class_is_reported_and_fixed() {
    insta::assert_snapshot!(describe_injected_error("mrg", PENN_TEMPLATE, "(DT a)", "(VBD a)"), @r"
    «VBD» “a” is probably DT, not VBD. Elsewhere the corpus has “a” as DT in 320 sentences, and “a” as VBD in none.
    «DT» “a” as DT
    Change VBD to DT
    ");
}

#[test]
fn wrong_function_tag_is_reported_and_fixed() {
    insta::assert_snapshot!(describe_injected_error("mrg", PENN_TEMPLATE, "NP-SBJ", "NP-TMP"), @r"
    «NP-TMP» “the n0” is probably NP-SBJ, not NP-TMP. Elsewhere the corpus has DT directly in NP-SBJ in 320 sentences, and DT directly in NP-TMP in none.
    «DT» DT directly in NP-SBJ
    Change NP-TMP to NP-SBJ
    ");
}

#[test]
fn missing_phrase_is_reported_and_fixed() {
    insta::assert_snapshot!(describe_injected_error("mrg", PENN_TEMPLATE, "(NP (DT a) (NN cake))", "(DT a) (NN cake)"), @r"
    «a» NP over “a cake” is probably missing. Elsewhere the corpus has DT directly in NP in 320 sentences, and DT directly in VP in none.
    «DT» DT directly in NP
    Add NP over “a cake”
    ");
}

#[test]
fn wrong_head_is_reported_and_fixed() {
    insta::assert_snapshot!(describe_injected_error("conllu", CONLLU_TEMPLATE, "2\tdet", "3\tdet"), @r"
    «3» This is probably “the” as det of “n0”, not “the” as det of “ate”. Elsewhere the corpus has DET as det of N in 320 sentences, and DET as det of V in none.
    «det» DET as det of N
    Change to “the” as det of “n0” instead of det of “ate”
    ");
}

#[test]
fn wrong_relation_is_reported_and_fixed() {
    insta::assert_snapshot!(describe_injected_error("conllu", CONLLU_TEMPLATE, "2\tdet", "2\tnsubj"), @r"
    «nsubj» This is probably “the” as det of “n0”, not “the” as nsubj of “n0”. Elsewhere the corpus has “the” as det in 320 sentences, and “the” as nsubj in none.
    «det» “the” as det
    Change to “the” as det of “n0” instead of nsubj
    ");
}

#[test]
fn wrong_morphology_is_reported_and_fixed() {
    let template = CONLLU_TEMPLATE
        .replace("_\tDET\t_\t_", "the\tDET\tDT\tDefinite=Def|PronType=Art")
        .replace("_\tN\t_\t_", "NOUN\tN\tNN\tNumber=Sing")
        .replace("VERB\t_\tV\t_\t_", "VERB\tVERBe\tV\tVB\tPronType=Art");
    let errors = [
        ("the\tDET", "thee\tDET"),
        ("DT\t", "NN\t"),
        ("Definite=Def|", ""),
        ("Number=Sing", "PronType=Art"),
    ];
    let descriptions = errors.map(|(correct, incorrect)| {
        let text = fill_template(&template.replace(correct, incorrect), "n0", "ate");
        let sentences = generate_sentences(&template);
        let mut fixture = Fixture::new(&format!("//- a.conllu\n{sentences}//- b.conllu\n{text}"));
        let corpus = fixture.corpus();
        let validator = CrossValidator::from_blocks(
            corpus.config(),
            &corpus.collect_blocks(),
            ValidationScope::ExhaustiveAudit { uses_encoders: false },
            TrainingSettings::default(),
            &CancellationToken::default(),
        );
        let (corpus_id, report) = (corpus.id().clone(), validator.unwrap().run(|_| {}).unwrap());
        fixture.workspace.set_audit_report(&corpus_id, Arc::new(report));
        describe_only_finding(&fixture, &template)
    });
    insta::assert_snapshot!(descriptions.join("\n"), @r"
    «thee» “the” should probably have the lemma `the` instead of the lemma `thee`. Elsewhere the corpus has “the” with the lemma `the` in 320 sentences, and “the” with the lemma `thee` in none.
    «the» “the” with the lemma `the`
    Change the lemma `thee` to the lemma `the`
    «NN» “the” should probably have the tag `DT` instead of the tag `NN`. Elsewhere the corpus has “the” with the tag `DT` in 320 sentences, and “the” with the tag `NN` in none.
    «DT» “the” with the tag `DT`
    Change the tag `NN` to the tag `DT`
    «PronType=Art» “the” should probably have `Definite=Def` instead of no Definite. Elsewhere the corpus has “the” with the features `Definite=Def|PronType=Art` in 320 sentences, and “the” with the features `PronType=Art` in none.
    «Definite=Def|PronType=Art» “the” with the features `Definite=Def|PronType=Art`
    Change no Definite to `Definite=Def`
    «PronType=Art» “n0” should probably have `Number=Sing` instead of `PronType=Art`. Elsewhere the corpus has “n0” with the features `Number=Sing` in 16 sentences, and “n0” with the features `PronType=Art` in none.
    «Number=Sing» “n0” with the features `Number=Sing`
    Change `PronType=Art` to `Number=Sing`
    ");
}

#[test]
fn each_wrong_word_of_a_dependency_tree_is_reported() {
    let text = CONLLU_TEMPLATE.replace("2\tdet", "2\tnsubj").replace("3\tnsubj", "3\tdet");
    let fixture = create_audited_fixture("conllu", CONLLU_TEMPLATE, &text);
    assert_eq!(collect_unlikely_findings(&fixture).len(), 2, "{}", fixture.format_findings());
}

#[test]
fn wrong_action_is_reported_and_fixed() {
    insta::assert_snapshot!(describe_injected_error("wca", WCA_TEMPLATE, "reduce np", "reduce vp"), @r"
    «reduce vp» “the n0” is probably np, not vp. Elsewhere the corpus has art directly in np in 320 sentences, and art directly in vp in none.
    «art» art directly in np
    Change vp to np
    ");
}

#[test]
fn unseen_label_ranks_first_and_sentence_with_two_errors_second() {
    let build_sentence = |noun: &str| PENN_TEMPLATE.replace("NOUN", noun);
    let text = [
        build_sentence("n1").replace("(DT a)", "(VBD a)"),
        build_sentence("n2").replace("(DT the)", "(NN the)"),
        build_sentence("n3").replace("(DT a)", "(VBD a)").replace("(DT the)", "(NN the)"),
        build_sentence("n4").replace("(DT a)", "(TD a)"),
    ];
    let fixture = create_audited_fixture("mrg", PENN_TEMPLATE, &text.concat());
    let mut errors = run_audit(fixture.corpus()).suspected_errors;
    assert_eq!(errors.len(), 5);
    errors.retain(|error| error.prior_edits.is_empty());
    assert_eq!(errors.len(), 4);
    assert!(errors[0].block.text.contains("n4"), "{errors:?}");
    assert!(errors[1].block.text.contains("n3"), "{errors:?}");
}

#[test]
fn copies_of_an_error_are_all_reported_in_one_group() {
    let incorrect = WCA_TEMPLATE.replace("art", "v");
    let text = incorrect.repeat(30) + &incorrect.replace("NOUN", "n1");
    let fixture = create_audited_fixture("wca", WCA_TEMPLATE, &text);
    let context = fixture.get_context("b.wca");
    let report = run_audit(context.corpus);
    let groups = group_audit_findings(context.corpus, context.lints, &report);
    assert_eq!(groups.map(|group| group.len()).collect::<Vec<_>>(), [31]);
}

#[test]
fn finding_moves_with_its_sentence_and_disappears_when_fixed() {
    let mut fixture =
        create_audited_fixture("wca", WCA_TEMPLATE, &WCA_TEMPLATE.replace("art", "v"));
    fixture.edit_file("b.wca", 0..0, "# note\n");
    let findings = collect_unlikely_findings(&fixture);
    let ranges: Vec<_> = findings.iter().map(|finding| finding.range).collect();
    assert_eq!(ranges, [TextRange::new(11, 12)]);
    fixture.edit_file("b.wca", 11..12, "art");
    assert_eq!(collect_unlikely_findings(&fixture), []);
    assert_eq!(visit_next_unlikely(&mut fixture), None);
}

#[test]
fn ten_findings_are_reported_and_navigation_visits_the_rest() {
    let mut fixture = create_audited_fixture("wca", WCA_TEMPLATE, &generate_class_errors(12));
    assert_eq!(collect_unlikely_findings(&fixture).len(), 10);
    let mut visited: Vec<_> = (0..12).map(|_| visit_next_unlikely(&mut fixture).unwrap()).collect();
    assert!(collect_unlikely_findings(&fixture).contains(&visited[11]));
    assert_eq!(visit_next_unlikely(&mut fixture).as_ref(), visited.first());
    visited.sort_by_key(|finding| finding.range);
    visited.dedup();
    assert_eq!(visited.len(), 12);
}

#[test]
fn navigation_position_is_preserved_across_audits() {
    let mut fixture = create_audited_fixture("wca", WCA_TEMPLATE, &generate_class_errors(2));
    let first_finding = visit_next_unlikely(&mut fixture);
    update_audit_report(&mut fixture);
    assert_ne!(visit_next_unlikely(&mut fixture), first_finding);
    assert_eq!(visit_next_unlikely(&mut fixture), first_finding);
}

#[test]
fn waived_error_is_skipped_until_its_waiver_is_removed() {
    let mut fixture = create_audited_fixture("wca", WCA_TEMPLATE, &generate_class_errors(1));
    let findings = collect_unlikely_findings(&fixture);
    assert_eq!(findings.len(), 1);
    fixture.waive_findings("b.wca").unwrap();
    assert_eq!(fixture.collect_findings(), []);
    fixture.write_file("treewright-waivers.toml", "");
    assert_eq!(collect_unlikely_findings(&fixture), findings);
    fixture.waive_findings("b.wca").unwrap();
    assert_eq!(visit_next_unlikely(&mut fixture), None);
}

#[test]
fn severity_override_applies_to_navigation_and_to_the_grouped_findings() {
    for (level, expected) in [("warning", Some(Severity::Warning)), ("off", None)] {
        let settings = format!("//- treewright.toml\n[severity]\nunlikely = '{level}'\n");
        let text = generate_class_errors(1) + &settings;
        let mut fixture = create_audited_fixture("wca", WCA_TEMPLATE, &text);
        assert_eq!(visit_next_unlikely(&mut fixture).map(|finding| finding.severity), expected);
        let context = fixture.get_context("b.wca");
        let report = run_audit(context.corpus);
        let mut groups = group_audit_findings(context.corpus, context.lints, &report);
        assert_eq!(groups.next().map(|group| group[0].severity), expected);
    }
}

#[test]
fn removal_of_a_phrase_with_a_trace_or_an_index_is_never_suggested() {
    let is_removal_suggested = |phrase| {
        let text = PENN_TEMPLATE.replace("(NN cake)", phrase);
        let findings =
            collect_unlikely_findings(&create_audited_fixture("mrg", PENN_TEMPLATE, &text));
        findings.iter().any(|finding| finding.message.contains("no NP over “cake”"))
    };
    assert!(is_removal_suggested("(NP (NN cake))"));
    assert!(is_removal_suggested("(NP (NN cake) (CODE (X y)))"));
    assert!(!is_removal_suggested("(NP (NN cake) (PP (-NONE- *ICH*-1)))"));
    assert!(!is_removal_suggested("(NP-1 (NN cake))"));
}

#[test]
fn cancelled_validation_resumes_and_evaluates_every_sentence_once() {
    let fixture = Fixture::new(&format!("//- a.wca\n{}", generate_sentences(WCA_TEMPLATE)));
    let cancellation = CancellationToken::default();
    let mut validator = create_validator(fixture.corpus(), &cancellation).unwrap();
    assert!(validator.run(|progress| cancellation.set_cancelled(progress > 0.3)).is_err());
    cancellation.set_cancelled(false);
    let report = validator.run(|progress| assert!(progress >= 0.2)).unwrap();
    assert_eq!((report.score.sentence_count, report.suspected_errors.len()), (320, 0));
}

#[test]
fn copies_of_one_sentence_do_not_reach_the_minimum_corpus_size() {
    let fixture = Fixture::new(&format!("//- a.wca\n{}", WCA_TEMPLATE.repeat(200)));
    assert!(create_validator(fixture.corpus(), &CancellationToken::default()).is_none());
}
