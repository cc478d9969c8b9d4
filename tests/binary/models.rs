//! `train`, `parse` and `eval`.

mod parsing;

use std::fs;

use serde_json::{Value, json};

use crate::project::{DOG_SENTENCE, MISLABELED_SENTENCE, TestProject, get_example_path};

#[test]
fn the_example_corpora_train_to_convergence_and_parse_exactly() {
    let project = TestProject::new(&[]);
    for name in ["simmons-yu", "case", "senses"] {
        let report = project.run_json(&["train", &get_example_path(name), "-o", "model"]);
        assert_eq!((&report["correct"], &report["epsilon"]), (&report["rules"], &json!(0.05)));
        assert_eq!(report["grown_units"], 0, "the shared units alone should learn {name}");
        let scores = project.run_json(&["eval", "--model", "model", &get_example_path(name)]);
        assert_eq!(json!([scores["exact_match"], scores["class_accuracy"]]), json!([1.0, 1.0]));
    }
}

#[test]
fn a_contradiction_limits_training_to_the_ceiling_and_is_reported() {
    let project = TestProject::new(&[
        ("a.wca", DOG_SENTENCE),
        ("b.wca", DOG_SENTENCE),
        ("c.wca", MISLABELED_SENTENCE),
    ]);
    let report = project.run_json(&["train", "-o", "model"]);
    assert_eq!(
        json!([report["rules"], report["reachable"], report["correct"]]),
        json!([18, 17, 17])
    );
    assert!(
        project
            .run_command(&["train", "-o", "model"])
            .stderr
            .contains("c.wca:2:13: error[contradiction]")
    );

    let parse =
        project.run_expecting_success(&["parse", "--model", "model", "c.wca", "--to", "json"]);
    let parse: Value = serde_json::from_str(&parse).unwrap();
    assert_eq!(parse["tree"], "(snt (np (art the) (n dog)) (v ran))");
    assert!((parse["confidence"].as_f64().unwrap() - 2.0 / 3.0).abs() < 1e-6);
}

#[test]
fn train_counts_every_kind_of_contradiction_that_it_lists() {
    let retagged = DOG_SENTENCE.replace("ran v", "ran n");
    let project = TestProject::new(&[
        ("a.wca", DOG_SENTENCE),
        ("b.wca", MISLABELED_SENTENCE),
        ("c.wca", &retagged),
    ]);
    let stdout = project.run_expecting_success(&["train", "-o", "model"]);
    assert!(stdout.contains("with 1 contradiction, and 1 in classes, tags or senses:"), "{stdout}");
}

#[test]
fn training_is_deterministic_for_a_seed_and_thread_count() {
    let project = TestProject::new(&[]);
    let train_with_seed = |seed: &str| {
        project.run_expecting_success(&[
            "train",
            &get_example_path("simmons-yu"),
            "-o",
            "model",
            "--seed",
            seed,
            "--threads",
            "2",
        ]);
        fs::read(project.get_path("model")).unwrap()
    };
    assert!(train_with_seed("7") == train_with_seed("7"));
    assert!(train_with_seed("7") != train_with_seed("8"));
}

#[test]
fn plain_text_parses_into_every_format() {
    let project =
        TestProject::new(&[("a.wca", DOG_SENTENCE), ("new/text.txt", "the  dog ran\n\n")]);
    project.run_expecting_success(&["train", "a.wca", "-o", "model"]);
    let parse_to = |format| {
        project.run_expecting_success(&[
            "parse",
            "--model",
            "model",
            "new/text.txt",
            "--to",
            format,
        ])
    };
    assert_eq!(parse_to("penn"), "(snt (np (art the) (n dog)) (v ran))\n");
    assert_eq!(
        parse_to("wca").split_whitespace().collect::<Vec<_>>(),
        DOG_SENTENCE.split_whitespace().collect::<Vec<_>>()
    );
    assert!(parse_to("svg").starts_with("<svg"));
    assert!(
        project
            .run_expecting_failure(&["parse", "--model", "model", "a.wca", "--to", "conllu"])
            .contains("phrase structure")
    );
}

#[test]
fn a_long_sentence_of_unseen_classes_still_gets_a_tree() {
    let project =
        TestProject::new(&[("a.wca", DOG_SENTENCE), ("long.wca", &"word odd\n".repeat(5000))]);
    project.run_expecting_success(&["train", "a.wca", "-o", "model"]);
    let tree = project.run_expecting_success(&["parse", "--model", "model", "long.wca"]);
    assert_eq!(tree.matches("(odd word)").count(), 5000);
    assert_eq!(tree.matches('(').count(), tree.matches(')').count());
}

#[test]
fn an_invalid_model_file_is_rejected() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    let get_error_message =
        |model| project.run_expecting_failure(&["parse", "--model", model, "a.wca"]);
    assert!(get_error_message("missing").contains("cannot open missing"));
    assert!(get_error_message("a.wca").contains("a.wca is not a Treewright model"));

    project.run_expecting_success(&["train", "a.wca", "-o", "model"]);
    let mut bytes = fs::read(project.get_path("model")).unwrap();
    let middle_offset = bytes.len() / 2;
    bytes[middle_offset] ^= 1;
    project.write_file("damaged", &bytes);
    assert!(get_error_message("damaged").contains("damaged is damaged"));

    let version_offset = bytes.windows(6).position(|window| window == b"el\":\"1").unwrap() + 5;
    bytes[version_offset] = b'9';
    project.write_file("later", &bytes);
    assert!(get_error_message("later").contains("has model format 9"));
}

