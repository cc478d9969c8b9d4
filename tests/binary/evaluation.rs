//! `eval`: sentence pairing, the official metrics, and coverage.

use serde_json::{Value, json};

use crate::project::TestProject;

/// Returns a CoNLL-U sentence of two words, in which the second depends on the first.
fn build_sentence(id: &str, form: &str, [root_relation, relation]: [&str; 2]) -> String {
    format!(
        "# sent_id = {id}\n1\t{form}\t_\tX\t_\t_\t0\t{root_relation}\t_\t_\n\
         2\tnow\t_\tX\t_\t_\t1\t{relation}\t_\t_\n\n"
    )
}

/// Compares two annotations, and returns the values of `keys` in the JSON report.
fn evaluate_pair(extension: &str, gold: &str, predicted: &str, keys: &[&str]) -> Value {
    let [gold_name, predicted_name] = ["gold", "other"].map(|stem| format!("{stem}.{extension}"));
    let project = TestProject::new(&[(&gold_name, gold), (&predicted_name, predicted)]);
    let report = project.run_json(&["eval", &gold_name, &predicted_name]);
    keys.iter().map(|&key| report[key].clone()).collect()
}

#[test]
fn las_ignores_subtypes_and_compares_the_root_relation() {
    let gold = build_sentence("1", "go", ["root", "obl:tmod"]);
    for (relations, expected) in [
        (["root", "obl"], [1.0, 1.0, 0.5]),
        (["root:x", "obl:tmod"], [1.0, 1.0, 0.5]),
        (["ROOT", "obl:tmod"], [1.0, 0.5, 0.5]),
        (["root", "obj:tmod"], [1.0, 0.5, 0.5]),
    ] {
        let predicted = build_sentence("1", "go", relations);
        let actual =
            evaluate_pair("conllu", &gold, &predicted, &["uas", "las", "las_with_subtypes"]);
        assert_eq!(actual, json!(expected), "{relations:?}");
    }
}

#[test]
fn a_tree_without_word_classes_is_scored() {
    let gold = build_sentence("1", "go", ["root", "obl"]);
    let keys = ["las", "class_accuracy"];
    assert_eq!(evaluate_pair("conllu", &gold, &gold.replace('X', "_"), &keys), json!([1.0, 0.0]));
}

#[test]
fn duplicate_texts_are_paired_by_id() {
    let [first, second] = [("a", "obl"), ("b", "obj")]
        .map(|(id, relation)| build_sentence(id, "go", ["root", relation]));
    let gold = format!("{first}{second}");
    let keys = ["las", "left_out", "gold_sentences", "coverage", "overall_las"];
    assert_eq!(evaluate_pair("conllu", &gold, &second, &keys), json!([1.0, 1, 2, 0.5, 0.5]));
    let reversed = format!("{second}{first}");
    assert_eq!(evaluate_pair("conllu", &gold, &reversed, &keys), json!([1.0, 0, 2, 1.0, 1.0]));
    assert_eq!(evaluate_pair("conllu", &second, &gold, &keys), json!([1.0, 1, 1, 1.0, 1.0]));
}

#[test]
fn renumbered_sentences_are_paired_by_text() {
    let build_default_sentence = |id, form| build_sentence(id, form, ["root", "obl"]);
    let (gold, predicted) = (
        build_default_sentence("1", "go") + &build_default_sentence("2", "run"),
        build_default_sentence("1", "run"),
    );
    assert_eq!(evaluate_pair("conllu", &gold, &predicted, &["las", "coverage"]), json!([1.0, 0.5]));
}

#[test]
fn only_outermost_wrappers_are_ignored() {
    let tree = "(S (NP (N a)) (V b))";
    for label in ["S1", "VROOT", "TOP", "ROOT"] {
        let predicted = format!("({label} {tree})");
        let actual = evaluate_pair("mrg", &format!("({tree})"), &predicted, &["f1", "differences"]);
        assert_eq!(actual, json!([1.0, []]), "{label}");
    }
    let predicted = "(S (S1 (NP (N a))) (V b))";
    assert_eq!(evaluate_pair("mrg", tree, predicted, &["f1"]), json!([0.8]));
}

#[test]
fn unfinished_predictions_lower_the_overall_score() {
    let gold = "(S (N a) (V b))\n(S (N c) (V d))\n(S (N e) (V f))\n";
    let predicted = "(S (N a) (V b))\n(_ (N c) (V d))\n(_ (N e) (V f))\n";
    let actual = evaluate_pair("mrg", gold, predicted, &["f1", "coverage", "overall_f1"]);
    assert_eq!(actual, json!([1.0, 1.0 / 3.0, 0.5]));
}
