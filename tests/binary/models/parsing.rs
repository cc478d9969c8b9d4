//! `parse`: preservation of the input, streaming, and the class column.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use crate::project::{DOG_SENTENCE, TestProject};

const TREE: &str = "(S (NP (D the) (N dog)) (V ran))\n";

/// Converts rows with space-separated columns to CoNLL-U.
fn build_conllu(text: &str) -> String {
    let convert_line =
        |line: &str| if line.starts_with('#') { line.into() } else { line.replace(' ', "\t") };
    text.split_inclusive('\n').map(convert_line).collect()
}

fn train_model(name: &str, corpus: &str) -> TestProject {
    let project = TestProject::new(&[(name, corpus)]);
    project.run_expecting_success(&["train", name, "-o", "model"]);
    project
}

/// Returns a sentence with these UPOS and XPOS columns, HEAD and DEPREL columns.
fn build_sentence(tags: [&str; 2], arcs: [&str; 2]) -> String {
    build_conllu(&format!(
        "# text = Dogs bark\n1 Dogs _ {} _ {} _ _\n2 bark _ {} _ {} _ _\n\n",
        tags[0], arcs[0], tags[1], arcs[1]
    ))
}

const UPOS: [&str; 2] = ["NOUN _", "VERB _"];
const XPOS: [&str; 2] = ["_ NNS", "_ VBP"];
const BOTH_TAGS: [&str; 2] = ["NOUN NNS", "VERB VBP"];
const ARCS: [&str; 2] = ["2 nsubj", "0 root"];
const BLANK_COLUMNS: [&str; 2] = ["_ _", "_ _"];