#[test]
fn a_model_never_replaces_a_corpus_file() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    assert!(project.run_expecting_failure(&["train", "-o", "a.wca"]).contains("not for a model"));
    assert_eq!(project.read_file("a.wca"), DOG_SENTENCE);
}

#[test]
fn two_annotations_are_compared_sentence_by_sentence() {
    let project = TestProject::new(&[
        ("gold.mrg", "(S (NP (D a) (N b)) (V c) (. .))\n(S (M can) (R not))\n(S (N x) (V y))\n"),
        ("other.mrg", "(S (D a) (VP (N b) (V c)) (. .))\n(S (M cannot))\n(S (N x) (N y))\n"),
    ]);
    insta::assert_snapshot!(project.run_expecting_success(&["eval", "gold.mrg", "other.mrg"]), @r"
    gold.mrg:1:11: NP over “a b” against VP over “b c”
    gold.mrg:2:7: left out, as the words differ: “can” against “cannot”
    gold.mrg:3:11: “y” is V against N
    2 sentences, 6 words; 1 sentence left out
    F1               66.67%
    Precision        66.67%
    Recall           66.67%
    Whole sentences  50.00%
    Classes          83.33%
    Coverage         66.67% (2 of 3 gold sentences)
    Overall F1       57.14%
    ");
}

#[test]
fn a_model_without_a_tagger_gets_no_score_for_classes() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    project.run_expecting_success(&["train", "-o", "model", "--only", "parser"]);
    let scores = project.run_json(&["eval", "--model", "model", "a.wca"]);
    assert_eq!((&scores["f1"], scores.get("class_accuracy")), (&json!(1.0), None));
}

#[test]
fn an_unwritable_model_path_is_rejected_with_the_cause() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    assert!(
        project
            .run_expecting_failure(&["train", "-o", "no/a.model"])
            .contains("its directory does not exist")
    );
    assert!(project.run_expecting_failure(&["train", "-o", "."]).contains("which is a directory"));
}

/// Returns a noun phrase with randomly attached prepositional phrases, nested at most `depth` deep.
fn generate_noun_phrase(rng: &mut fastrand::Rng, depth: usize) -> String {
    if depth == 0 {
        return format!("(NP (D the) (N thing{}))", rng.u16(..500));
    }
    let [head, object] = [(); 2].map(|()| {
        let depth = rng.usize(..depth);
        generate_noun_phrase(rng, depth)
    });
    format!("(NP {head} (PP (P of) {object}))")
}

#[test]
fn a_model_with_an_error_state_head_parses_its_corpus_exactly() {
    let mut rng = fastrand::Rng::with_seed(1);
    let trees: String = (0..300).map(|_| generate_noun_phrase(&mut rng, 4) + "\n").collect();
    let project = TestProject::new(&[("a.mrg", &trees)]);
    let report = project.run_json(&["train", "a.mrg", "-o", "model", "--only", "parser"]);
    assert_eq!(report["correct"], report["rules"]);
    let model = fs::read(project.get_path("model")).unwrap();
    assert!(String::from_utf8_lossy(&model).contains("action.critic"));
    assert_eq!(project.run_expecting_success(&["parse", "--model", "model", "a.mrg"]), trees);
}

#[test]
fn a_model_replaces_a_model_or_an_empty_file_but_nothing_else() {
    let project =
        TestProject::new(&[("a.wca", DOG_SENTENCE), ("notes", "M\0i\0n\0e\0.\0"), ("model", "")]);
    for name in ["notes", "treewright.toml", "treewright-waivers.toml"] {
        assert!(project.run_expecting_failure(&["train", "-o", name]).contains("is not a model"));
    }
    project.run_expecting_success(&["train", "-o", "model"]);
    project.run_expecting_success(&["train", "-o", "model"]);
}

#[test]
fn a_safetensors_file_of_another_program_is_not_replaced() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    let tensor = r#""treewright-model":{"dtype":"U8","shape":[1],"data_offsets":[0,1]}"#;
    for metadata in ["", r#""__metadata__":{"format":"pt"},"#] {
        let header = format!("{{{metadata}{tensor}}}");
        let bytes = [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &[7]].concat();
        project.write_file("model", &bytes);
        assert!(
            project.run_expecting_failure(&["train", "-o", "model"]).contains("is not a model")
        );
        assert_eq!(std::fs::read(project.get_path("model")).unwrap(), bytes);
    }
}

#[test]
fn models_of_both_kinds_are_replaced() {
    let project = TestProject::new(&[("a.wca", DOG_SENTENCE)]);
    for model in ["1/parser.model", "1-grammar/grammar.model"] {
        let path = format!("{}/tests/released/{model}", env!("CARGO_MANIFEST_DIR"));
        project.write_file("model", std::fs::read(path).unwrap());
        project.run_expecting_success(&["train", "-o", "model", "--only", "parser"]);
    }
}

#[test]
fn a_txt_file_configured_as_a_treebank_is_parsed_as_one() {
    let settings = ("treewright.toml", "[extensions]\ntxt = 'brackets'\n");
    let tree = "(S (N dogs) (V ran))\n";
    let project = TestProject::new(&[settings, ("a.txt", tree)]);
    project.run_expecting_success(&["train", "-o", "model"]);
    assert_eq!(project.run_expecting_success(&["parse", "--model", "model", "a.txt"]), tree);
    assert_eq!(
        project
            .run_expecting_failure(&["parse", "--model", "model", "b.txt"])
            .matches("error 2")
            .count(),
        1
    );

    project.write_file("b.txt", format!("(S (N dogs)\n{tree}"));
    assert_eq!(project.run_json(&["eval", "--model", "model", "b.txt"])["left_out"], 1);
}
