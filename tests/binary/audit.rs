//! Calibration and the audit, on the command line and over LSP.

use serde_json::{Value, json};

use crate::lsp_client::{LspClient, build_range};
use crate::project::{DOG_SENTENCE, TestProject};

pub const MISTAGGED_SENTENCE: &str =
    "the v shift\ndog1 n shift reduce np\nate v shift reduce snt\n";

/// Creates a consistent corpus, and two more files with the same wrong word class.
pub fn create_project() -> TestProject {
    let build_sentence = |index: usize| {
        let (noun, verb) = (format!("dog{}", index / 16), format!("ran{}", index % 16));
        DOG_SENTENCE.replace("dog", &noun).replace("ran", &verb) + "\n"
    };
    TestProject::new(&[
        ("treewright.toml", "window = \"words\"\n"),
        ("a.wca", &(0..320).map(build_sentence).collect::<String>()),
        ("b.wca", MISTAGGED_SENTENCE),
        ("c.wca", &MISTAGGED_SENTENCE.replace("dog1", "dog2")),
    ])
}

/// Returns the file of each finding in `report`, sorted.
fn collect_finding_files(report: &Value) -> Vec<&str> {
    let findings = report["findings"].as_array().unwrap().iter();
    let mut files: Vec<_> = findings.map(|finding| finding["file"].as_str().unwrap()).collect();
    files.sort_unstable();
    files
}

#[test]
fn audit_reads_the_whole_corpus_and_reports_on_its_paths() {
    let project = create_project();
    assert_eq!(collect_finding_files(&project.run_json(&["audit"])), ["b.wca", "c.wca"]);
    assert_eq!(collect_finding_files(&project.run_json(&["audit", "c.wca"])), ["c.wca"]);
    assert_eq!(collect_finding_files(&project.run_json(&["audit", "--top", "1"])).len(), 1);
    let full_report = project.run_expecting_success(&["audit"]);
    assert_eq!(full_report.matches("[unlikely]").count(), 1, "{full_report}");
    assert!(
        full_report.contains("probably the same mistake")
            && full_report.contains("2 possible mistakes")
    );
}

#[test]
fn top_continues_with_weaker_findings() {
    let project = create_project();
    let build_sentence = |index: usize| {
        let sentence = DOG_SENTENCE.replace("dog", &format!("dog{index}"));
        sentence.replace("ran v", if index.is_multiple_of(4) { "sat n" } else { "sat v" }) + "\n"
    };
    project.write_file("d.wca", (0..20).map(build_sentence).collect::<String>());
    let [default, deep] = [&["audit"][..], &["audit", "--top", "100"]]
        .map(|arguments| project.run_json(arguments)["findings"].as_array().unwrap().clone());
    assert!(deep.len() > default.len() && deep.starts_with(&default), "{deep:?}");
    assert!(deep[default.len()]["message"].as_str().unwrap().contains("possibly"));
}

#[test]
fn long_list_has_a_head_that_only_the_encoder_detects() {
    let project = TestProject::new(&[]);
    // The marker determines the head of the first word, and is outside its window.
    let build_sentence = |number: usize, head: usize| {
        let (noun, marker) = (format!("n{number}"), ["near", "far", "far"][number % 3]);
        let forms = ["it", "so", "saw", "x", "y", marker, &noun];
        let rows = forms.into_iter().zip(1..).map(|(form, id)| {
            let (head, relation) = match id {
                1 => (head, "dep"),
                3 => (0, "root"),
                _ => (3, "dep"),
            };
            format!("{id}\t{form}\t_\tX\t_\t_\t{head}\t{relation}\t_\t_\n")
        });
        rows.collect::<String>() + "\n"
    };
    let text: String =
        (0..700).map(|number| build_sentence(number, [2, 3, 3][number % 3])).collect();
    project.write_file("a.conllu", text);
    project.write_file("b.conllu", build_sentence(702, 3));
    let report = project.run_json(&["audit", "--top", "1000"]);
    assert_eq!(collect_finding_files(&report), ["b.conllu"]);
    let report = project.run_json(&["audit", "--top", "1000", "--no-encoder"]);
    assert!(!collect_finding_files(&report).contains(&"b.conllu"));
}

