//! Backward compatibility with files that a release saved. They are never regenerated: every later
//! release must load them, and a new format gets a new directory beside them.

use crate::project::TestProject;

const FORMAT_1_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/1");
const FORMAT_2_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/2");

#[test]
fn settings_and_waivers_of_format_1_still_apply() {
    let report = TestProject::new(&[]).run_json(&["check", FORMAT_1_DIRECTORY]);
    assert_eq!((&report["words"], &report["contradictions"]), (&9.into(), &1.into()));
    assert_eq!(report["findings"], serde_json::json!([]));
}

#[test]
fn a_model_of_format_1_keeps_its_rules() {
    let project = TestProject::new(&[("text.txt", "the dog ran")]);
    let model = format!("{FORMAT_1_DIRECTORY}/parser.model");
    let parse =
        project.run_expecting_success(&["parse", "--model", &model, "text.txt", "--to", "json"]);
    let parse: serde_json::Value = serde_json::from_str(&parse).unwrap();
    assert_eq!(parse["tree"], "(S (NP-SBJ (D the) (N dog)) (V ran))");
    // The majority probability is keyed by the window, so this fails if the window changes.
    assert!((parse["confidence"].as_f64().unwrap() - 2.0 / 3.0).abs() < 1e-6);
}

#[test]
fn a_grammar_model_of_format_1_gives_the_same_parse() {
    let project = TestProject::new(&[("text.txt", "Dogs bark")]);
    let model = format!("{FORMAT_1_DIRECTORY}-grammar/grammar.model");
    let parse =
        project.run_expecting_success(&["parse", "--model", &model, "text.txt", "--to", "json"]);
    let parse: serde_json::Value = serde_json::from_str(&parse).unwrap();
    assert_eq!(parse["tree"], "(S (noun Dogs) (verb bark))");
    assert!((parse["strength"].as_f64().unwrap() - 390.80).abs() < 0.1);
}

#[test]
fn the_error_state_head_of_format_1_affects_beam_search() {
    let words = "(_ (D a) (N dog) (V opened) (D the) (N man) (C and) (D a) (N dog) (C and) (D the) \
                 (N hill))";
    let project = TestProject::new(&[("new.mrg", words)]);
    let model = format!("{FORMAT_1_DIRECTORY}/critic.model");
    // Without its error-state head, this model joins the first two conjuncts first.
    assert_eq!(
        project.run_expecting_success(&["parse", "--model", &model, "new.mrg"]),
        "(S (NP (D a) (N dog)) (VP (V opened) (NP (NP (D the) (N man)) (C and) \
         (NP (NP (D a) (N dog)) (C and) (NP (D the) (N hill))))))\n"
    );
}

/// Returns the output of `parse` for the file `name` with `text`, and the format 2 model `model_name`.
fn parse_with_format_2(model_name: &str, (name, text): (&str, &str), options: &[&str]) -> String {
    let model = format!("{FORMAT_2_DIRECTORY}/{model_name}.model");
    let arguments = [&["parse", "--model", &model, name], options].concat();
    TestProject::new(&[(name, text)]).run_expecting_success(&arguments)
}

#[test]
fn the_encoder_of_format_2_reads_a_word_outside_the_window() {
    let words = "(X a) (X b) (X c) (X d) (X e) (C new) (C new)";
    for (label, verb) in [("NP", "sleeps"), ("EXPL", "rains")] {
        let text = format!("(_ (N it) {words} (V {verb}))");
        assert_eq!(
            parse_with_format_2("encoder", ("new.mrg", &text), &[]),
            format!("(S ({label} (N it)) {words} (V {verb}))\n")
        );
    }
}

#[test]
fn a_model_of_format_2_splits_text_and_predicts_morphology() {
    let text = "dogs saw a b c d e 900 active. dogs saw a b c d e 901 active.";
    let output = parse_with_format_2("running-text", ("text.txt", text), &["--tokenize"]);
    let row = "2\tsaw\tsee\tVERB\t_\tTense=Past\t0\troot\t_\t_\n";
    assert_eq!(output.matches(row).count(), 2, "{output}");
}

#[test]
fn a_model_of_format_2_proposes_empty_elements() {
    assert_eq!(
        parse_with_format_2("empty-elements", ("text.txt", "Ann was seen"), &["--tokenize"]),
        "(S (NP-SBJ-1 (N Ann)) (VP (V was) (VP (V seen) (NP (-NONE- *-1)))))\n"
    );
}