fn spawn_parser(project: &TestProject) -> Child {
    let mut command = project.build_command(&["parse", "--model", "model", "-"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}

/// Returns the output for `text`, which must be the same from the file `name` and from a pipe.
#[track_caller]
fn parse_text(project: &TestProject, name: &str, text: &str) -> String {
    project.write_file(name, text);
    let output = project.run_expecting_success(&["parse", "--model", "model", name]);
    let mut child = spawn_parser(project);
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    assert_eq!(String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap(), output);
    output
}

#[test]
fn conllu_keeps_all_but_the_arcs() {
    let project = train_model("a.conllu", &build_sentence(UPOS, ARCS));
    let build_text = |first: &str, second: &str| {
        build_conllu(&format!(
            "\u{feff}# newdoc\n# text = Dogsbark\n1-2 Dogsbark _ _ _ _ _ _ _ _\n\
             1 Dogs do\u{301}g NOUN NNS Number=Plur {first} Gloss=x\n\
             2 bark bark VERB VBP _ {second} _\n\n\n# end\n"
        ))
        .replace('\n', "\r\n")
    };
    let input = build_text("0 root 0:root", "1 acl 1:acl");
    let expected = build_text("2 nsubj 2:nsubj", "0 root 0:root");
    assert_eq!(parse_text(&project, "b.conllu", &input), expected);
}

#[test]
fn conllu_plus_keeps_its_columns() {
    let project = train_model("a.conll", &build_sentence(UPOS, ARCS));
    let build_text = |[first, second]: [&str; 2]| {
        build_conllu(&format!(
            "# global.columns = ID HEAD DEPREL FORM UPOS X:TAG\n\
             1 {first} Dogs NOUN B\n2 {second} bark VERB *\n\n"
        ))
    };
    project.write_file("b.conllup", build_text(BLANK_COLUMNS));
    let arguments = ["parse", "--model", "model", "b.conllup"];
    assert_eq!(project.run_expecting_success(&arguments), build_text(ARCS));
    project.write_file("b.conllup", build_conllu("# global.columns = ID FORM\n1 Dogs\n"));
    assert!(project.run_expecting_failure(&arguments).contains("lacks HEAD or DEPREL"));
}

#[test]
fn placeholder_heads_are_ignored_and_the_root_follows_the_corpus() {
    let expected = build_sentence(UPOS, ["2 nsubj", "0 ROOT"]);
    let project = train_model("a.conllu", &expected);
    for arcs in [["0 _", "0 _"], ["2 dep", "1 dep"], ["-1 _", "9 _"], BLANK_COLUMNS] {
        assert_eq!(parse_text(&project, "b.conllu", &build_sentence(UPOS, arcs)), expected);
    }
}

#[test]
fn the_model_determines_the_class_column() {
    for (model_tags, input_tags) in [(UPOS, XPOS), (XPOS, UPOS)] {
        let corpus = build_sentence(model_tags, ARCS);
        let project = train_model("a.conllu", &corpus);
        let input = build_sentence(input_tags, BLANK_COLUMNS);
        assert_eq!(parse_text(&project, "b.conllu", &input), build_sentence(BOTH_TAGS, ARCS));
        assert_eq!(parse_text(&project, "b.txt", "Dogs bark\n"), corpus);
    }
}

#[test]
fn a_model_that_records_no_column_is_classified_by_its_classes() {
    for (noun, verb, input_tags) in [("NOUN", "VERB", XPOS), ("NNS", "VBP", UPOS)] {
        let project =
            train_model("a.wca", &format!("Dogs {noun} shift\nbark {verb} shift left nsubj\n"));
        let input = build_sentence(input_tags, BLANK_COLUMNS);
        assert_eq!(parse_text(&project, "b.conllu", &input), build_sentence(BOTH_TAGS, ARCS));
    }
}

#[test]
fn brackets_keep_the_wrapper_metadata_lemmas_and_word_forms() {
    let project = train_model("a.mrg", TREE);
    let build_text = |tree| format!(";; note\n( {tree} (ID A,1))\n");
    let input = build_text("(X (D the-the) (N do\u{301}g-dog) (CODE <P>) (V \\*-star))");
    let expected = build_text("(S (NP (D the-the) (N do\u{301}g-dog)) (CODE <P>) (V \\*-star))");
    assert_eq!(parse_text(&project, "b.psd", &input), expected);
}

#[test]
fn the_index_of_a_dissolved_phrase_is_removed_from_its_trace() {
    let project = train_model("a.mrg", TREE);
    let input = "(S-2 (-NONE- *-2) (D the) (VP-1 (N dog) (V ran)) (-NONE- *T*-1))\n";
    let expected = "(S-2 (-NONE- *-2) (NP (D the) (N dog)) (V ran) (-NONE- *T*))\n";
    assert_eq!(parse_text(&project, "b.mrg", input), expected);
}

#[test]
fn wca_keeps_comments_and_files_stay_separate() {
    let project = train_model("a.wca", DOG_SENTENCE);
    let expected = format!("# note\n{DOG_SENTENCE}");
    project.write_file("b.wca", expected.replace("np", "vp").trim_end());
    let output = project
        .run_expecting_success(&["parse", "--model", "model", "b.wca", "a.wca", "--to", "wca"]);
    assert_eq!(output, format!("{expected}\n{DOG_SENTENCE}"));
}

#[test]
fn plain_text_is_not_normalized_or_mistaken_for_brackets() {
    let project = train_model("a.mrg", TREE);
    let output = parse_text(&project, "b.txt", "(see cafe\u{301})\n( a ) b\n");
    assert_eq!(output.lines().count(), 2);
    assert!(output.contains("-LRB-see") && output.contains("cafe\u{301}-RRB-"), "{output}");
}

#[test]
fn invalid_lines_are_reported_and_the_rest_is_parsed() {
    let project = train_model("a.mrg", TREE);
    let [many_words, many_bytes] = ["a ".repeat(10_001), "a".repeat(3 << 20)];
    let lines: [&[u8]; 5] =
        [b"the dog ran", b"\xff", many_bytes.as_bytes(), many_words.as_bytes(), b"the dog ran"];
    project.write_file("b.txt", lines.join(&b'\n'));
    let output = project.run_command(&["parse", "--model", "model", "b.txt"]);
    assert_eq!((output.status, output.stdout), (2, TREE.repeat(2)));
    let locations: Vec<_> =
        output.stderr.lines().filter_map(|line| line.split_once(": error")).collect();
    assert_eq!(
        Vec::from_iter(locations.iter().map(|parts| parts.0)),
        ["b.txt:2", "b.txt:3", "b.txt:4"]
    );
}

#[test]
fn an_invalid_sentence_is_copied_unchanged() {
    let project = train_model("a.mrg", TREE);
    let invalid_trees = b"(X (N \xff) (V ran))\n(X (N a)\n";
    project.write_file("b.mrg", [invalid_trees, TREE.replace("NP", "VP").as_bytes()].concat());
    let output = project.build_command(&["parse", "--model", "model", "b.mrg"]).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(output.stdout, [invalid_trees, TREE.as_bytes()].concat());
}

#[test]
fn output_precedes_the_end_of_input_and_a_closed_pipe_stops_parsing() {
    let project = train_model("a.mrg", TREE);
    let mut child = spawn_parser(&project);
    let (mut stdin, mut line) = (child.stdin.take().unwrap(), String::new());
    stdin.write_all(b"the dog ran\n").unwrap();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, TREE);
    assert!((0..1_000_000).any(|_| stdin.write_all(b"the dog ran\n").is_err()));
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_corpus_has_one_class_column() {
    let project = TestProject::new(&[("a.conllu", &build_sentence(XPOS, ARCS))]);
    assert_eq!(project.run_json(&["check"])["findings"], serde_json::json!([]));
    assert_eq!(
        project.run_expecting_success(&["convert", ".", "--to", "conllu"]),
        project.read_file("a.conllu")
    );
    project.write_file("b.conllu", build_sentence(UPOS, ARCS));
    let findings = project.run_json(&["check"])["findings"].clone();
    assert_eq!(findings.as_array().unwrap().len(), 1, "{findings}");
    assert_eq!([&findings[0]["file"], &findings[0]["code"]], ["a.conllu", "unfinished"]);
}

#[test]
fn withheld_text_gives_one_note_and_no_error() {
    let withhold_text = |text: String| text.replace("Dogs", "_").replace("bark", "_");
    let sentences =
        [UPOS, ["PRON _", "AUX _"]].map(|tags| withhold_text(build_sentence(tags, ARCS)));
    let project = TestProject::new(&[("a.conllu", &sentences.concat())]);
    let list_severities = || {
        let findings = project.run_json(&["check"])["findings"].as_array().unwrap().clone();
        Vec::from_iter(findings.iter().map(|finding| finding["severity"].clone()))
    };
    assert_eq!(list_severities(), ["information"]);
    project.write_file("a.conllu", sentences[0].repeat(2) + &sentences[0].replace("nsubj", "obj"));
    assert_eq!(list_severities(), ["information", "warning"]);
}