#[test]
fn audit_skips_waived_findings() {
    let project = create_project();
    let waiver = "[[waiver]]\ncode = \"unlikely\"\nsentence = \"the dog1 ate\"\nat = \"class of word 1\"\nreason = \"a pun\"\n";
    project.write_file("treewright-waivers.toml", waiver);
    assert_eq!(collect_finding_files(&project.run_json(&["audit"])), ["c.wca"]);
}

#[test]
fn waiving_a_finding_reveals_the_next_in_its_sentence() {
    let project = TestProject::new(&[]);
    let build_tree = |index: usize| {
        let (noun, verb) = (index / 16, index % 16);
        format!("(S (NP (D the) (N n{noun})) (VP (V v{verb}) (NP (D a) (N cake))))\n")
    };
    project.write_file("a.mrg", (0..320).map(build_tree).collect::<String>());
    project.write_file("b.mrg", "(S (NP (V the) (N n0)) (VP (V ate) (NP (N a) (N cake))))\n");
    let collect_columns = || {
        let report = project.run_json(&["audit"]);
        Vec::from_iter(
            report["findings"].as_array().unwrap().iter().map(|finding| finding["column"].clone()),
        )
    };
    let first_columns = collect_columns();
    let (word_number, next_column) = if first_columns == [9] { (1, 41) } else { (4, 9) };
    assert_eq!(first_columns.len(), 1);
    let entry = "[[waiver]]\ncode = 'unlikely'\nsentence = 'the n0 ate a cake'\nreason = 'a pun'";
    project.write_file(
        "treewright-waivers.toml",
        format!("{entry}\nat = 'class of word {word_number}'\n"),
    );
    assert_eq!(collect_columns(), [next_column]);
}

#[test]
fn audit_reports_that_a_corpus_is_too_small() {
    let output = TestProject::new(&[("a.wca", DOG_SENTENCE)]).run_command(&["audit"]);
    assert!(output.status == 0 && output.stderr.contains("too small to audit"), "{output:?}");
}

#[test]
fn train_stores_a_calibration_except_with_only_parser() {
    let project = create_project();
    project
        .write_file("../new.wca", "the art shift\ncat n shift reduce np\nsat v shift reduce snt\n");
    let calibrated = project.run_json(&["train", "-o", "../calibrated"]);
    assert_eq!(calibrated["held_out"]["sentences"], 322);
    let parser_only = project.run_json(&["train", "-o", "../alone", "--only", "parser"]);
    assert_eq!(json!([calibrated["calibrated"], parser_only["calibrated"]]), json!([true, false]));
    let [calibrated, parser_only] = ["../calibrated", "../alone"].map(|model| {
        project.run_json(&["eval", "--model", model, "../new.wca"])["sentence_calibration_error"]
            .as_f64()
            .unwrap()
    });
    assert!(calibrated < 0.1 && calibrated != parser_only, "{calibrated} {parser_only}");
}

#[test]
fn the_server_audits_after_training_and_navigates_the_findings() {
    let project = create_project();
    let mut client = LspClient::start(&project);
    client.open_document("b.wca", MISTAGGED_SENTENCE);
    assert_eq!(client.wait_for_status("ready")["heldOut"], Value::Null);
    assert!(client.wait_for_audit()["heldOut"].as_str().unwrap().contains("on 322 sentences"));
    let command = json!({"command": "treewright.server.nextUnlikely"});
    let locations =
        [(); 2].map(|()| client.request_result("workspace/executeCommand", command.clone()));
    let build_location =
        |name| json!({"uri": client.get_uri(name), "range": build_range((0, 4), (0, 5))});
    assert!(
        locations.contains(&build_location("b.wca"))
            && locations.contains(&build_location("c.wca")),
        "{locations:?}"
    );

    client.change_document("b.wca", (0, 0), (1, 4), "the art shift\ncat");
    client.change_document("b.wca", (2, 0), (2, 3), "sat");
    assert!(client.request_hover("b.wca", (1, 1)).contains("is the chance that the whole tree"));
}

#[test]
fn the_server_audits_a_newly_added_file() {
    let project = create_project();
    let mut client = LspClient::start(&project);
    client.wait_for_audit();
    project.write_file("d.wca", MISTAGGED_SENTENCE.replace("dog1", "dog3"));
    client.wait_for_code("d.wca", "unlikely", true);
}
